"""Judge a case's answers together, so that one slip is not taken for several."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from course_lib.practice.assignments import Case, Followed
from course_lib.practice.exercise import Exercise, Verdict
from course_lib.practice.observe import restored
from course_lib.practice.shapes import keyed_as


def marked(
    case: Case, observations: Mapping[str, object], follow_through: bool
) -> tuple[Verdict, ...]:
    """An answer that follows rightly from an earlier slip is told so, with or without points."""
    verdicts = {q.name: q.judge(observations.get(q.name)) for q in case.questions}
    wrong = {
        q.name: _value(q, observations[q.name])
        for q in case.questions
        if verdicts[q.name].status == "wrong"
    }
    ways = sorted(case.follow(wrong) if case.follow and wrong else (), key=lambda f: len(f.slips))
    for question in (q for q in case.questions if q.name in wrong):
        name = question.name
        if way := next((w for w in ways if _follows(question, w, observations[name], wrong)), None):
            verdicts[name] = _followed(verdicts[name], way.slips, verdicts, follow_through)
    return tuple(verdicts.values())


def _value(question: Exercise, observation: object) -> object:
    value = observation.get("value") if isinstance(observation, dict) else None
    return keyed_as(question.right, restored(value))


def _follows(
    question: Exercise, way: Followed, observation: object, wrong: Mapping[str, object]
) -> bool:
    charged = way.slips and question.name not in way.slips and set(way.slips) <= set(wrong)
    if not charged or question.name not in way.answers:
        return False
    theirs = replace(question, right=way.answers[question.name], mistakes=())
    return theirs.judge(observation).status == "right"


def _followed(
    verdict: Verdict, slips: Sequence[str], verdicts: Mapping[str, Verdict], earns: bool
) -> Verdict:
    said = f"This follows correctly from your own {' and '.join(f'`{one}`' for one in slips)}"
    if earns:
        message = f"{said}, so it earns its points. The mistake there is charged only once."
        return replace(
            verdict, status="right", message=message, points=verdict.possible, mistake=""
        )
    cause = verdicts[slips[0]]
    if len(slips) == 1 and cause.mistake and cause.mistake == verdict.mistake:
        return replace(verdict, message=f"{verdict.message} {said}.")
    message = f"{said}. Correct the mistake there, and this answer will be right too."
    return replace(verdict, message=message, mistake=cause.mistake, lesson=cause.lesson)
