"""A label that is no class is known by how it behaves, and an honest model is left alone."""

import warnings

import numpy as np
import pytest

import course_lib as cl

WORDS = np.array([f"queue {i}" for i in range(40)], dtype=object)
LONG_TAIL = 1 / np.arange(1, 41) ** 1.2


def simulated(seed, shares, distance, size):
    """True classes, and the best possible guesses from evidence of this strength."""
    rng, shares = np.random.default_rng(seed), np.divide(shares, np.sum(shares))
    actual = rng.choice(len(shares), size, p=shares)
    evidence = rng.normal(distance * np.eye(len(shares))[actual])
    return actual, (distance * evidence + np.log(shares)).argmax(axis=1)


def said(actual, predicted, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        cl.multiclass(actual, predicted, **options)
    return " ".join(str(warning.message) for warning in caught)


def every(step, label, column):
    column = column.copy()
    column[::step] = label
    return column


@pytest.mark.parametrize("shares", [[1, 1, 1], [60, 35, 5], [90, 10], [70, 20, 9, 1], LONG_TAIL])
@pytest.mark.parametrize("distance", [0.4, 1, 2, 3.5])
def test_an_honest_model_is_seldom_doubted(shares, distance):
    samples = [simulated(seed, shares, distance, n) for seed in range(10) for n in (300, 3000)]
    assert sum(bool(said(*sample)) for sample in samples) <= 1


@pytest.mark.parametrize("shares", [[1, 1, 1], [60, 35, 5], LONG_TAIL])
@pytest.mark.parametrize("distance", [0.4, 2])
@pytest.mark.parametrize("code", [-1, -9, 99, 255])
def test_a_code_for_not_labelled(shares, distance, code):
    actual, predicted = simulated(0, shares, distance, 300)
    assert said(every(30, code, actual), predicted).startswith(f"{code} is in actual for 10 of")


@pytest.mark.parametrize("shares", [[1, 1, 1], [60, 35, 5], LONG_TAIL])
@pytest.mark.parametrize("word", ["to do", "unbekannt", "-"])
def test_any_word_for_not_labelled(shares, word):
    actual, predicted = simulated(0, shares, 2, 600)
    assert said(every(10, word, WORDS[actual]), WORDS[predicted]).startswith(f"{word!r} is in act")


def test_zero_for_not_labelled_among_classes_from_one():
    actual, predicted = simulated(0, [1, 1, 1], 2, 300)
    assert said(every(5, 0, actual + 1), predicted + 1).startswith("0 is in actual for 60 of")


def test_minus_one_can_be_a_class():
    actual, predicted = simulated(0, [1, 1, 1], 2, 300)
    assert not said(actual - 1, predicted - 1)


@pytest.mark.parametrize("shares, size", [([1, 1, 1], 60), ([1] * 10, 60), (LONG_TAIL, 600)])
@pytest.mark.parametrize("distance", [0.4, 3.5])
def test_a_refusal_among_the_predictions(shares, size, distance):
    actual, predicted = simulated(0, shares, distance, size)
    actual, predicted = WORDS[actual], every(60, "Sorry, no idea", WORDS[predicted])
    assert said(actual, predicted).startswith("'Sorry, no idea' is in predicted but never")
    assert not said(actual, predicted, labels=[*WORDS, "Sorry, no idea"])


def test_counts_are_evidence_as_rows_are():
    actual, predicted = ["a", "b", "a", "c"], ["a", "b", "b", "a"]
    assert not said(actual, predicted)
    assert said(actual, predicted, counts=[90, 90, 10, 50]).startswith("'c' is in actual for 50")
