"""Exercises whose answer is a function. Mistakes are recognised by how the function behaves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from inspect import signature
from types import SimpleNamespace
from typing import Any

import numpy as np

from course_checker.agreement import agrees, is_number, is_share
from course_checker.exercise import Exercise, Mistake, Verdict, cannot_tell
from course_checker.json_values import as_observed, from_json_value, to_json_value
from course_checker.observe import Probe, Raised, as_arguments
from course_checker.shapes import keyed_as, misfit, out_of_range, shape_of
from course_checker.slips import TOO_FEW_DIGITS, slips
from course_checker.wording import filled, quoted, written

DRAWN_CALLS = 20


@dataclass(frozen=True)
class Trial:
    """One call of the learner's function."""

    arguments: dict[str, Any]
    right: Any
    got: Any
    error: Raised | None
    printed: str

    def gave(self, value: Any) -> bool:
        rounded = round(value, 3) if isinstance(value, float) else value
        return not self.error and (agrees(self.got, value) or self.got == rounded)

    def matches(self, result: Any) -> bool:
        """Whether it went as a mistake's function did. That gives None where a learner's stops."""
        if self.error and result is None:
            return True
        return self.gave(result) or (self.met_zero and result != result)

    @property
    def passed(self) -> bool:
        return self.gave(self.right)

    @property
    def met_zero(self) -> bool:
        """Python raises at 0/0, where numpy gives nan."""
        return self.error["type"] == "ZeroDivisionError" if self.error else self.got != self.got

    @property
    def undefined(self) -> bool:
        return isinstance(self.right, float) and math.isnan(self.right)


@dataclass(frozen=True, kw_only=True)
class Function(Exercise):
    """`right` and each mistake's `answer` are functions, and are tried on all the `inputs`.

    Messages can quote {got}, {right} and each of `right`'s parameters by name. A mistake with
    many possible results has a `when`, which gets those as attributes and must hold on every call.

    >>> recall = Function(name="f", right=lambda tp, fn: tp / (tp + fn), inputs=[(3, 1), (1, 1)])
    >>> print(recall.mark(lambda tp, fn: tp / fn).detail)
    f(tp=1, fn=1)
      yours: 1
      right: 0.5
    """

    inputs: Sequence[Sequence[Any]] = ()  # each call's arguments; lists arrive as arrays
    extra_inputs: Sequence[Sequence[Any]] = ()  # where stored keys list some of their `inputs`
    # Given a numpy RandomState, it returns the arguments of one more call. No handout holds these.
    draw_input: "Callable[[np.random.RandomState], Sequence[Any]] | None" = None
    seed: bytes = field(default=b"", repr=False)  # of those draws: an assignment's case sets it
    by_hand: bool = True  # a call to one of `by_hand.LIBRARIES` does not pass

    def _check_declaration(self) -> None:
        self._need_answers(callable, "a function, such as `lambda tp, fn: tp / (tp + fn)`.")
        names = self.parameters
        self._need(
            isinstance(self.inputs, list | tuple)
            and self.inputs
            and all(
                isinstance(one, list | tuple) and len(one) == len(names) for one in self.inputs
            ),
            "`inputs` needs to list the calls to try, each with a value for every argument: "
            f"`inputs=[[{', '.join(names)}], ...]`.",
        )
        self._need(
            self.draw_input is None or callable(self.draw_input),
            "`draw_input` needs to be a function that takes `dice`, and returns the arguments of "
            "one call.",
        )

    @property
    def parameters(self) -> list[str]:
        return list(signature(self.right).parameters)

    @property
    def probe(self) -> Probe:
        calls = [to_json_value(call) for call in self.calls]
        return {"name": self.name, "calls": calls, "by_hand": self.by_hand}

    @cached_property
    def calls(self) -> list[list[Any]]:
        """Smallest first, so that the first failure is the easiest to follow by hand."""

        listed, drawn = map(list, [*self.inputs, *self.extra_inputs]), self._drawn()

        def size(arguments: list[Any]) -> tuple[int, bool, float]:
            is_drawn = any(arguments is one for one in drawn)  # so its numbers are less tidy
            return sum(map(np.size, arguments)), is_drawn, sum(filter(is_number, arguments))

        return sorted([*listed, *drawn], key=size)

    def _drawn(self) -> list[list[Any]]:
        if not self.draw_input:
            return []
        dice = np.random.RandomState(list(sha256(self.seed + self.name.encode()).digest()))
        calls = [self.draw_input(dice) for _ in range(DRAWN_CALLS)]
        names = self.parameters
        self._need(
            all(isinstance(one, list | tuple) and len(one) == len(names) for one in calls),
            f"`draw_input` needs to return a value for every argument: `[{', '.join(names)}]`.",
        )
        return [[as_observed(value) for value in call] for call in calls]

    def _results(self, function: Callable[..., Any]) -> list[Any]:
        with np.errstate(all="ignore"):
            return [as_observed(function(*as_arguments(call))) for call in self.calls]

    def _read(self, observation: Any) -> Any:
        parameters = self.parameters
        heading = f"def {self.name}({', '.join(parameters)}):"
        if "calls" not in observation:
            value = quoted(from_json_value(observation["value"]))
            return self._verdict(
                "malformed", f"`{self.name}` is {value}, but it needs to be a function: `{heading}`"
            )
        trials = [
            Trial(
                dict(zip(parameters, arguments, strict=True)),
                right,
                None if call.get("error") else keyed_as(right, from_json_value(call["value"])),
                call.get("error"),
                str(call["printed"]),
            )
            for arguments, right, call in zip(
                self.calls, self._results(self.right), observation["calls"], strict=True
            )
        ]
        if all(
            t.error["type"] == "NotImplementedError" if t.error else t.got is ... for t in trials
        ):
            return self._verdict(
                "unanswered",
                f"Write the body of `{self.name}`, keeping that name, and run that cell.",
            )
        if observation["borrowed"]:
            return self._verdict(
                "malformed",
                f"Your function hands the work to {observation['borrowed']}. That is the right "
                "habit at work, but here the point is to build it once yourself, with plain "
                "Python or numpy.",
                "a library call for a hand-made metric",
            )
        return self._broken(trials, heading) or trials

    def _broken(self, trials: list[Trial], heading: str) -> Verdict | None:
        """A fault of form: the function never gives back the right kind of thing."""
        first = next((t for t in trials if not t.undefined), trials[0])
        if first.error and all(t.error for t in trials):
            if not first.error["line"] and first.error["type"] == "TypeError":
                return self._verdict("malformed", f"Keep the first line as it was: `{heading}`")
            return self._raised(first, first.error)
        returned = [t for t in trials if not t.error and not t.undefined]
        if returned and all(t.got is None for t in returned):
            cause = "prints its answer, but" if returned[0].printed else "runs, but it"
            return self._verdict(
                "malformed",
                f"Your function {cause} gives back `None`. End it with `return` and the answer.",
                "no return",
            )
        if returned and all(t.got is ... for t in returned):
            return self._verdict(
                "malformed", "Your function still ends with `return ...`. Put its result there."
            )
        faults = [misfit(t.got, shape_of(t.right), "the result") for t in returned]
        if faults and all(faults):
            message = faults[0].replace("`the result`", "The result")
            return self._verdict("malformed", message, detail=self._call(returned[0]))
        return None

    def _impossible(self, answer: list[Trial]) -> str:
        if not all(is_share(t.right) for t in answer):
            return ""
        faults = (out_of_range(t.got, t.right, "One result") for t in answer if is_number(t.got))
        return next(filter(None, faults), "")

    def _compare(self, answer: list[Trial]) -> Verdict:
        trials, failed = answer, [t for t in answer if not t.passed]
        if not failed:
            return self._verdict("right", f"It passed all {len(trials)} trials. {self.why}")
        found = self._recognised(trials) or _slipped(trials, failed)
        doubt = cannot_tell([mistake for mistake, _ in found])
        if found and not doubt:
            mistake, trial = found[0]
            return self._named(mistake, self._facts(trial), detail=self._shown(trial))
        # The formula comes first. What to do with 0/0 can wait until that is right.
        trial = next((t for t in failed if not t.undefined), failed[0])
        if trial.error:
            return self._raised(trial, trial.error)
        opening = f"It passed {len(trials) - len(failed)} of {len(trials)} trials."
        if len(trials) > 1 and len({repr(t.got) for t in trials}) == 1:
            opening = f"Your function returned {_result(trial.got)} in all {len(trials)} trials."
        said = [
            opening,
            doubt,
            "The smallest that failed is below: work it on paper, and follow your code through it.",
            filled(self.otherwise, self._facts(trial)),
        ]
        return self._verdict("wrong", " ".join(filter(None, said)), detail=self._shown(trial))

    def _recognised(self, trials: list[Trial]) -> list[tuple[Mistake, Trial]]:
        """Each mistake that behaves like the learner's function, and a call that shows it."""
        exact, loose = [], []
        for mistake in self.mistakes:
            results = list(zip(trials, self._results(mistake.answer), strict=True))
            if mistake.when:
                if all(self._is_like(mistake.when, *pair) for pair in results):
                    loose.append((mistake, next(t for t in trials if not t.passed)))
                continue
            # A learner may have 0/0 wrong as well, which must not hide the larger mistake.
            pairs = [
                (trial, result)
                for trial, result in results
                if not trial.undefined and (result == result or trial.met_zero)
            ]
            telling = [trial for trial, _ in pairs if not trial.passed]
            if telling and all(trial.matches(result) for trial, result in pairs):
                exact.append((mistake, min(telling, key=lambda trial: trial.met_zero)))
        # A `when` describes a family of functions. One of that family is the better account.
        return exact or loose

    def _is_like(self, when: Callable[[Any], object], trial: Trial, example: Any) -> bool:
        """A `when` is asked only about numbers. To have none fits where its example has none."""
        if is_number(trial.got) and trial.got == trial.got:
            return bool(when(SimpleNamespace(**self._facts(trial))))
        return example is None

    def _raised(self, trial: Trial, error: Raised) -> Verdict:
        where = f" on line {error['line']} of its cell" if error["line"] else ""
        lines = [self._call(trial), f"    {error['source']}" if error["source"] else ""]
        lines.append(f"{error['type']}: {error['text']}")
        advice = next((say for sign, say in _ADVICE.items() if sign in lines[-1]), "")
        message = f"Your function stopped with an error{where}. {advice}"
        return self._verdict("error", message, detail="\n".join(filter(None, lines)))

    def _facts(self, trial: Trial) -> dict[str, Any]:
        return {**trial.arguments, "got": trial.got, "right": trial.right}

    def _call(self, trial: Trial) -> str:
        given = (f"{name}={quoted(value).strip('`')}" for name, value in trial.arguments.items())
        return f"{self.name}({', '.join(given)})"

    def _shown(self, trial: Trial) -> str:
        got, right = _result(trial.got), _result(trial.right)
        if trial.error:
            got = f"{trial.error['type']}, line {trial.error['line']}"
        elif got == right:  # they differ in a digit, or an item, that the short form leaves out
            got, right = repr(trial.got), repr(trial.right)
        lines = [self._call(trial), f"  yours: {got}", f"  right: {right}"]
        if trial.printed:
            lines.append(f"  it printed: {trial.printed.strip()}")
        return "\n".join(lines)


def _slipped(trials: list[Trial], failed: list[Trial]) -> list[tuple[Mistake, Trial]]:
    """Each slip, of those that any function can have, that accounts for its failures."""
    first = failed[0]
    only_below = "Your function is right in every trial but those like the one below."
    if all(is_number(t.right) and isinstance(t.got, str) for t in failed):
        cure = 'Return the number `float("nan")`' if first.undefined else "Return a number"
        message = f"Below, your function returns {quoted(first.got)}, which is text. {cure} there."
        return [(Mistake("text for a number", None, message), first)]
    if all(t.undefined and (not t.error or t.met_zero) for t in failed):
        did = "stops with a ZeroDivisionError" if first.error else f"says {quoted(first.got)}"
        message = (
            f"{only_below} It comes to 0 out of 0, and your function {did}. With nothing to divide "
            'by, the answer is undefined: test for that, and return `float("nan")`.'
        )
        return [(Mistake("0/0 not undefined", None, message), first)]
    if all(t.right == 0 and t.got != t.got for t in failed):
        message = (
            f"{only_below} There you say undefined, but none out of some is simply 0. Only a total "
            "of 0 leaves a share undefined."
        )
        return [(Mistake("undefined too soon", None, message), first)]
    shares = [t for t in trials if is_share(t.right) and 0 < t.right < 1]
    wrong = [t for t in shares if not t.passed]
    if not wrong or not all(is_number(t.got) for t in shares):
        return []

    def accounts_for(name: str) -> bool:
        return all(
            any(slip.name == name for slip in slips(t.got, t.right))
            for t in (failed if name == TOO_FEW_DIGITS else shares)
            if is_number(t.got)
        )

    return [(s, wrong[0]) for s in slips(wrong[0].got, wrong[0].right) if accounts_for(s.name)]


def _result(value: Any) -> str:
    return quoted(value).strip("`") if isinstance(value, str) else written(value)


_ADVICE = {
    "truth value of an array": (
        "`and`, `or`, `not` and `if` take one value at a time. For whole arrays, use `&`, `|` "
        "and `~`, with brackets around each comparison."
    ),
    "not supported for the input types": (
        "`&` and `|` bind more tightly than `>=`, so put brackets around each comparison. "
        "For a power, write `**`, not `^`."
    ),
    "for ^": "For a power, Python writes `**`, not `^`.",
    "object is not callable": "Python needs a `*` to multiply: write `2 * (a + b)`.",
    "name 'nan'": 'Python has no bare `nan`. Write `float("nan")`.',
    "NameError": "Check the spelling, and that the name is an argument or is set before this line.",
    "'numpy.ndarray' object has no attribute": "The inputs arrive as numpy arrays, not as lists.",
    "ZeroDivisionError": "It divided by zero. Work this case on paper, and see what the answer is.",
}
