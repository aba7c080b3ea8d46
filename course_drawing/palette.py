"""The course's colours. Pictures are drawn in the light ones, and CSS swaps in the dark."""

from pathlib import Path

DARK: dict[str, str] = {}


def colour(light: str, dark: str) -> str:
    DARK[light] = dark
    return light


PAPER = colour("#ffffff", "#16191d")
INK = colour("#1c2530", "#e9edf2")
MUTED = colour("#566270", "#a9b4c0")
RULE = colour("#e3e7ec", "#333a43")
PRECISION = colour("#7140b8", "#c4a3ff")
RECALL = colour("#08785a", "#4fd6a7")
SEA = colour("#dff0fa", "#12293b")

CELL = {
    "tp": colour("#0b63b6", "#6db7ff"),
    "fp": colour("#a85400", "#ffb35c"),
    "fn": colour("#c01d56", "#ff8bb0"),
    "tn": colour("#5f6b78", "#9ba7b4"),
}
TINT = {
    "tp": colour("#deecfa", "#16324d"),
    "fp": colour("#fdecd5", "#432d12"),
    "fn": colour("#fce3eb", "#471c2b"),
    "tn": colour("#edf0f3", "#272d34"),
}
TP, FP, FN = CELL["tp"], CELL["fp"], CELL["fn"]


def stylesheet() -> str:
    """The layout of pictures and controls, and the rules that give each colour its dark twin."""
    layout = Path(__file__).with_name("player.css").read_text(encoding="utf-8")
    named = {"paper": PAPER, "ink": INK, "muted": MUTED, "rule": RULE, "accent": TP}
    variables = "".join(f"--cl-{name}:light-dark({c},{DARK[c]});" for name, c in named.items())
    twins = "".join(
        f'.cl-view [{paint}="{light}"]{{{paint}:light-dark({light},{dark})}}'
        for light, dark in DARK.items()
        for paint in ("fill", "stroke")
    )
    return f"{layout}.cl-view{{{variables}}}{twins}"
