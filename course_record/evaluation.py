"""Judge one model's output, and write down what a colleague needs to check the result."""

import math
import platform
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version

import numpy as np
from numpy.typing import ArrayLike

from course_lib.uncertainty.samples import Cases, Scored
from course_lib.validation import inputs
from course_lib.validation.cases import decided_cases
from course_lib.validation.inputs import Array
from course_lib.views.curve import Curve
from course_record import uncertainty
from course_record.facts import SCORE_MEANS, Scores, Service, Validation, Versus, shortest
from course_record.plan import Aim, check_choice, check_options, share_cases
from course_record.result import Record


def record(
    actual: ArrayLike,
    scores: ArrayLike | None = None,
    positive: object = None,
    *,
    predicted: ArrayLike | None = None,
    threshold: float | None = None,
    false_alarm: float | None = None,
    miss: float | None = None,
    beta: float | None = None,
    min_recall: float | None = None,
    validation: Sequence[ArrayLike] | Mapping[str, ArrayLike] | None = None,
    prevalence: float | None = None,
    counts: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
    by: ArrayLike | None = None,
    versus: ArrayLike | None = None,
    versus_threshold: float | None = None,
    lower_is_positive: bool = False,
    against_rest: bool = False,
    allow_unscored: bool = False,
    title: str | None = None,
    positive_class: str | None = None,
    split: str | None = None,
    score_means: str | None = None,
    chosen_on: str | None = None,
    cost_unit: str | None = None,
    confirmation: str | None = None,
) -> Record:
    """The evaluation record of these cases. What you leave out is shown as not stated.

    Give a `threshold`, and say what it was `chosen_on`: "validation", "training", "reported"
    (these cases) or "advance" (no data). Or leave both out, and `min_recall`, the prices
    `false_alarm` and `miss`, or `beta` choose one: on `validation=(actual, scores)` if given.

    These are columns: `predicted` (verdicts, in place of scores), `counts` (cases in each row),
    `cluster` (rows that belong together), `by` (groups to compare) and `versus` (a second model).
    `prevalence` is the share of positives in service.

    `score_means` is "probability" or "ranking". `title`, `positive_class`, `split`, `cost_unit`
    and `confirmation` (how a flag is confirmed) are your own words.

    >>> r = record([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.9], false_alarm=1, miss=5)
    >>> r.threshold, r.cost, r.audit[0].code
    (0.4, 1, 'tuned_on_reported')
    """
    given = {name for name, value in locals().items() if value is not None and value is not False}
    check_options(given | ({"positive"} if positive is False else set()), chosen_on)
    check_choice(score_means, "score_means", SCORE_MEANS)
    aim = Aim.of(false_alarm, miss, beta, min_recall, prevalence)
    sign = -1 if lower_is_positive else 1  # from here on, higher is more likely positive

    def cases_of(truth: ArrayLike, counts: ArrayLike | None, cluster: ArrayLike | None) -> Cases:
        real = inputs.real_cases(inputs.column(truth, "actual"), positive, against_rest)
        return Cases.of(real, counts, cluster)

    def scored(cases: Cases, truth: ArrayLike, column: ArrayLike, name: str) -> Scored:
        labels, values = inputs.paired(truth, column, name)
        if name == "predicted":
            values = as_scores(labels, values, positive, against_rest, allow_unscored)
        values = inputs.numeric(values, name)
        inputs.require_finite(values, allow_unscored, name)
        if lower_is_positive:
            values = 0 - (values if values.dtype.kind == "f" else values.astype(np.int64))
        return Scored(cases, values)

    def validating(name: str) -> Scored | None:
        if validation is None:
            return None
        columns = validation_columns(validation, name)
        try:
            cases = cases_of(columns["actual"], columns.get("counts"), None)
            model = scored(cases, columns["actual"], columns[name], name)
        except ValueError as error:
            raise ValueError(f"In the validation data: {error}") from None
        if not (c := model.sweep.at(math.inf)).positives or not c.negatives:
            missing = "negatives" if c.positives else "positives"
            raise ValueError(f"The validation data has no {missing}. Choose on both classes.")
        return model

    def cut(model: Scored, chooser: Scored | None, typed: float | None) -> tuple[float, float]:
        """The threshold, and the same in as few digits as flag the very same cases."""
        exact = aim.choose((chooser or model).sweep) if typed is None else sign * typed
        both = [model.sweep, (chooser or model).sweep]
        return exact, shortest(
            exact, lambda t: all(s.at(t) == s.at(exact) for s in both), chosen=typed is None
        )

    cases = cases_of(actual, counts, cluster)
    output, kind = (predicted, "predicted") if scores is None else (scores, "scores")
    assert output is not None
    model, chooser = scored(cases, actual, output, kind), validating("scores")
    if prevalence is not None:
        model.sweep.require_both_classes("A prevalence in service")
    chosen = threshold is None and scores is not None
    if chosen:
        apart = chooser and not share_cases(chooser.sweep, model.sweep)
        chosen_on = "validation" if apart else "reported"
    typed = None if chosen else inputs.number(1 if threshold is None else threshold, "threshold")
    exact, short = cut(model, chooser, typed)
    verdicts, ranked = model.at(exact), None if scores is None else model

    second = None
    if versus is not None:
        decided = scores is None and versus_threshold is None
        rival = scored(cases, actual, versus, "predicted" if decided else "versus")
        own = None if versus_threshold is None else inputs.number(versus_threshold, "threshold")
        own = 1 if decided else own
        line, rounded = cut(rival, validating("versus") if own is None else None, own)
        pair = (ranked, rival) if ranked and not rival.sweep.looks_like_predictions() else None
        theirs = rival.at(line)
        gaps = uncertainty.differences(verdicts, theirs, pair, aim)
        second = Versus(
            **asdict(theirs.confusion),
            roc_auc=rival.sweep.roc_auc if "roc_auc" in gaps else math.nan,
            average_precision=rival.sweep.average_precision if "roc_auc" in gaps else math.nan,
            score_column=name_of(versus),
            threshold=None if decided else 0 + sign * line,
            short_threshold=None if decided else 0 + sign * rounded,
            chosen_by=aim.name if own is None else None,
            difference=gaps,
        )

    sizes = chooser.sweep.at(math.inf) if chooser else None
    groups = (
        None if by is None else uncertainty.groups(verdicts, inputs.paired(actual, by, "by")[1])
    )
    rest = other_labels(positive, actual, predicted) if against_rest else None
    return Record(
        title=stated(title),
        source=None,
        score_column=name_of(output),
        positive_class=stated(positive_class) or stated(positive),
        split=stated(split),
        score_means=score_means,
        threshold=0 + sign * exact if ranked else None,
        chosen_by=aim.name if chosen else None,
        chosen_on=chosen_on,
        validation=Validation(sizes.positives, sizes.negatives) if sizes else None,
        confusion=verdicts.confusion,
        false_alarm=aim.prices and aim.prices[0],
        miss=aim.prices and aim.prices[1],
        cost_unit=stated(cost_unit),
        beta=aim.beta,
        confirmation=stated(confirmation),
        scores=summary(model, sign),
        intervals=uncertainty.intervals(ranked, verdicts, aim),
        versions={
            "course_lib": version("classification-metrics-course"),
            "numpy": np.__version__,
            "Python": platform.python_version(),
        },
        curve=Curve.of(ranked.sweep, exact, short) if ranked else None,
        min_recall=aim.min_recall,
        at_prevalence=Service.of(verdicts.confusion, aim.prevalence, aim.prices),
        rows=None if counts is None else len(cases.real),
        clusters=None if cases.clusters is None else int(cases.clusters.max()) + 1,
        groups=groups,
        versus=second,
        lower_is_positive=lower_is_positive or None,
        rest=rest,
    )


def other_labels(positive: object, actual: ArrayLike, predicted: ArrayLike | None) -> list[str]:
    """All that counted as negative. Among the verdicts, True and False are no labels."""
    labels = set(inputs.column(actual, "actual").tolist())
    if predicted is not None:
        said = set(inputs.column(predicted, "predicted").tolist())
        labels |= {x for x in said if not isinstance(x, bool) and not inputs.is_missing(x)}
    return [str(label) for label in inputs.in_order(labels - {positive})]


def stated(words: object) -> str | None:
    return None if words is None else str(words).strip() or None


def name_of(column: object) -> str | None:
    """A data frame's column knows its own name."""
    return stated(name) if isinstance(name := getattr(column, "name", None), str) else None


def as_scores(actual: Array, said: Array, positive: object, rest: bool, gaps: bool) -> Array:
    """Verdicts as scores of 1 and 0. With `gaps`, a missing one is NaN."""
    known = np.array([not inputs.is_missing(x) for x in said.tolist()]) if gaps else slice(None)
    values = np.full(len(said), math.nan)
    if len(said[known]):
        values[known] = decided_cases(actual[known], said[known], positive, rest)[1]
    return values


def validation_columns(
    columns: Sequence[ArrayLike] | Mapping[str, ArrayLike], needed: str
) -> Mapping[str, ArrayLike]:
    names = ("actual", "scores", "versus", "counts")
    if isinstance(columns, tuple | list) and len(columns) in (2, 3):
        columns = dict(zip(names, columns, strict=False))
    if not isinstance(columns, Mapping) or not {"actual", needed} <= set(columns) <= set(names):
        raise ValueError(
            "Pass validation=(actual, scores), or (actual, scores, versus) to choose for a second "
            f"model too, or a dict whose keys are among {inputs.listed(names)}."
        )
    return columns


def summary(model: Scored, sign: int) -> Scores:
    """In the user's own scale."""
    counts = model.cases.counts
    rows = ~np.isnan(model.scores) & (True if counts is None else counts > 0)
    known = 0 + sign * model.scores[rows].astype(float) if rows.any() else np.array([math.nan])
    weights = counts[rows] if counts is not None and rows.any() else None
    return Scores(
        lowest=float(known.min()),
        highest=float(known.max()),
        mean=float(np.average(known, weights=weights)),
        only_zero_or_one=bool(((known == 0) | (known == 1)).all()),
        unscored_positives=model.sweep.positive_scores.unscored,
        unscored_negatives=model.sweep.negative_scores.unscored,
    )
