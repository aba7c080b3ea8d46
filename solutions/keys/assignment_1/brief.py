"""The words that a student is given."""

from dataclasses import dataclass

from ..shared import not_all_drawn
from .facts import ASKED, SETTING_COUNT, Facts


@dataclass(frozen=True)
class Setting:
    opening: str
    things: str
    faulty: str
    fine: str
    worker: str
    visit: str  # what a flag leads to
    waste: str  # what else a visit costs
    harm: str  # what a miss leads to, with {repair}, {days} and {daily} to fill in


SETTINGS = (
    Setting(
        "You have just joined a wind farm. A drone photographs every blade, and a model searches "
        "the pictures for cracks.",
        "blades", "cracked", "undamaged", "technician", "an inspection", "lost power",
        "A crack that is not found will grow. It adds £{repair} to the repair, and the turbine "
        "must stop for {days} days, which costs £{daily} a day.",
    ),
    Setting(
        "You have just joined a cheese maker. A robot taps every cheese with a small hammer, and "
        "a model listens for the dull note of a split inside.",
        "cheeses", "split", "whole", "tester", "a test cut", "spoilt cheese",
        "A split cheese that reaches a shop is sent back. The refund is £{repair}, and the shop "
        "buys from another maker for {days} days, which costs you £{daily} a day.",
    ),
    Setting(
        "You have just joined a water company. Microphones listen to the pipes at three in the "
        "morning, and a model searches the recordings for the hiss of a leak.",
        "pipes", "leaking", "undamaged", "engineer", "a visit", "fuel",
        "A leak that is not found damages the road, which costs £{repair} to repair. Before that "
        "it runs for {days} days, and wastes £{daily} of water a day.",
    ),
    Setting(
        "You have just joined a honey farm. Every hive has a microphone, and a model listens for "
        "the restless noise of bees that have lost their queen.",
        "hives", "queenless", "healthy", "beekeeper", "an inspection", "lost honey",
        "If a queenless hive is not found, its bees die. New bees cost £{repair}, and you lose "
        "£{daily} a day in rent from a fruit farm for the {days} days that the hive is empty.",
    ),
    Setting(
        "You have just joined a film archive. A sensor tests the air around every reel, and a "
        "model watches for the smell of vinegar, which means that the film has begun to rot.",
        "reels", "rotting", "undamaged", "technician", "an inspection", "new packaging",
        "A rotting reel that is not found bends out of shape. Saving it takes £{repair} of "
        "materials, and {days} days in a drying cabinet that costs £{daily} a day.",
    ),
)  # fmt: skip
if len(SETTINGS) != SETTING_COUNT:
    raise not_all_drawn("settings", SETTING_COUNT)

# Each metric's name, what it is a share of, and how a manager asks for it.
METRICS = {
    "precision": ("precision", "the flags", "When it raises a flag, how often is it right?"),
    "recall": ("recall", "the {faulty} {things}", "How many of the {faulty} ones does it find?"),
    "fpr": ("FPR", "the {fine} {things}", "How many of the {fine} ones does it flag by mistake?"),
    "specificity": (
        "specificity",
        "the {fine} {things}",
        "How many of the {fine} ones does it correctly leave without a flag?",
    ),
}
if len(METRICS) != len(ASKED):
    raise not_all_drawn("metrics", len(ASKED))


def asked(f: Facts) -> list[str]:
    return [text.format(**vars(SETTINGS[f.setting])) for text in METRICS[f.asked]]


def brief(f: Facts) -> tuple[str, ...]:
    place = SETTINGS[f.setting]
    tags = f"{place.faulty} ones {f.positive}", f"{place.fine} ones {f.negative}"
    first, second = tags if f.positive_first else tags[::-1]
    return (
        f"{place.opening} It gives each one a score from 0 to 100. A higher score means that "
        f"something is more likely to be wrong. Today, anything that scores {f.today} or more is "
        f"flagged, and gets {place.visit}. Nobody remembers who chose that number.",
        f"Last month, as a trial, all {len(f.real):,} {place.things} were also examined by a slow "
        f"method that is always right. The team tagged the {first} and the {second}. Those tags "
        "are your labels.",
        f"{place.visit.capitalize()} takes one {place.worker} {f.minutes} minutes, at "
        f"£{f.hourly} an hour, and costs another £{f.waste} in {place.waste}. If it finds a "
        "problem, nobody counts that as a cost: the work had to be done. "
        f"{place.harm.format(**vars(f))} The model's licence is £{f.licence:,} a month, and you "
        "pay it whether you use the model or not.",
        f"Next month will be like last month, but with fewer staff: {f.crew} {place.worker}s. "
        f"Each of them is free for {f.shifts} days, and can check {f.each} flags a day.",
        "Your manager stops at your desk. \"I have one question about today's threshold. "
        f'{asked(f)[2]} Give it as a share, please."',
    )
