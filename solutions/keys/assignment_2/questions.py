"""The questions, and what is said to each answer."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from course_lib.practice import Function, Mistake, Number, Numbers
from course_lib.practice.assignments import Case, Dice, Misreading, Threshold, Written

from ..shared import any_scores, drawn_scores, safe_to_round
from .answers import answers, follow
from .brief import AVERAGES, SETTINGS, brief, promise, rival
from .facts import Facts


def case(f: Facts) -> Case:
    right = answers(f)
    questions = (
        _candidate_auc(f, right["candidate_auc"]),
        _candidate_ap(f, right["candidate_ap"]),
        _chance_ap(f, right["chance_ap"]),
        _rival_auc(f, right["rival_auc"]),
        _overall_recall(f, right["overall_recall"]),
        _recall_ceiling(f, right["recall_ceiling"]),
        _promised_cut(f, right["promised_cut"]),
        _headline_f1(f),
        _funders_kind(f),
        AUC_BY_PAIRS,
    )
    data = {
        "labels": np.where(f.real, f.positive, f.negative),
        "scores": f.scores,
        "rival": 100 - f.likeness if f.is_distance else f.likeness,
        "true_kinds": f.true_kinds,
        "sorted_kinds": f.sorted_kinds,
    }
    return Case(brief(f), data, questions, _misreadings(f), _written(f, right), partial(follow, f))


def _misreadings(f: Facts) -> list[Misreading]:
    place, backwards = SETTINGS[f.setting], answers(f, other_class=True)
    del backwards["rival_auc"]  # that question has one message for both ways to get this answer
    return [
        Misreading(
            "the wrong positive class",
            backwards,
            f"That follows if {f.negative} is the positive class, but those are the "
            f"{place.impostors}. The survey looks for {place.finds}, which are {f.positive}.",
            lesson=1,
        ),
        Misreading(
            "> for >=",
            answers(f, today=f.today + 1),
            f"That leaves out the {place.finds} that score exactly {f.today}. The brief says "
            f"{f.today} or more.",
            lesson=1,
        ),
    ]


def _candidate_auc(f: Facts, right: float) -> Number:
    c = f.sweep.at(f.today)
    return Number(
        name="candidate_auc",
        lesson=6,
        points=2,
        right=right,
        tolerance=0.0005,
        why="Take one real candidate and one false one. That is how often the real one has the "
        "higher score, if a tie counts as half.",
        mistakes=[
            Mistake(
                "AUC from predictions",
                (c.recall + c.specificity) / 2,
                f"{{got}} is the AUC of the yes-or-no decisions at {f.today}. Those lose most of "
                "the order, and the order is what AUC measures. Use the scores.",
            ),
            Mistake(
                "AP for AUC",
                f.sweep.average_precision,
                "{got} is the average precision, which describes the PR curve.",
            ),
        ],
        otherwise=f"Use the scores themselves, with {f.positive} as the positive class.",
    )


def _candidate_ap(f: Facts, right: float) -> Number:
    s, c = f.sweep, f.sweep.at(f.today)
    return Number(
        name="candidate_ap",
        lesson=6,
        points=2,
        right=right,
        tolerance=0.0005,
        why="AP depends on how rare the real ones are, and AUC does not. So compare it with the "
        f"prevalence, {c.prevalence:.3f}, and not with the AUC.",
        mistakes=[
            Mistake(
                "trapezoids for AP",
                float(np.trapezoid(np.nan_to_num(s.precision, nan=1), s.recall)),
                "{got} is the area under straight lines between the points of the PR curve. "
                "Average precision takes steps: each gain in recall, at its own precision.",
            ),
            Mistake("AUC for AP", s.roc_auc, "{got} is the AUC, which describes the ROC curve."),
            Mistake(
                "AP from predictions",
                c.recall * c.precision + (1 - c.recall) * c.prevalence,
                f"{{got}} comes from the yes-or-no decisions at {f.today}. Use the scores.",
            ),
        ],
        otherwise=f"Use the candidates alone, with {f.positive} as the positive class.",
    )


def _chance_ap(f: Facts, right: float) -> Number:
    return Number(
        name="chance_ap",
        lesson=6,
        right=right,
        why=f"Such a model can only flag all {len(f.real)} candidates, and {f.seen} are real.",
        mistakes=[
            Mistake(
                "0.5 as chance for AP",
                0.5,
                "0.5 is that model's ROC AUC. It can only flag all the candidates together, so "
                "its precision, and its AP, is the prevalence.",
            ),
            Mistake(
                "odds for a share",
                f.seen / (len(f.real) - f.seen),
                "{got} is the real candidates divided by the false ones. Divide by all of them.",
                lesson=2,
            ),
        ],
        otherwise="What share of the candidates are real?",
    )


def _rival_auc(f: Facts, right: float) -> Number:
    return Number(
        name="rival_auc",
        lesson=6,
        points=2,
        right=right,
        tolerance=0.0005,
        why=f"Your own model has {f.sweep.roc_auc:.3f}, on the same candidates.",
        mistakes=[
            Mistake(
                "the positive class or the scores reversed",
                1 - right,
                "{got} is 1 minus the rival's AUC. You get that from the wrong positive class, "
                f"and also from reading the scores backwards. The positive class is {f.positive}. "
                f"The rival's number says {rival(f)}, so a {'low' if f.is_distance else 'high'} "
                "number means that a candidate is more likely to be real.",
            )
        ],
        otherwise=f"The rival's number says {rival(f)}. Make it a score that is highest for the "
        f"candidates most likely to be real, and take {f.positive} as the positive class.",
    )


def _overall_recall(f: Facts, right: float) -> Number:
    finds, c = SETTINGS[f.setting].finds, f.sweep.at(f.today)
    counted_twice = Mistake(
        "the real candidates counted twice",
        c.tp / (f.seen + f.total),
        f"{{got}} adds {f.total} to the {f.seen} real candidates, but {f.total} is the total, and "
        "already includes them.",
    )
    return Number(
        name="overall_recall",
        lesson=8,
        points=3,
        right=right,
        tolerance=0.001,
        why=f"Among the candidates alone, it would have seemed to be {c.recall:.3f}.",
        mistakes=[
            Mistake(
                "the never-called left out",
                c.recall,
                f"{{got}} is {c.tp} out of the {f.seen} real candidates. The detector did not "
                f"save another {f.unseen} {finds}. They have no row, but they are misses.",
            ),
            Mistake(
                "precision for recall",
                c.precision,
                "{got} is the share of the survey's entries that are real, which is precision. "
                f"Start from all the real {finds}.",
                lesson=2,
            ),
            *([counted_twice] if f.total_told else []),
        ],
        otherwise=f"There were {f.total} real {finds}. How many score {f.today} or more?",
    )


def _recall_ceiling(f: Facts, right: float) -> Number:
    finds = SETTINGS[f.setting].finds
    return Number(
        name="recall_ceiling",
        lesson=8,
        points=2,
        right=right,
        why=f"To find the other {f.unseen}, you need a better detector.",
        mistakes=[
            Mistake(
                "the never-called left out",
                1.0,
                f"A threshold of 0 keeps every candidate, but {f.unseen} {finds} never became "
                "candidates. No threshold can keep what was not saved.",
            )
        ],
        otherwise=f"Keep every candidate. How many of the {f.total} {finds} do you have?",
    )


def _promised_cut(f: Facts, right: float) -> Threshold:
    finds, needed = SETTINGS[f.setting].finds, math.ceil(f.total * f.promise)
    return Threshold(
        name="promised_cut",
        lesson=8,
        points=2,
        right=right,
        scores=f.scores,
        why=f"The promise needs {needed} of the {f.total}. This threshold keeps "
        f"{f.sweep.at(right).tp}, and {f.sweep.at(right).fp} false candidates with them.",
        mistakes=[
            Mistake(
                "the never-called left out",
                answers(f, total=f.seen)["promised_cut"],
                f"{{got}} keeps at least {promise(f)} of the {f.seen} real candidates. The promise "
                f"is about all {f.total} {finds}, so it needs {needed}.",
            ),
            Mistake(
                "> for >=",
                right - 1,
                "{got} is the highest if you keep only the scores above it. A score that equals "
                "the threshold is kept too.",
                lesson=1,
            ),
        ],
        otherwise=f"The promise needs {needed} of the {f.total} {finds}, and {{got}} is not the "
        "highest threshold that keeps so many. Sort the real candidates' scores, and count down.",
    )


def _headline_f1(f: Facts) -> Number:
    m, does = f.sorting, AVERAGES[f.average][1]
    precision, recall = m.precision("macro"), m.recall("macro")
    others = [other for other in AVERAGES if other != f.average]
    described = f"The director described {f.average} F1, which {does}."
    return Number(
        name="headline_f1",
        lesson=7,
        points=2,
        right=m.f1(f.average),
        tolerance=0.001,
        why=f"{described} For the same decisions, "
        + " and ".join(f"{other} F1 is {m.f1(other):.3f}" for other in others)
        + ".",
        mistakes=[
            *(
                Mistake(
                    f"{other} for {f.average}",
                    m.f1(other),
                    f"{{got}} is the {other} F1, which {AVERAGES[other][1]}. {described}",
                )
                for other in others
            ),
            Mistake(
                "F1 of the averages",
                2 * precision * recall / (precision + recall),
                "{got} is the F1 of the mean precision and the mean recall, which is not one of "
                f"the three averages. {described}",
            ),
        ],
        otherwise=described,
    )


def _funders_kind(f: Facts) -> Numbers:
    m, kind = f.sorting, f.sorting.per_class[f.watched]
    return Numbers(
        name="funders_kind",
        lesson=7,
        points=2,
        right={"precision": kind.precision, "recall": kind.recall},
        why=f"Only {kind.positives} of the {len(f.true_kinds)} finds are of this kind, so an "
        "average can look good when these do not.",
        mistakes=[
            Mistake(
                "rows and columns swapped",
                {"precision": kind.recall, "recall": kind.precision},
                f"The two have changed places. Precision starts from the {kind.flagged} that were "
                f"sorted as `{f.watched}`, and recall from the {kind.positives} that really are.",
            ),
            Mistake(
                "an average for one class",
                {"precision": m.precision("macro"), "recall": m.recall("macro")},
                f"Those are the means over all four kinds. The funders ask about `{f.watched}`.",
            ),
        ],
        otherwise=f"Take `{f.watched}` as positive, and the other three kinds as negative.",
    )


def _written(f: Facts, right: dict[str, float]) -> Written:
    cut, kind = right["promised_cut"], f.sorting.per_class[f.watched]
    today, advised = f.sweep.at(f.today), f.sweep.at(cut)
    is_kept = today.tp >= f.total * f.promise  # exactly: as a float, 0.7 is under seven in ten
    if not is_kept:
        advice = (
            f"Advises a lower threshold, and says what it costs: at {cut}, {advised.fp} false "
            f"candidates enter the survey in that week, against {today.fp} today."
        )
    elif advised == today:
        advice = (
            f"Advises keeping {f.today}, as any threshold that keeps fewer candidates breaks the "
            f"promise. Says what it costs: {today.fp} false candidates in that week."
        )
    else:
        advice = (
            f"Advises keeping {f.today}, or raising it as far as {cut}, and says what that costs: "
            f"{today.fp} false candidates enter the survey in that week today, and {advised.fp} "
            f"at {cut}."
        )
    return Written(
        "Write three to five sentences to the director, who has not taken this course. Say whether "
        "the survey keeps its promise, what you advise, and what the funders should know about "
        "the sorter.",
        [
            f"Says that the promise of {promise(f)} {'is' if is_kept else 'is not'} kept today, "
            f"and counts the {f.unseen} that the detector did not save: the survey records "
            f"{today.tp} of {f.total}, or {right['overall_recall']:.1%}.",
            advice,
            f"Reports {f.watched} beside the F1 of {f.sorting.f1(f.average):.2f}: its precision "
            f"is {kind.precision:.2f}, and its recall {kind.recall:.2f}.",
            "A director could act on it: any term from the course is explained.",
        ],
    )


def _in_order(actual: NDArray[np.bool_], scores: NDArray, tie: float) -> float:
    gaps = scores[actual][:, None] - scores[~actual]
    return float(np.mean((gaps > 0) + tie * (gaps == 0)))


def _drawn_call(dice: Dice) -> tuple[NDArray[np.bool_], NDArray]:
    call = drawn_scores(dice)
    return call if safe_to_round(_in_order(*call, 0.5)) else _drawn_call(dice)


AUC_BY_PAIRS = Function(
    name="auc_from_pairs",
    lesson=6,
    points=2,
    right=lambda actual, scores: _in_order(actual, scores, 0.5),
    inputs=any_scores(),
    draw_input=_drawn_call,
    why="No threshold appears anywhere in it: AUC is about the order alone.",
    mistakes=(
        Mistake(
            "a tie counted as a loss",
            lambda actual, scores: _in_order(actual, scores, 0),
            "You returned {got}, which gives a tied pair nothing. A tie counts as half.",
        ),
        Mistake(
            "a tie counted as a win",
            lambda actual, scores: _in_order(actual, scores, 1),
            "You returned {got}, which counts a tied pair as in order. A tie counts as half.",
        ),
        Mistake(
            "the scores read backwards",
            lambda actual, scores: _in_order(actual, -scores, 0.5),
            "You returned {got}, the share of pairs in the wrong order. The real case should "
            "have the higher score.",
        ),
    ),
    otherwise="Pair every real case with every other case, and divide by the number of pairs.",
)
