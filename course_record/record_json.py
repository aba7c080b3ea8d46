"""The record as JSON, in the format of docs/records.md. Every version must stay readable."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, fields, is_dataclass, replace
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from course_lib.metrics.binary import Confusion
from course_lib.views.curve import Curve
from course_record.audit import findings
from course_record.facts import CHOSEN_ON, GROUP_RATES, RATES, SCORE_MEANS, Facts

FORMAT, VERSION = "evaluation-record", 2
CELLS = ("tp", "fp", "fn", "tn")
METRICS = (*RATES, "prevalence")
OPTIONAL = [field.name for field in fields(Facts) if field.default is None]  # left out if unused
INFINITIES = {"Infinity": math.inf, "-Infinity": -math.inf}
CURVE = ("thresholds", "tp", "fp")


def dumps(facts: Facts) -> str:
    def figures(c: Confusion, names: Sequence[str] = METRICS) -> dict[str, float | None]:
        return {name: getattr(c, name) for name in names} | {"cost": facts.cost_of(c)}

    rest = {k: v for k, v in asdict(facts).items() if v is not None or k not in OPTIONAL}
    del rest["confusion"], rest["curve"]
    for name, group in (facts.groups or {}).items():
        rest["groups"][name] |= figures(group)
    if facts.versus:
        rest["versus"] |= figures(facts.versus)
    fits_version_1 = facts.curve and set(rest) & set(OPTIONAL) <= {"unused_counts"}
    kappa = [] if facts.curve else ["kappa"]
    content = {
        "format": FORMAT,
        "format_version": 1 if fits_version_1 else VERSION,
        "threshold": facts.threshold,
        **figures(facts.confusion, [*CELLS, *METRICS, *kappa]),
        "roc_auc": facts.roc_auc,
        "average_precision": facts.average_precision,
        **rest,
        "baselines": {name: figures(cells, RATES) for name, cells in facts.baselines.items()},
        "audit": [asdict(finding) for finding in findings(facts)],
    }
    signed = facts.curve and with_signed_thresholds(facts.curve, facts)
    curve = signed and {name: getattr(signed, name) for name in CURVE}
    # The curve's hundreds of numbers go on one line, to leave the rest readable.
    readable = json.dumps(as_strict_json(content), indent=2).removesuffix("\n}")
    return f'{readable},\n  "curve": {json.dumps(as_strict_json(curve))}\n}}\n'


def with_signed_thresholds(curve: Curve, facts: Facts) -> Curve:
    """From the user's own scale to the one where higher is positive, or back."""
    return replace(curve, thresholds=[facts.sign * stop for stop in curve.thresholds])


def as_strict_json(value: Any) -> Any:
    """JSON has neither NaN nor infinity."""
    if isinstance(value, dict):
        return {key: as_strict_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_strict_json(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return value


def loads(data: bytes) -> dict[str, Any]:
    """A record's fields. The metrics, baselines and audit follow from them, and are not read."""
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"this is not JSON ({error}). Only a .json record loads back.") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError("this is not an evaluation record. Make one with record(...).save().")
    if content.get("format_version") not in range(1, VERSION + 1):
        raise ValueError(
            f"its format version is {content.get('format_version')!r}, and this release reads "
            f"up to version {VERSION}. Upgrade the course."
        )
    cells = typed(content, Confusion, "")
    areas = {name: content.get(name) for name in ("roc_auc", "average_precision")}
    sizes = {"positives": cells.positives, "negatives": cells.negatives}
    curve = typed(content.get("curve"), dict[str, list[float]] | None, "curve")
    curve = None if curve is None else curve | areas | sizes
    facts = typed(content | {"confusion": asdict(cells), "curve": curve}, Facts, "")
    facts = replace(facts, curve=facts.curve and with_signed_thresholds(facts.curve, facts))
    check_agreement(facts)
    return vars(facts)


def typed(value: Any, kind: Any, place: str) -> Any:
    """JSON's `value` as the annotation `kind`, so that a damaged file fails here and by name."""
    shape, inner = get_origin(kind), get_args(kind)
    if shape is UnionType:
        return None if value is None and NoneType in inner else typed(value, inner[0], place)
    if is_dataclass(kind) and isinstance(kind, type) and isinstance(value, dict):
        hints = get_type_hints(kind)
        names = [field.name for field in fields(kind)]
        return kind(**{n: typed(value.get(n), hints[n], f"{place}.{n}") for n in names})
    if shape is dict and isinstance(value, dict):
        return {key: typed(item, inner[1], f"{place}.{key}") for key, item in value.items()}
    if shape is list and isinstance(value, list):
        return [typed(item, inner[0], place) for item in value]
    if kind is float and (value is None or value in list(INFINITIES)):
        return INFINITIES.get(value, math.nan)
    if type(value) is kind or (kind is float and type(value) is int):
        return value
    raise ValueError(f"{place.lstrip('.')} is missing or damaged. Save the record again.")


def check_agreement(facts: Facts) -> None:
    curve, priced, service = facts.curve, facts.miss is not None, facts.at_prevalence
    needed = set(RATES)
    if priced:
        needed.add("cost")
    if service:
        needed.add("precision_at_prevalence")
    if service and priced:
        needed.add("cost_per_1000")
    aims = (None, priced and "cost", facts.beta and "fbeta", facts.min_recall is None or "recall")
    threshold = math.nan if facts.threshold is None else facts.sign * facts.threshold
    checks = {
        "score_means": facts.score_means in (None, *SCORE_MEANS),
        "chosen_on": facts.chosen_on in (None, *CHOSEN_ON),
        "chosen_by": facts.chosen_by in aims,
        "intervals": needed <= set(facts.intervals),
        "versus": not facts.versus or needed <= set(facts.versus.difference),
        "groups": all(set(g.intervals) >= set(GROUP_RATES) for g in (facts.groups or {}).values()),
        "the confusion matrix": facts.threshold is None
        if curve is None
        else len(curve.thresholds) == len(curve.tp) == len(curve.fp)
        and threshold in curve.thresholds
        and curve.at(threshold) == facts.confusion,
    }
    for name, agrees in checks.items():
        if not agrees:
            raise ValueError(f"{name} does not fit the rest of the record. Save the record again.")
