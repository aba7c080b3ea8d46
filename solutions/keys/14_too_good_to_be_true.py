"""Lesson 14: leaked columns, drift, and rows that belong together.

The fitted figures are written out, so that marking fits no model. A test fits each one again, and
tries other right methods against each tolerance.
"""

import numpy as np

from course_lib.practice import Function, Mistake, Number, Selection, quiz

SPLITS = [
    ([1, 2], [3, 4]),
    ([1, 1, 2], [2, 2, 3]),
    ([5, 6, 7, 8], [8, 9, 9, 9, 5]),
    ([3, 1, 2], [2, 3, 3, 1]),
    ([4, 4, 4, 7, 9], [1, 4, 2, 2, 7, 7, 7, 3]),
    (["C1", "C2", "C2", "C5"], ["C3", "C2", "C3", "C4", "C4"]),
    ([9, 0, 4], [0, 6, 0, 9]),
    ([*range(9_000, 0, -60)], [*range(0, 12_000, 90)]),
]


def _near(value: float) -> tuple[float, float]:
    """A shuffled split can give almost any figure, so only a close match shows its cause."""
    return round(value - 0.002, 4), round(value + 0.002, 4)


def _needs_labels(option: str, because: str) -> Mistake:
    return Mistake("labels needed", option, f"{because}, and you will not know that for a year.")


EXERCISES = (
    Selection(
        name="leaked_columns",
        right=["attempts", "route_record", "complaints"],
        why="Two of the three look like history. Only the time at which they were worked out "
        "shows the leak.",
        mistakes=(
            Mistake("a leaked column kept", "attempts",
                    "Has the driver been to the address when the parcel leaves the warehouse?"),
            Mistake("a summary that includes the future", "route_record",
                    "One column is a share of a whole week's parcels. Which parcels are those?"),
            Mistake("a value updated later", "complaints",
                    "One column was counted on the day of the export. What may a customer do "
                    "after a late parcel?"),
            Mistake("past labels taken for a leak", "driver_record",
                    "`driver_record` is made from labels, but from last year's. They are known "
                    "when the parcel leaves."),
            Mistake("a forecast taken for a leak", "forecast",
                    "`forecast` is about the future, but it is known that morning. The rain that "
                    "really fell would be a leak."),
            Mistake("a strong column taken for a leak", "distance",
                    "`distance` may predict well, but it is known from the start."),
        ),
        hints=(
            "Imagine the moment when the parcel leaves. Which values could you look up then?",
            "For a count or a share, ask which days went into it.",
            "Three columns include something that happens after the parcel has left.",
        ),
    ),
    Number(
        name="calendar_auc",
        right=0.78,
        why="Within either month its AUC is 0.5, so it cannot say which of today's parcels to "
        "hurry.",
        mistakes=(
            Mistake("months judged apart", 0.5,
                    "0.5 is the AUC within one month. The whole test set also has pairs from "
                    "different months, and those are not ties."),
            Mistake("ties counted as losses", 0.608,
                    "{got} counts only the pairs that are strictly in order. A tie counts half.",
                    lesson=6),
            Mistake("ties counted as wins", 0.952,
                    "{got} counts every tie as right. A tie counts half.", lesson=6),
            Mistake("recall for AUC", 40 / 50,
                    "{got} is the share of the late parcels that are in December. AUC counts "
                    "pairs, so it depends on the on-time parcels too.", lesson=6),
            Mistake("ties left out", 7_600 / 8_200,
                    "{got} leaves out the pairs within a month. They stay in the total, and each "
                    "counts half.", lesson=6),
        ),
        otherwise="Count the pairs of one late parcel and one on-time parcel. A tie counts half.",
        hints=(
            "AUC is the share of pairs, one late and one on time, in which the late parcel has the "
            "higher score.",
            "There are 50 * 250 pairs. Those within one month are ties.",
            "40 * 190 pairs are in order, and 10 * 190 + 40 * 60 are ties.",
        ),
    ),
    Number(
        name="backtest_auc",
        right=0.6557,
        tolerance=0.01,
        why="Something changed late in the year: weight began to matter more than distance. A "
        "test on mixed weeks hid that.",
        mistakes=(
            Mistake("a leaked column kept", 0.9463,
                    "{got} is about the author's figure, so both faults are still there. Check "
                    "when each column is known, and which weeks are in `test`.",
                    between=(0.93, 0.975)),
            Mistake("a leaked column kept", 0.8781,
                    "{got} is what the right weeks give with all three columns. One of them is "
                    "not known until after the delivery.", between=_near(0.8781)),
            Mistake("a random split for the future", 0.8211,
                    "{got} is about what you get when the test rows come from all the weeks. They "
                    "do in a shuffled split, and also with `shuffle=False`, as the table is not "
                    "sorted. Choose the rows by `week`. If you did, see that you fit on the "
                    "earlier weeks, with both `distance` and `weight`.",
                    between=(0.8, 0.876)),
            Mistake("training rows for test rows", 0.8942,
                    "{got} is the AUC on the weeks that trained the model. Measure it on weeks 40 "
                    "to 52.", lesson=10, between=_near(0.8942)),
            Mistake("the wrong column of predict_proba", 0.3443,
                    "{got} is what column 0 gives. The chance of being late is in column 1.",
                    lesson=13),
            Mistake("accuracy for AUC", 0.6932,
                    "{got} is `model.score`, which is accuracy. Keep `roc_auc_score`.", lesson=13,
                    between=_near(0.6932)),
            Mistake("fitted on the test rows", 0.725,
                    "{got} is what you get by fitting on the whole year. Fit on the earlier weeks "
                    "alone.", lesson=10),
            Mistake("AUC from predict", 0.5901,
                    "{got} is the AUC of `predict`. Keep `predict_proba`.", lesson=6),
        ),
        otherwise="Train on weeks 1 to 39 and test on the rest, with the columns that are known "
        "before the delivery.",
        hints=(
            "One fault is in the columns, and the other is in the rows.",
            "When is `refund` known? And does `test[\"week\"].min()` give 40?",
            'Drop `refund`. Train on `parcels[parcels["week"] <= 39]`, and test on the others.',
        ),
    ),
    Function(
        name="share_seen",
        right=lambda train_ids, test_ids: np.isin(test_ids, train_ids).mean(),
        inputs=SPLITS,
        by_hand=False,
        why="It takes one line, so run it on every split that you review.",
        mistakes=(
            Mistake("customers for rows", lambda a, b: len(set(a) & set(b)) / len(set(b)),
                    "{got} is the share of the test customers. A customer with three test rows "
                    "should count three times, as they do in a metric."),
            Mistake("customers for rows", lambda a, b: len(set(a) & set(b)) / len(b),
                    "You count each shared customer once, and divide by the rows. Count rows on "
                    "the top too."),
            Mistake("training rows for test rows", lambda a, b: np.isin(a, b).mean(),
                    "{got} is the share of the training rows. Ask the question for each test row."),
            Mistake("a count for a share", lambda a, b: np.isin(b, a).sum(),
                    "{got} is the number of such rows. Divide by the number of test rows."),
        ),
        otherwise="For each test row, ask whether its customer is in `train_ids`.",
        hints=(
            "Make one `True` or `False` for each test row.",
            "`np.isin(a, b)` says, for each item of `a`, whether it is in `b`.",
            "Take the mean of `np.isin`, with the test ids first.",
        ),
    ),
    Number(
        name="new_patient_auc",
        right=0.662,
        tolerance=0.035,
        why="Most of the 0.97 came from recognising the patient, and not the disease.",
        mistakes=(
            Mistake("one customer on both sides", 0.966,
                    "{got} is what you get when a patient's recordings are in several folds. "
                    "`groups` does nothing unless `cv` is a splitter that reads it."),
            Mistake("accuracy for AUC", 0.768,
                    '{got} is about the accuracy, which is the default. Keep `scoring="roc_auc"`.',
                    lesson=13),
        ),
        otherwise="Keep the model, `groups` and `scoring` as they are, and change only `cv`.",
        hints=(
            "What kind of folds does `cv=5` make?",
            "Ordinary folds ignore `groups`. The lesson used a splitter that does not.",
            "Put `cv=GroupKFold(5)` in place of `cv=5`.",
        ),
    ),
    Number(
        name="gene_auc",
        right=0.594,
        tolerance=0.01,
        why="The leaked figure was 0.92. With only 120 patients, the honest one is hard to tell "
        "from guessing.",
        mistakes=(
            Mistake("a step before the split", 0.916,
                    "{got} is what you get from genes that were chosen with every label. Put the "
                    "selection in the pipeline, and give it `genes`, not `best`."),
            Mistake("the step dropped", 0.539,
                    "{got} is what all 3,000 genes give. That has no leak, but it is another "
                    "model. Keep the selection, inside the pipeline.", between=_near(0.539)),
            Mistake("accuracy for AUC", 0.675,
                    '{got} is the accuracy, which is the default. Keep `scoring="roc_auc"`.',
                    lesson=13, between=_near(0.675)),
            Mistake("a default setting kept", 0.631,
                    "{got} is what 10 genes give, which is the default. Keep `k=20`.",
                    between=_near(0.631)),
        ),
        otherwise="Keep `k=20` and `cv=5`, with no shuffling, and let the pipeline do all three "
        "steps.",
        hints=(
            "Which line sees the labels of all the patients?",
            "`SelectKBest` learns from the labels, so it must be fitted again in each fold.",
            "Make `SelectKBest(k=20)` the first step of the pipeline, and cross-validate on "
            "`genes`.",
        ),
    ),
    Selection(
        name="watch_today",
        right=["mean score", "share flagged", "missing values"],
        why="They can warn you early. Only labels can tell you that the model still works.",
        mistakes=(
            _needs_labels("precision", "Precision asks which flagged loans were not repaid"),
            _needs_labels("auc", "AUC compares the loans that were repaid with the others"),
            _needs_labels("calibration", "Calibration compares the scores with what happened"),
            Mistake("labels thought needed", "mean score",
                    "The model gives its scores today. What can you work out from those alone?"),
            Mistake("labels thought needed", "share flagged",
                    "A flag needs only a score and a threshold."),
            Mistake("the inputs not watched", "missing values",
                    "You also have the columns today, so you can count their missing values."),
        ),
        hints=(
            "Today you have the columns, the scores and the flags.",
            "For each item, ask whether its formula uses the truth.",
            "Three of the six do not use it.",
        ),
    ),
    quiz(
        "quiz_backtest_leak", right="b",
        a=("There are none, since the two figures agree",
           "A leaked column is in the later rows too, so it helps in both tests.",
           "a backtest thought to find leaks"),
        b=("Little: both tests would have the same leak",
           "Changing the rows does not remove a column. Ask when each value becomes known."),
        c=("There is one, since no honest model gets 0.96",
           "Some problems are easy. A high figure is a reason to check, and not proof.",
           "a strong column taken for a leak"),
        d=("There is a small one, which is worth about 0.01",
           "That gap may be drift or luck. To measure a leak, take the column out.",
           "drift taken for a leak"),
    ),
    quiz(
        "quiz_copied_rows", right="a",
        a=("Split first, and copy only training rows",
           "Almost every positive test row has a copy in training. Split first, and the test rows "
           "are new again."),
        b=("Use more folds, to make the figure more exact",
           "Every fold has the same leak, so you would measure the wrong thing more exactly.",
           "bias taken for noise"),
        c=("Add `stratify=y` to the split that it has",
           "That keeps the prevalence equal. The copies still land on both sides.",
           "stratifying taken for grouping"),
        d=("Nothing: the test rows were kept apart",
           "The rows were kept apart, but their copies were not.", "one customer on both sides"),
    ),
    quiz(
        "quiz_old_threshold", right="d",
        a=("Nothing, since the AUC has not changed",
           "AUC measures only the order. The scores are now too low for the prices.",
           "AUC taken for calibration"),
        b=("Raise the threshold, as there are more positives",
           "Each score now stands for a higher chance than before, so more cases are worth a flag.",
           "threshold direction reversed"),
        c=("Look for a bug, since the mean score must move too",
           "Scores depend only on the columns. The labels can change while the columns do not.",
           "steady scores taken as safety"),
        d=("Choose the threshold again, on the fresh labels",
           "The ranking is as good as before, but the calibration is not. At the same prices, the "
           "best threshold is now probably lower."),
    ),
)  # fmt: skip
