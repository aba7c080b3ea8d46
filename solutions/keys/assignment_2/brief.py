"""The words that a student is given."""

from dataclasses import dataclass

from ..shared import not_all_drawn
from .facts import KINDS, PROMISES, Facts


@dataclass(frozen=True)
class Setting:
    opening: str
    finds: str
    impostors: str
    effort: str  # how the truth set was made


SETTINGS = (
    Setting(
        "You run a survey of the bats in an old railway tunnel. A detector saves a short "
        "recording whenever it hears a high, sharp sound.",
        "bat calls", "insects and dripping water", "listened to every minute of the sound",
    ),
    Setting(
        "You run a survey of meteors, with cameras on many roofs. A detector saves a short video "
        "whenever a line of light crosses the picture.",
        "meteors", "aircraft and insects", "watched every minute from every camera",
    ),
    Setting(
        "You run a survey of old objects on the sea floor, using sonar. A detector saves a "
        "picture whenever it sees an unusual shadow.",
        "sunken objects", "rocks and ridges of sand", "dived and searched the whole test area",
    ),
    Setting(
        "You run a survey of whales, with a microphone under a busy shipping route. A detector "
        "saves a short recording whenever it hears a low, sliding note.",
        "whale calls", "propellers and chains", "listened to every minute of the sound",
    ),
)  # fmt: skip
if len(SETTINGS) != len(KINDS):
    raise not_all_drawn("settings", len(KINDS))

_PROMISED = "two in every three", "seven in every ten", "three in every four", "four in every five"
if len(_PROMISED) != len(PROMISES):
    raise not_all_drawn("promises", len(PROMISES))

# How the director asks for each average, and what it does.
AVERAGES = {
    "macro": (
        "Let each kind count equally, however rarely we see it.",
        "lets each kind count equally",
    ),
    "weighted": (
        "Score each kind by itself, then let it count in proportion to how common it really is.",
        "weights each kind's own F1 by how common it is",
    ),
    "micro": (
        "Do not score the kinds one by one. Put all the decisions together, and score them once.",
        "puts all the decisions together, and so equals accuracy here",
    ),
}


def promise(f: Facts) -> str:
    return _PROMISED[PROMISES.index(f.promise)]


def rival(f: Facts) -> str:
    if f.is_distance:
        return "how far each candidate is from the nearest example in a library of confirmed finds"
    return "how similar each candidate is to a library of confirmed finds"


def brief(f: Facts) -> tuple[str, ...]:
    place = SETTINGS[f.setting]
    marks = f"real {place.finds} {f.positive}", f"{place.impostors} {f.negative}"
    first, second = marks if f.positive_first else marks[::-1]
    tally = (
        f"They found {f.total} real {place.finds} in all, including some that the detector did "
        "not save."
        if f.total_told
        else f"They also found {f.unseen} real {place.finds} that the detector did not save."
    )
    return (
        f"{place.opening} Each one that it saves is a candidate, and a model gives each candidate "
        f"a score from 0 to 100. Today, those that score {f.today} or more go into the survey as "
        f"{place.finds}.",
        f"For one week, a team {place.effort}. Among the {len(f.real)} candidates, they marked "
        f"the {first} and the {second}. Those marks are your labels. {tally}",
        f"A rival company has run its own model on the same candidates. Its number says "
        f"{rival(f)}.",
        "Your funders will soon decide whether to pay for another year. You promised them that "
        f"the survey would record at least {promise(f)} of all the real {place.finds}.",
        "A second model, the sorter, puts confirmed finds into four kinds. It has been tested on "
        f'{len(f.true_kinds)} finds from past years. "I want one F1 for the front page of our '
        f'report," says the director. "{AVERAGES[f.average][0]} And the funders always ask about '
        f'`{f.watched}`."',
    )
