"""How large a file may be. One that is just inside these limits is read in 3 GB of memory."""

MAX_BYTES = 500_000_000  # also when unpacked
MAX_ROWS = 12_000_000
MAX_CELLS = 24_000_000  # in the columns that are used
MAX_COLUMNS = 20_000
MAX_LABELS = 100_000
MAX_ROW_LENGTH = 10_000_000  # characters: a neighbouring column may hold whole documents
MAX_SHEET_CELLS = 15_000_000  # of a workbook, empty ones included: each is held in memory
SPARSE_CELLS = 2_000_000  # the same, of a sheet that is nearly all empty
CURE = "Save just the rows and columns that you need."


def within_limit(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(f"it has {size:,} {unit}, and the limit is {limit:,}. {CURE}")
