"""The flags of `report`."""

import argparse
import re
from pathlib import Path

from course_tools.shared_flags import Commands

MODELS = ("scores", "predicted")


class Once(argparse.Action):
    """argparse would silently keep the last of two values."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        value: object,
        flag: str | None = None,
    ) -> None:
        if (earlier := getattr(namespace, self.dest)) not in (None, value):
            cure = "Name a second model with --versus." if self.dest in MODELS else "Give one."
            parser.error(f"{flag} is given twice, as {earlier} and as {value}. {cure}")
        setattr(namespace, self.dest, value)


def add_to(commands: Commands) -> None:
    report = commands.add_parser(
        "report",
        help="write the evaluation record for a file of labels and scores",
        description="Judge a model from a CSV, TSV, xlsx, Parquet or JSON Lines file, gzipped "
        "or not, and audit the result.",
        allow_abbrev=False,
    )
    report.set_defaults(run=run_report)
    report.register("action", None, Once)
    report._negative_number_matcher = re.compile(r"-(\.?\d|inf)")  # or -2e-05 is taken for a flag
    add = report.add_argument
    add("file", type=Path, metavar="FILE")
    add("--actual", required=True, metavar="COLUMN", help="the column of true labels")
    model = report.add_mutually_exclusive_group(required=True).add_argument
    model("--score", dest="scores", metavar="COLUMN", help="higher means more likely positive")
    model("--predicted", metavar="COLUMN", help="verdicts, in place of scores")
    add("--lower-is-positive", action="store_true", help="flag a case when score <= threshold")
    add("--positive", metavar="LABEL", help="the class to detect, unless it is 1 or TRUE")
    add("--against-rest", action="store_true", help="every label but --positive is negative")
    add("--allow-unscored", action="store_true", help="count a blank score as never flagged")
    add("--sheet", metavar="NAME", help="the sheet, if several have these columns")

    add = report.add_argument_group("the cases").add_argument
    add("--counts", metavar="COLUMN", help="how many cases each row stands for")
    add("--cluster", metavar="COLUMN", help="rows that belong together, such as one patient's")
    add("--prevalence", metavar="P", help="the share of positives in service, such as 0.01 or 1%%")

    add = report.add_argument_group("comparisons").add_argument
    add("--by", metavar="COLUMN", help="judge each group, and say which differ")
    add("--versus", metavar="COLUMN", help="a second model, on the same cases")
    add("--versus-threshold", metavar="T", help="its threshold, unless that is to be chosen too")

    add = report.add_argument_group("the threshold: give it, or have it chosen").add_argument
    add("--threshold", metavar="T", help="flag a case when score >= T")
    add("--false-alarm-cost", dest="false_alarm", metavar="PRICE", help="choose the lowest bill")
    add("--miss-cost", dest="miss", metavar="PRICE", help="the other price")
    add("--min-recall", metavar="R", help="choose the fewest flags that keep this recall")
    add("--beta", metavar="B", help="choose the highest F-beta")
    add("--validation", type=Path, metavar="FILE", help="choose on this file's cases")
    add("--validation-sheet", metavar="NAME", help="as --sheet, for that file")

    add = report.add_argument_group("what only you can state").add_argument
    add("--title", metavar="TEXT")
    add("--split", metavar="TEXT", help="which rows trained, validated and tested")
    add("--score-means", choices=["probability", "ranking"])
    add("--chosen-on", choices=["validation", "training", "reported", "advance"])
    add("--cost-unit", metavar="TEXT", help="such as euros or minutes")
    add("--confirmation", metavar="TEXT", help="how a flag is confirmed")

    add = report.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print the record as JSON")
    add("--out", type=Path, metavar="PATH", help="also write it to a .md, .json or .html file")
    add("--overwrite", action="store_true", help="let --out replace a file")


def run_report(args: argparse.Namespace) -> int:
    from course_tools.learner.report import report

    return report(args)
