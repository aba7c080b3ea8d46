"""Verdicts, counts, clusters, groups, a second model and the rest: alone, and in pairs."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import course_lib as cl
from course_lib.uncertainty.samples import Cases, Verdicts
from course_record.decision import sentences
from course_record.uncertainty import groups

RNG = np.random.default_rng(0)
REAL = RNG.random(300) < 0.3
FIRST, SECOND = RNG.normal(2 * REAL).round(1), RNG.normal(REAL).round(1) * 10
PRICES = {"false_alarm": 1, "miss": 4}


def cells(c):
    return [c.tn, c.fp, c.fn, c.tp]


def matrix(real, flagged, counts=None):
    found = metrics.confusion_matrix(real, flagged, labels=[False, True], sample_weight=counts)
    return found.ravel().tolist()


ROW = st.tuples(st.sampled_from("abc"), st.integers(0, 6), st.integers(0, 6), st.integers(1, 9))


@settings(max_examples=25, deadline=None)
@given(st.lists(ROW, max_size=20), st.booleans(), st.integers(0, 6))
def test_everything_at_once_agrees_with_scikit_learn(rows, lower, cut):
    table = pd.DataFrame([("a", 1, 2, 3), ("b", 2, 1, 1), *rows], columns=["y", "s", "t", "n"])
    real, sign, site = table.y == "a", -1 if lower else 1, table.index % 2
    record = cl.record(
        *(table.y, table.s.astype("uint8"), "a"),
        **{"threshold": cut, "versus": table.t, "versus_threshold": 3, "counts": table.n},
        **{"by": site, "against_rest": True, "lower_is_positive": lower},
    )
    assert (record.threshold, record.names) == (cut, ("s", "t"))
    assert record.rest == sorted(set(table.y) - {"a"})
    for ours, scores, line in [(record, table.s, cut), (record.versus, table.t, 3)]:
        flagged = sign * scores >= sign * line
        assert cells(getattr(ours, "confusion", ours)) == matrix(real, flagged, table.n)
        if ours is record or "roc_auc" in ours.difference:
            theirs = [
                area(real, sign * scores, sample_weight=table.n)
                for area in (metrics.roc_auc_score, metrics.average_precision_score)
            ]
            assert [ours.roc_auc, ours.average_precision] == pytest.approx(theirs)
    for name, group in record.groups.items():
        own = table[site == int(name)]
        assert cells(group) == matrix(own.y == "a", sign * own.s >= sign * cut, own.n)


def test_counts_are_the_same_as_repeated_rows():
    n = np.arange(300) % 4
    plan = PRICES | {"score_means": "probability"}
    short = cl.record(REAL, FIRST, counts=n, versus=SECOND, **plan)
    long = cl.record(REAL.repeat(n), FIRST.repeat(n), versus=SECOND.repeat(n), **plan)
    assert str(short).replace("  Counts: the cases stand in 300 rows\n", "") == str(long)
    assert short.scores.mean == pytest.approx(long.scores.mean)


def test_verdicts_have_no_curves_and_no_complaint_about_that():
    record = cl.record(REAL, predicted=FIRST > 1)
    saved = json.loads(record.to_json())
    assert [saved[key] for key in ("roc_auc", "threshold", "curve")] == [None] * 3
    assert saved["kappa"] == pytest.approx(metrics.cohen_kappa_score(REAL, FIRST > 1))
    assert not {"hard_predictions", "score_means_not_stated"} & {f.code for f in record.audit}
    with pytest.raises(ValueError, match="look like scores"):
        cl.record(REAL, predicted=FIRST)
    said = ["a", "no verdict", "b"]
    listed = cl.record(list("abc"), None, "a", predicted=said, against_rest=True).rest
    assert listed == ["b", "c", "no verdict"]
    gaps = cl.record(list("aab"), None, "a", predicted=["a", None, "b"], allow_unscored=True)
    assert cells(gaps.confusion) == [1, 0, 1, 1]


@pytest.mark.parametrize("aim", [PRICES, {"beta": 2}])
def test_the_prevalence_in_service_undoes_sampled_down_negatives(aim):
    n = np.where(REAL, 1, 16)
    whole = cl.record(REAL, FIRST, counts=n, **aim)
    sample = cl.record(REAL, FIRST, prevalence=whole.confusion.prevalence, **aim)
    assert sample.threshold == whole.threshold != cl.record(REAL, FIRST, **aim).threshold
    service = json.loads(sample.to_json())["at_prevalence"]
    assert service["precision"] == pytest.approx(whole.confusion.precision)
    if whole.cost:
        assert service["cost_per_1000"] == pytest.approx(1000 * whole.cost / n.sum())


def test_the_threshold_that_keeps_a_recall():
    record = cl.record(REAL, FIRST, min_recall=0.9, **PRICES)
    _, recall, thresholds = metrics.roc_curve(REAL, FIRST, drop_intermediate=False)
    assert (record.threshold, record.chosen_by) == (thresholds[recall >= 0.9][0], "recall")
    short = cl.record(REAL, FIRST, min_recall=0.9, validation=([0, 1], [0, 2]))
    assert "recall_not_kept" in {f.code for f in short.audit} - {f.code for f in record.audit}


def test_copies_in_a_cluster_add_no_certainty():
    def widths(copies, **more):
        record = cl.record(REAL.repeat(copies), FIRST.repeat(copies), threshold=1, **PRICES, **more)
        found = {name: ends.high - ends.low for name, ends in record.intervals.items()}
        return found | {name: found[name] / copies for name in ("cost", "saving")}

    assert widths(5, cluster=np.arange(300).repeat(5)) == pytest.approx(widths(1), rel=0.1)


def test_two_models_on_different_scales():
    real, a, b = [1] * 50 + [0] * 50, [0.09] * 45 + [0.01] * 55, [0.9] * 30 + [0.1] * 70
    record = cl.record(real, b, threshold=0.5, versus=a, versus_threshold=0.05, **PRICES)
    assert record.versus.difference["recall"].value == pytest.approx(-0.3)
    lead = sentences(record)[0]
    assert "the second model (flagging each case that scores 0.05 or more) is the cheaper" in lead
    assert "unlikely to be luck" in lead
    close = cl.record(real, b, threshold=0.5, versus=[0.9, *b[:-1]], versus_threshold=0.5, **PRICES)
    assert "could be luck" in sentences(close)[0]


@pytest.mark.parametrize(
    "many, size, recall, copies",
    [(2, 100, 0.7, 1), (20, 60, 0.7, 1), (60, 6, 0.98, 1), (8, 20, 0.7, 5)],
)
def test_equal_groups_seldom_differ(many, size, recall, copies):
    rng, rows, runs = np.random.default_rng(1), many * size, 60
    cluster, by = np.arange(rows).repeat(copies), np.arange(many).repeat(size * copies)

    def differ():
        real = rng.random(rows) < 0.4
        flagged = rng.random(rows) < np.where(real, recall, 0.1)
        cases = Cases(real[cluster], None, cluster if copies > 1 else None)
        return any(g.differs_in for g in groups(Verdicts(cases, flagged[cluster]), by).values())

    assert sum(differ() for _ in range(runs)) <= 0.05 * runs


def test_a_group_that_the_model_fails_is_named():
    by = np.arange(3000) % 10
    real = np.arange(3000) < 1000
    record = cl.record(real, predicted=real & ((by != 7) | (np.arange(3000) < 700)), by=by)
    assert "Recall is lower in '7'." in {f.code: f.detail for f in record.audit}["groups_differ"]
    with pytest.raises(ValueError, match="3,000 groups.*--cluster"):
        cl.record(real, predicted=real, by=np.arange(3000))


OPTIONS = {
    "predicted": {"predicted": FIRST > 1, "scores": None},
    "threshold": {"threshold": 1},
    "validation": {"validation": (REAL[:9], FIRST[:9] + 0.01, SECOND[:9])},
    "prevalence": {"prevalence": 0.05},
    "counts": {"counts": np.arange(300) % 3},
    "cluster": {"cluster": np.arange(300) // 4},
    "by": {"by": np.arange(300) % 3},
    "versus": {"versus": SECOND > 5},
    "versus_threshold": {"versus": SECOND, "versus_threshold": 5},
    "min_recall": {"min_recall": 0.8},
    "lower_is_positive": {"lower_is_positive": True},
    "against_rest": {"against_rest": True, "positive": True},
}
REFUSED = [
    *({"predicted", x} for x in ("threshold", "validation", "min_recall", "lower_is_positive")),
    *({"threshold", x} for x in ("validation", "versus", "min_recall")),
]


@pytest.mark.parametrize("one, other", list(combinations(OPTIONS, 2)))
def test_two_options_combine_or_are_refused_by_name(tmp_path, one, other):
    plan = {"scores": FIRST} | PRICES | OPTIONS[one] | OPTIONS[other]
    if {one, other} in REFUSED:
        with pytest.raises(ValueError) as caught:
            cl.record(REAL, **plan)
        assert all(f"--{name.replace('_', '-')}" in str(caught.value) for name in (one, other))
        return
    record = cl.record(REAL, **plan)
    record.save(tmp_path / "record.json")
    loaded = cl.load_record(tmp_path / "record.json")
    assert repr(vars(loaded)) == repr(vars(record))
    assert loaded.to_markdown() == record.to_markdown()
    assert json.loads(record.to_json())["format_version"] == 2
