"""Exercises 13 and 14 store fitted figures. Here each comes from the code that a learner writes."""

from functools import cache

import nbformat
import numpy as np
import pytest
from sklearn import metrics, model_selection

from course_checker.agreement import agrees
from course_tools.authoring.build.exercises import checked
from tests.course.declared import COURSE, EXERCISES

SWAPPED = "truth and prediction swapped"
TUNED = "lump_bill(malignant_test, tuned.predict(X_test))"
# For each exercise: a change to the worked solution, and the mistake that it is. "" is no mistake.
CHANGES = {
    "lump_auc": [
        ("Regression()", "Regression(solver='liblinear')", ""),
        ("predict_proba(X_test)[:, 1]", "decision_function(X_test)", ""),
        ("predict_proba(X_test)[:, 1]", "predict(X_test)", "AUC from predict"),
        ("[:, 1]", "[:, 0]", "the wrong column of predict_proba"),
        ("y_test, model.predict_proba(X_test)[:, 1]", "model.predict(X_test), y_test", SWAPPED),
        ("= roc_auc_score", "= model.score(X_test, y_test)  #", "accuracy for AUC"),
        ("_test", "_train", "training rows for test rows"),
        ("StandardScaler(), ", "", "scaler left out"),
        ("_train", "_test", "fitted on the test rows"),
        ("_train", "", "fitted on the test rows"),
    ],
    "malignant_recall": [
        (", pos_label=0", "", "the wrong positive class"),
        ("recall_score", "metrics.precision_score", "truth and prediction swapped"),
        ("y_test, model.predict(X_test), pos_label=0", "model.predict(X_test), y_test", SWAPPED),
        ("pos_label=0", "average='weighted'", "an average for one class"),
        ("pos_label=0", "average='macro'", "an average for one class"),
        ("_test", "_train", "training rows for test rows"),
    ],
    "search_bill": [
        ("(model,", "(precise,", ""),
        ("scoring=by_bill", "scoring=lump_bill", "a metric for a scorer"),
        ("= -search", "= search", "the scorer's sign kept"),
        (", scoring=by_bill)\nsearch_bill = -", ")\nsearch_bill = ", "accuracy for cost"),
        ("=by_bill)\nsearch_bill = -", "=highest)\nsearch_bill = ", "the highest bill chosen"),
        (", greater_is_better=False", "", "the highest bill chosen"),
        ("(lump_bill,", "(lambda a, b: lump_bill(b, a),", "prices swapped"),
        ("=by_bill)\nsearch_bill = -", "=old_scorer)\nsearch_bill = ", "prices swapped"),
        (", scoring=by_bill", "", "accuracy for cost"),
        ("(X_train, malignant_train)", "(X_test, malignant_test)", "tuning on test"),
        ("(X_train, malignant_train)", "(X, y == 0)", "tuning on test"),
        ("== 0", "== 1", "the wrong positive class"),
        (
            "-search.fit(X_train, malignant_train).best_score_",
            "lump_bill(malignant_test, search.fit(X_train, malignant_train).predict(X_test))",
            "not the bill for one fold",
        ),
    ],
    "tuned_bill": [
        ("(model,", "(precise,", ""),
        ("by_bill", "highest", "the highest bill chosen"),
        (", scoring=by_bill", "", "balanced accuracy for cost"),
        ("tuned.predict(X_test)", "model.predict(X_test) == 0", "the default threshold kept"),
        ("_train", "_test", "tuning on test"),
        ("_test", "_train", "training rows for test rows"),
        ("malignant_", "y_", "the positive class or the prices reversed"),
        (
            "by_bill).fit(X_train, malignant_train)\ntuned_bill = lump_bill",
            "old_scorer).fit(X_train, malignant_train)\ntuned_bill = old_bill",
            "the positive class or the prices reversed",
        ),
        (TUNED, "lump_bill(tuned.predict(X_test), malignant_test)", SWAPPED),
        (TUNED, "by_bill(tuned, X_test, malignant_test)", "the scorer's sign kept"),
        (TUNED, "tuned.best_score_", "the tuner's own score reported"),
        (TUNED, "-tuned.best_score_", "the tuner's own score reported"),
        (TUNED, "tuned.best_threshold_", "the threshold for its bill"),
        (TUNED, "tuned.score(X_test, malignant_test)", "accuracy for cost"),
        ("(model,", "(search.best_estimator_,", "the class weight kept"),
        ("tuned.predict", "search.predict", "the class weight kept"),
        ("(malignant_test,", "(y_test,", "the wrong positive class"),
    ],
    "backtest_auc": [
        ("Regression()", "Regression(C=1e6)", ""),
        ("test = parcels[", "test = last_quarter(parcels.sort_values('week'))  #", ""),
        ('"weight"]', '"weight", "refund"]', "a leaked column kept"),
        (
            "]\ntrain, test = ",
            ", 'refund']\ntrain, test = last_quarter(parcels)  #",
            "a leaked column kept",
        ),
        ("test = parcels[", "test = last_quarter(parcels)  #", "a random split for the future"),
        *[
            (old, f"{new}train_test_split(parcels, random_state={seed})  #", mistake)
            for seed in range(20)
            for old, new, mistake in [
                ("test = parcels[", "test = ", "a random split for the future"),
                ("]\ntrain, test = ", ", 'refund']\ntrain, test = ", "a leaked column kept"),
            ]
        ],
        (
            'test["late"], model.predict_proba(test',
            'train["late"], model.predict_proba(train',
            "training rows for test rows",
        ),
        ("[:, 1]", "[:, 0]", "the wrong column of predict_proba"),
        ("= roc_auc_score", "= model.score(test[columns], test['late'])  #", "accuracy for AUC"),
        ("<= 39", "<= 52", "fitted on the test rows"),
        ("predict_proba(test[columns])[:, 1]", "predict(test[columns])", "AUC from predict"),
    ],
    "new_patient_auc": [
        *[("random_state=0", f"random_state={seed}", "") for seed in range(1, 6)],
        ("cv=folds", "cv=GroupKFold(5)", ""),
        ("cv=folds", "cv=model_selection.StratifiedGroupKFold(5)", ""),
        ("groups=patient, cv=folds", "cv=5", "one customer on both sides"),
        (', scoring="roc_auc"', "", "accuracy for AUC"),
    ],
    "gene_auc": [
        ("SelectKBest(k=20), StandardScaler()", "StandardScaler(), SelectKBest(k=20)", ""),
        ("Regression()", "Regression(tol=1e-10)", ""),
        ("model, genes", "model, best", "a step before the split"),
        ("SelectKBest(k=20), ", "", "the step dropped"),
        (', scoring="roc_auc"', "", "accuracy for AUC"),
        ("k=20", "", "a default setting kept"),
    ],
}
EXTRAS = """
precise = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10))
last_quarter = lambda rows: train_test_split(rows, test_size=0.25, shuffle=False)
highest = metrics.make_scorer(lambda *pair: lump_bill(*pair))
old_bill = lambda y_true, y_pred: lump_bill(y_pred, y_true)
old_scorer = metrics.make_scorer(old_bill, greater_is_better=False)
best = SelectKBest(k=20).fit_transform(genes, responds)
"""


@cache
def worked():
    """Each answer's code, and the variables as they stand after it."""
    found, variables = {}, {"metrics": metrics, "model_selection": model_selection}
    for lesson in (13, 14):
        for cell in nbformat.read(
            COURSE.solutions / f"{COURSE.lesson(lesson).stem}.ipynb", 4
        ).cells:
            if cell.cell_type == "code" and not checked(cell):
                exec(cell.source, variables)
                name = cell.metadata.get("nbgrader", {}).get("grade_id")
                found[name] = cell.source, dict(variables)
    exec(EXTRAS, variables)
    return {name: (source, variables | then) for name, (source, then) in found.items()}


@pytest.mark.filterwarnings("ignore:Scoring failed", "ignore:One or more of the test scores")
@pytest.mark.parametrize("name", CHANGES)
def test_each_change_to_the_solution_gets_its_own_verdict(name):
    exercise, (source, variables) = EXERCISES[name], worked()[name]
    met = []
    for old, new, mistake in CHANGES[name]:
        assert old in source, old
        exec(source.replace(old, new), changed := dict(variables))
        verdict = exercise.mark(changed[name])
        assert (verdict.status, verdict.mistake) == ("wrong" if mistake else "right", mistake), new
        met.append(changed[name])
    for mistake in exercise.mistakes:  # each stored figure is one that some code gives
        assert any(agrees(got, mistake.answer, 0.004) for got in met), mistake.name


def test_the_report_and_the_calendar_are_what_their_counts_give():
    real, flagged = np.repeat([[0, 0, 1, 1], [0, 1, 1, 0]], [820, 180, 60, 20], axis=1)
    report = metrics.classification_report(real, flagged, target_names=["benign", "malignant"])
    cells = nbformat.read(COURSE.solutions / f"{COURSE.lesson(13).stem}.ipynb", 4).cells
    assert any(report in cell.source for cell in cells)
    late, score = np.repeat([[1, 0, 1, 0], [0.05, 0.05, 0.4, 0.4]], [10, 190, 40, 60], axis=1)
    assert metrics.roc_auc_score(late, score) == pytest.approx(EXERCISES["calendar_auc"].right)


def test_the_old_bill_pasted_unchanged_is_told_so():
    def lump_bill(y_true, y_pred):
        _, fp, fn, _ = metrics.confusion_matrix(y_pred, y_true).ravel()
        return fp + 5 * fn

    assert EXERCISES["lump_bill"].mark(lump_bill).mistake == "both bugs left in"


def test_a_bill_that_stops_on_a_quiet_day_is_shown_that_day():
    def half_mended(y_true, y_pred):
        _, fp, fn, _ = metrics.confusion_matrix(y_true, y_pred).ravel()
        return fp + 5 * fn

    verdict = EXERCISES["lump_bill"].mark(half_mended)
    assert verdict.status == "error" and "not enough values" in verdict.detail
