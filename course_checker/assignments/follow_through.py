"""Judge a case's answers together, so that one slip is not taken for several."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from course_checker.assignments.case import Case, Followed
from course_checker.exercise import Exercise, Verdict
from course_checker.json_values import from_json_value
from course_checker.shapes import keyed_as
from course_checker.wording import listed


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
    ways = sorted(
        case.follow(wrong) if case.follow and wrong else (),
        key=lambda way: (len(way.repeats), len(way.slips)),
    )
    first_made: dict[str, str] = {}  # for each mistake that can be repeated, the question it cost
    for question in (q for q in case.questions if q.name in wrong):
        name = question.name
        fitting = [way for way in ways if _gives(way, question, observations[name], wrong)]
        if way := next((one for one in fitting if set(one.repeats) <= set(first_made)), None):
            repeated = [first_made[mistake] for mistake in way.repeats]
            verdicts[name] = _followed(verdicts, name, way.slips, repeated, follow_through)
        elif fitting:
            first_made = dict.fromkeys(fitting[0].repeats, name) | first_made
    return tuple(verdicts.values())


def _value(question: Exercise, observation: object) -> object:
    value = observation.get("value") if isinstance(observation, dict) else None
    return keyed_as(question.right, from_json_value(value))


def _gives(
    way: Followed, question: Exercise, observation: object, wrong: Mapping[str, object]
) -> bool:
    """Whether the student's answer is the one that this way of working gives."""
    if question.name not in way.answers or not (way.slips or way.repeats):
        return False
    if question.name in way.slips or not set(way.slips) <= set(wrong):
        return False
    theirs = replace(question, right=way.answers[question.name], mistakes=())
    return theirs.judge(observation).status == "right"


def _followed(
    verdicts: Mapping[str, Verdict],
    name: str,
    slips: Sequence[str],
    repeated: Sequence[str],
    earns: bool,
) -> Verdict:
    verdict, cause = verdicts[name], verdicts[[*slips, *repeated][0]]
    clauses = [f"follows correctly from your own {_names(slips)}"] if slips else []
    if repeated:
        clauses.append(f"repeats a mistake that you made in {_names(repeated)}")
    said = f"This {', and '.join(clauses)}"
    if earns:
        # A repeated mistake is still in this answer's own working, so it is still explained.
        own = f"{verdict.message} " if repeated and verdict.mistake else ""
        message = f"{own}{said}, so it earns its points."
        return replace(
            verdict, status="right", message=message, points=verdict.possible, mistake=""
        )
    same_name = len(slips) == 1 and cause.mistake == verdict.mistake
    if verdict.mistake and (repeated or same_name):
        return replace(verdict, message=f"{verdict.message} {said}.")
    cure = (
        "Correct it in each place."
        if repeated
        else "Correct the mistake there, and this answer will be right too."
    )
    return replace(verdict, message=f"{said}. {cure}", mistake=cause.mistake, lesson=cause.lesson)


def _names(questions: Sequence[str]) -> str:
    return listed([f"`{one}`" for one in dict.fromkeys(questions)])
