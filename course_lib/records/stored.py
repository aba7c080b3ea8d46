"""The record as JSON, in the format of docs/records.md. Every version must stay readable."""

import json
import math
from dataclasses import asdict, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from course_lib.records.audit import findings
from course_lib.records.facts import CHOSEN_ON, SCORE_MEANS, Facts

FORMAT, VERSION = "evaluation-record", 1
CELLS = ("tp", "fp", "fn", "tn")
METRICS = ("precision", "recall", "f1", "specificity", "accuracy", "prevalence")
INFINITIES = {"Infinity": math.inf, "-Infinity": -math.inf}
CURVE = ("thresholds", "tp", "fp")


def dumps(facts: Facts) -> str:
    c, rest = facts.confusion, asdict(facts)
    del rest["confusion"], rest["curve"]
    baselines = {
        name: {metric: getattr(cells, metric) for metric in METRICS[:-1]}
        | {"cost": facts.cost_of(cells)}
        for name, cells in facts.baselines.items()
    }
    content = {
        "format": FORMAT,
        "format_version": VERSION,
        "threshold": facts.threshold,
        **{name: getattr(c, name) for name in CELLS + METRICS},
        "roc_auc": facts.roc_auc,
        "average_precision": facts.average_precision,
        "cost": facts.cost,
        **rest,
        "baselines": baselines,
        "audit": [asdict(finding) for finding in findings(facts)],
    }
    curve = strict({name: getattr(facts.curve, name) for name in CURVE})
    # The curve's hundreds of numbers go on one line, to leave the rest readable.
    readable = json.dumps(strict(content), indent=2).removesuffix("\n}")
    return f'{readable},\n  "curve": {json.dumps(curve)}\n}}\n'


def strict(value: Any) -> Any:
    """JSON has neither NaN nor infinity."""
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [strict(item) for item in value]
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
    if content.get("format_version") != VERSION:
        raise ValueError(
            f"its format version is {content.get('format_version')!r}, and this release reads "
            f"version {VERSION}. Upgrade the course."
        )
    cells = typed(content, get_type_hints(Facts)["confusion"], "")
    areas = {name: content.get(name) for name in ("roc_auc", "average_precision")}
    sizes = {"positives": cells.positives, "negatives": cells.negatives}
    curve = typed(content.get("curve"), dict[str, list[float]], "curve") | areas | sizes
    facts = typed(content | {"confusion": asdict(cells), "curve": curve}, Facts, "")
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
    curve, priced = facts.curve, facts.miss is not None
    needed = {*METRICS[:-1], *(["cost"] if priced else [])}
    checks = {
        "score_means": facts.score_means in (None, *SCORE_MEANS),
        "chosen_on": facts.chosen_on in (None, *CHOSEN_ON),
        "chosen_by": facts.chosen_by in (None, priced and "cost", facts.beta and "fbeta"),
        "intervals": needed <= set(facts.intervals),
        "the confusion matrix": len(curve.thresholds) == len(curve.tp) == len(curve.fp)
        and facts.threshold in curve.thresholds
        and curve.at(facts.threshold) == facts.confusion,
    }
    for name, agrees in checks.items():
        if not agrees:
            raise ValueError(f"{name} does not fit the rest of the record. Save the record again.")
