"""Whether two answers are the same, allowing for rounding and for floating point."""

import math
from typing import Any


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def agrees(got: Any, right: Any, tolerance: float | None = None) -> bool:
    """Whether two plain values are the same answer.

    A whole-number `right` is a count, and is exact. A float may be correctly rounded, as far as
    two digits. A `tolerance` also lets it be that far off, and a tolerance of 0 forbids rounding.
    """
    if isinstance(right, dict):
        return isinstance(got, dict) and all(
            key in got and agrees(got[key], item, tolerance) for key, item in right.items()
        )
    if isinstance(right, list | tuple):
        return (
            isinstance(got, list | tuple)
            and len(got) == len(right)
            and all(agrees(a, b, tolerance) for a, b in zip(got, right, strict=True))
        )
    if not isinstance(right, int | float) or not isinstance(got, int | float):
        return bool(got == right)
    if not math.isfinite(right) or not math.isfinite(got):
        return got == right or (math.isnan(got) and math.isnan(right))
    if tolerance == 0 or isinstance(right, int):
        noise = same(got, right) and round(got) == round(right)
        return noise or abs(got - right) <= (tolerance or 0) + 1e-9
    if same(got, right) or abs(got - right) <= (tolerance or 0):
        return True
    return is_rounding(got, right, fewest_places(right))


def same(got: float, right: float) -> bool:
    """Equal, but for the noise of floating point, float32's included."""
    return math.isclose(got, right, rel_tol=1e-6, abs_tol=1e-9)


def fewest_places(value: float) -> int:
    """The decimals that a rounding must keep: two, or as many as leave two significant digits."""
    size = abs(value)
    return 0 if size >= 10 or not size else max(2, 1 - math.floor(math.log10(size)))


def is_rounding(got: float, right: float, fewest: int) -> bool:
    """Whether `got` is `right` to `fewest` decimals or more. A half may go either way."""
    # "None" and "all" are claims of their own, however near to them a share is.
    return got not in (0, 1) and any(
        same(got, round(got, n)) and abs(got - right) <= 0.50001 * 10**-n
        for n in range(fewest, fewest + 6)
    )


def is_cut_short(got: float, right: float) -> bool:
    """Whether `got` is two or more digits of `right`, with the rest dropped."""
    places = range(fewest_places(right), fewest_places(right) + 6)
    return any(same(got, math.floor(right * 10**n + 1e-9) / 10**n) for n in places)


def is_share(value: object) -> bool:
    return isinstance(value, float) and 0 <= value <= 1
