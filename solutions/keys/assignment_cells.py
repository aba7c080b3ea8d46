"""The four cells as an answer, for assignments 1 and 3."""

from collections.abc import Mapping

import course_lib as cl


def cells_of(c: cl.Confusion) -> dict[str, int]:
    return {"tp": c.tp, "fp": c.fp, "fn": c.fn, "tn": c.tn}


def took_counting(c: cl.Confusion) -> bool:
    """At a threshold that flags all or nearly nothing, the cells can be written down unseen."""
    return min(c.tp, c.fp, c.tn) > 0


def counted_on(s: cl.Sweep, cells: Mapping[str, float] | None) -> cl.Confusion | None:
    """A student's own cells, if they are true counts at some threshold, in any arrangement."""
    for c in filter(took_counting, map(s.at, s.thresholds) if cells else ()):
        if cells and sorted(cells_of(c).values()) == sorted(cells.values()):
            return cl.Confusion(**{name: int(count) for name, count in cells.items()})
    return None
