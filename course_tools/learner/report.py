"""The `report` command: from a file of scores to a record."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from course_lib.validation.inputs import Array
from course_record import columns
from course_record.columns import Column
from course_record.delimited import naming
from course_record.evaluation import record
from course_record.plan import Aim, check_options
from course_record.reading import read_columns
from course_record.result import suffix_of

COLUMNS = ("actual", "scores", "predicted", "versus", "counts", "cluster", "by")
AIMS = ("false_alarm", "miss", "beta", "min_recall", "prevalence")
FLAGS = {"0", "1", *columns.NO_LABEL}
STATEMENTS = ("title", "split", "score_means", "chosen_on", "cost_unit", "confirmation")


@dataclass(frozen=True)
class Read:
    """One file's columns, by the name of the argument that `record` takes each as."""

    values: dict[str, Array]
    rest: list[str] | None  # the labels that count as negative, with --against-rest
    unused_counts: str | None


def report(args: Namespace) -> int:
    # A slip in the flags should not have to wait for a large file to be read.
    numbers = {name: typed_number(args, name) for name in (*AIMS, "threshold", "versus_threshold")}
    check_options([k for k, v in vars(args).items() if v not in (None, False)], args.chosen_on)
    Aim.of(*(numbers[name] for name in AIMS))
    if args.out:
        suffix_of(args.out)
        if args.out.exists() and any(map(args.out.samefile, {args.file, args.validation} - {None})):
            raise ValueError(f"{args.out} holds the cases. Give --out another name.")

    reported, choosing = read(args, args.file, args.sheet, COLUMNS), None
    if args.validation:
        needed = ["actual", "scores", "counts"]
        if args.versus_threshold is None:
            needed.append("versus")
        choosing = read(args, args.validation, args.validation_sheet, needed)
    options: dict[str, Any] = reported.values | numbers
    result = record(
        **options,
        **{name: getattr(args, name) for name in STATEMENTS},
        validation=choosing.values if choosing else None,
        lower_is_positive=args.lower_is_positive,
        allow_unscored=args.allow_unscored,
        positive_class=f"{args.actual} = {args.positive or '1 (true)'}",
    )
    result = replace(
        result,
        source=args.file.name,
        score_column=args.scores or args.predicted,
        validation=result.validation and replace(result.validation, source=args.validation.name),
        versus=result.versus and replace(result.versus, score_column=args.versus),
        rest=reported.rest,
        unused_counts=None if args.counts else reported.unused_counts,
    )

    if args.out:
        result.save(args.out, overwrite=args.overwrite)
    print(result.to_json().rstrip() if args.json else result)
    if args.out and not args.json:
        print(f"\nSaved as {args.out}")
    return 0


def read(args: Namespace, path: Path, sheet: str | None, roles: Sequence[str]) -> Read:
    names = {role: name for role in roles if (name := getattr(args, role)) is not None}
    readers = {"counts": columns.counts, "cluster": columns.clusters, "by": columns.groups}
    label = args.positive, args.against_rest

    def values(role: str) -> Array:
        if role == "actual":
            return columns.real_cases(texts[role], *label)
        if role in readers:
            return readers[role](texts[role])
        if holds_verdicts(args, role):
            return columns.verdicts(texts[role], texts["actual"], *label, args.allow_unscored)
        return columns.scores(texts[role], args.allow_unscored)

    with naming(path.name):
        found, unused_counts = read_columns(path, list(names.values()), sheet)
        texts = dict(zip(names, found, strict=True))
        arrays = {role: values(role) for role in names}
        return Read(arrays, other_labels(args, texts) if args.against_rest else None, unused_counts)


def other_labels(args: Namespace, texts: dict[str, Column]) -> list[str]:
    """All that counted as negative, with any verdict that is never a true label."""
    labels = texts["actual"].labels
    for role in {"predicted", "versus"} & set(texts):
        if holds_verdicts(args, role) and not set(said := texts[role].labels) <= FLAGS:
            labels = said | labels
    skipped = {columns.label(args.positive), *columns.NO_LABEL}
    return sorted(spelling.strip() for label, spelling in labels.items() if label not in skipped)


def holds_verdicts(args: Namespace, role: str) -> bool:
    return role == "predicted" or bool(args.predicted and args.versus_threshold is None)


def typed_number(args: Namespace, name: str) -> float | None:
    if (text := getattr(args, name)) is None:
        return None
    try:
        return columns.number(text)
    except ValueError:
        flag = "--" + name.replace("_", "-") + ("-cost" if name in AIMS[:2] else "")
        raise ValueError(f"{flag} is {text!r}. Give a number, such as 0.5 or 1200.") from None
