"""A short way to declare a question with lettered options."""

from collections.abc import Sequence
from string import ascii_lowercase

from course_checker.course import LessonName
from course_checker.exercise import Mistake
from course_checker.kinds import Choice
from course_checker.shapes import is_list_of


def quiz(
    name: str,
    right: str = "",
    *,
    lesson: LessonName = "",
    hints: Sequence[str] = (),
    points: int = 1,
    sealed: bool = False,
    **options: str | Sequence[str],
) -> Choice:
    """A question with lettered options, from which `build` writes the list in the notebook.

    An option is its words, then if you like its explanation, then the name of its mistake.

    >>> miss = quiz(
    ...     "quiz_miss",
    ...     right="b",
    ...     a=("A false positive", "That is a false alarm.", "FP and FN swapped"),
    ...     b="A false negative",
    ... )
    >>> miss.mark("A").message
    'That is a false alarm.'
    """
    letters = list(ascii_lowercase[: max(len(options), 2)])
    if sorted(options) != letters:
        raise ValueError(
            f'in {name!r}, give two or more options as `a="...", b="..."`, with no letter left '
            f"out. It has {', '.join(options) or 'none'}."
        )
    if right not in letters:
        raise ValueError(
            f'in {name!r}, exactly one option is right. Say which, as in `right="b"`. For several '
            "right answers, use Selection."
        )
    wording, mistakes, why = {}, [], ""
    for letter in letters:
        parts = [options[letter]] if isinstance(options[letter], str) else options[letter]
        if not is_list_of(parts, str) or not 1 <= len(parts) <= (2 if letter == right else 3):
            raise ValueError(
                f'in {name!r}, write option {letter} as `"its words"` or `("its words", "its '
                "explanation\")`. Only a wrong option may have a third part: its mistake's name."
            )
        words, explanation, mistake = [*parts, "", ""][:3]
        wording[letter] = " ".join(words.split())
        if letter == right:
            why = explanation
        else:
            mistakes.append(Mistake(mistake, letter, explanation))
    if len(set(wording.values())) < len(wording):
        raise ValueError(f"in {name!r}, two options have the same words. Change one of them.")
    return Choice(
        name=name,
        right=right,
        lesson=lesson,
        why=why,
        mistakes=tuple(mistakes),
        hints=hints,
        points=points,
        sealed=sealed,
        wording=wording,
    )
