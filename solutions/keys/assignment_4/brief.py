"""The words and the data that a student is given."""

from numpy.typing import NDArray

from .facts import Facts


def brief(f: Facts) -> tuple[str, ...]:
    t = f.table
    return (
        "You have just joined an internet company. Some homes have a hidden fault in their cable, "
        "which makes the connection slow. A supplier's model gives each home a `score` from 0 to "
        f"100. A home that scores {f.threshold} or more is flagged, and an engineer visits it. "
        "After a false alarm, a customer has waited at home all day for nothing. After a miss, a "
        "customer keeps paying for a slow connection.",
        f"Last year the company studied {len(t.faulty):,} homes, each of them once. The table has "
        "the `month` in which the home was scored, from 1 to 12, and its `district`. A week after "
        "the decision, every home in the study was tested by a slow method that is always right. "
        "`faulty` is `True` if that test found a fault, and those homes are the positives.",
        "The other seven columns are counters, from the equipment in each home. They were copied "
        f"from the company's database at the end of the year. For {len(t.saved_homes)} homes, "
        "chosen at random, someone also saved the counters on the day of the decision.",
        "A colleague has trained a new model on the seven counters. He says that its AUC is "
        "excellent, and that it should replace the supplier's model.",
        "Your manager wants to write three things in her report. \"The new model's AUC is what we "
        "will get when we use it. The totals for the whole of last year still describe what "
        "happens today. And all districts are treated alike, because they have the same "
        'threshold." She asks you to check them first.',
    )


def data(f: Facts) -> dict[str, NDArray]:
    t = f.table
    saved = {f"saved_{name}": values for name, values in {"home": t.saved_homes, **t.saved}.items()}
    known = {"month": t.month, "district": t.district, **t.counters, "score": t.score}
    return {**known, "faulty": t.faulty, **saved}
