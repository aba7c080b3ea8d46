"""What each rubric tells the instructor is true of that student's case."""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from course_checker.key_loading import key_of
from tests.course.declared import COURSE, case_of
from tests.course.test_assignments import WORKED, reader

IDS = [f"student-{n:03}" for n in range(60)]


def figures(line):
    return [float(one.replace(",", "")) for one in re.findall(r"\d[\d,]*(?:\.\d+)?", line)]


def worked(number, ids):
    """Each rubric, with the answers as worked from the brief, and not by the key."""
    for one in ids:
        data, read = reader(f"assignment_{number}", one)
        answers = WORKED[number - 1](data, read)
        yield case_of(f"assignment_{number}", one).written.rubric, answers, data, read


def test_assignment_1_gives_the_saving_and_a_threshold_that_fits():
    fitted = set()
    for rubric, answers, data, read in worked(1, IDS):
        real, scores = data["labels"] == answers["positive_label"].lower(), data["scores"]
        cut = answers["cheapest_cut"] + 0.5
        lowest = answers["total_bill"](real, scores, cut, *answers["mistake_prices"].values())
        today, no_model = answers["bill_today"], answers["bill_without_model"]
        assert figures(rubric[0]) == [cut, *read(r"(\d+) or more")]
        assert figures(rubric[1]) == [
            cut,
            lowest,
            today - lowest,
            today,
            no_model - lowest,
            no_model,
        ]
        assert lowest < min(today, no_model)
        flags, at, capacity, *full = figures(rubric[2])
        assert (flags, at) == ((scores >= cut).sum(), cut)
        assert ("they fit" in rubric[2]) == (flags <= capacity) == (not full)
        assert all((scores >= t).sum() <= capacity < (scores >= t - 1).sum() for t in full)
        fitted.add(flags <= capacity)
    assert fitted == {True, False}


def test_assignment_2_advises_a_lower_threshold_only_if_the_promise_is_broken():
    kept = set()
    for rubric, answers, data, read in worked(2, IDS):
        labels, scores, [today] = data["labels"], data["scores"], read(r"(\d+) or more")
        false = scores[labels == max(set(labels), key=list(labels).count)]
        cut, (unseen, found, total, _) = answers["promised_cut"], figures(rubric[0])
        assert found / total == answers["overall_recall"]
        assert total - unseen == len(scores) - len(false)
        assert ("is kept" in rubric[0]) == ("Advises keeping" in rubric[1]) == (cut >= today)
        assert {(false >= cut).sum(), (false >= today).sum()} <= set(figures(rubric[1]))
        said = [answers["headline_f1"], *answers["funders_kind"].values()]
        assert figures(rubric[2])[1:] == pytest.approx(said, abs=0.0051)
        kept.add(cut >= today)
    assert kept == {True, False}


def test_a_promise_that_is_met_exactly_is_kept():
    key = key_of(COURSE, "assignment_2")
    facts = key.draw(np.random.RandomState(0))
    real = np.arange(len(facts.real)) < 70
    scores = np.where(np.arange(len(real)) < 56, 90, 10)
    exact = replace(facts, real=real, scores=scores, seen=70, unseen=10, promise=Fraction(7, 10))
    assert "is kept today" in key.case(exact).written.rubric[0]


def test_assignment_3_quotes_the_batch_that_was_kept_unseen():
    for rubric, answers, _, read in worked(3, IDS[:12]):
        c, (locked,) = answers["reported_cells"], read(r"(\w+) batch has been kept")
        assert rubric[0].startswith(f"Reports the {locked} batch")
        said = [answers["honest_cut"] + 0.004, c["tp"], c["tp"] + c["fn"], c["fp"]]
        said += [*answers["reported_interval"].values()]
        assert figures(" ".join(rubric[:2])) == pytest.approx(said, abs=0.0051)
        said = [100 * answers["borrowers_precision"], answers["borrowers_staff"]]
        assert figures(rubric[2]) == pytest.approx(said, abs=0.051)
        assert 1 / read(r"only one in (\d+)")[0] < (c["tp"] + c["fn"]) / sum(c.values())


def test_assignment_4_speaks_of_rates_as_a_larger_district_may_have_more_mistakes():
    for rubric, answers, _, _ in worked(4, IDS[:6]):
        aucs = dict(answers["backtest_aucs"])
        assert figures(rubric[0]) == pytest.approx(
            [aucs["without_leak"], aucs["with_leak"]], abs=0.012
        )
        said = [answers["drift_month"], *dict(answers["before_and_after"]).values()]
        assert figures(rubric[1]) == pytest.approx(said, abs=0.0051)
        said = [100 * rate for rate in dict(answers["district_rates"]).values()]
        assert figures(rubric[2]) == pytest.approx(said, abs=0.51)
        assert "a higher rate of" in rubric[2]
