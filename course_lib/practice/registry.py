"""Every practice notebook, and its exercises in order."""

from difflib import get_close_matches
from importlib import import_module

from course_lib.practice.exercise import Exercise

# By number: each lesson's file name without .ipynb, and its title.
LESSONS = {
    1: ("01_ten_scores", "Ten scores"),
    2: ("02_ticket_inbox", "The ticket inbox"),
    3: ("03_fishing_net", "The fishing net"),
    4: ("04_f1_and_fbeta", "F1 and F-beta"),
    5: ("05_price_the_mistakes", "Price the mistakes"),
    6: ("06_roc_and_pr_curves", "ROC and PR curves"),
    7: ("07_four_queues", "Four queues"),
    8: ("08_variant_filter", "The variant filter"),
    9: ("09_base_rates", "Base rates, FPR and FDR"),
    10: ("10_choose_honestly", "Choose honestly"),
    11: ("11_scores_are_not_probabilities", "Scores are not probabilities"),
    12: ("12_evaluation_record", "The evaluation record"),
}

# Each notebook's declarations are in lessons/, in a module named like it without the number.
NOTEBOOKS: dict[str, tuple[Exercise, ...]] = {
    stem: import_module(f"course_lib.practice.lessons.{stem[3:]}").EXERCISES
    for stem in ["00_diagnostic", *(stem for stem, _ in LESSONS.values())]
}
EXERCISES = {exercise.name: exercise for group in NOTEBOOKS.values() for exercise in group}


def find(name: str) -> Exercise:
    """The exercise whose answer has this name."""
    if not isinstance(name, str):
        raise ValueError('Give the name of the answer in quotation marks, as in check("my_f1").')
    if name not in EXERCISES:
        guess = "".join(f" Did you mean {g!r}?" for g in get_close_matches(name, EXERCISES, n=1))
        raise ValueError(f"No exercise is called {name!r}.{guess}")
    return EXERCISES[name]
