"""The words that a student is given."""

from dataclasses import dataclass

from ..shared import not_all_drawn
from .facts import SETTING_COUNT, Facts
from .memo import lines


@dataclass(frozen=True)
class Setting:
    opening: str
    things: str
    faulty: str
    fine: str
    expert: str
    elsewhere: str


SETTINGS = (
    Setting(
        "A farm that sells potatoes for planting photographs every box, and a model looks for "
        "disease. One diseased box can destroy a whole field.",
        "boxes", "diseased", "healthy", "inspector", "A farm in a drier region",
    ),
    Setting(
        "A recycling centre X-rays every bundle of waste, and a model looks for hidden batteries. "
        "A battery that reaches the cutting machine starts a fire.",
        "bundles", "dangerous", "harmless", "sorter", "A centre that takes only office waste",
    ),
    Setting(
        "A port scans every wooden pallet, and a model looks for the tunnels of a beetle that has "
        "not yet reached the country's forests.",
        "pallets", "infested", "clean", "inspector", "An airport",
    ),
    Setting(
        "A shipyard scans every joint between two steel plates, and a model looks for holes in "
        "it. After the ship is painted, a faulty joint is very hard to reach.",
        "joints", "faulty", "solid", "inspector", "A shipyard where robots make the joints",
    ),
)  # fmt: skip
if len(SETTINGS) != SETTING_COUNT:
    raise not_all_drawn("settings", SETTING_COUNT)


def brief(f: Facts) -> tuple[str, ...]:
    place = SETTINGS[f.setting]
    things, faulty, fine = place.things, place.faulty, place.fine
    stamps = f"{faulty} ones {f.positive}", f"{fine} ones {f.negative}"
    first, second = stamps if f.positive_first else stamps[::-1]
    roles = (
        f"The {f.validation.name} batch is yours to experiment on.",
        f"The {f.test.name} batch has been kept unseen, for the figures that you will report.",
    )
    return (
        f"{place.opening} The model was trained last year on equal numbers of {faulty} and {fine} "
        f"{things}, and its scores run from 0 to 1. Your job is to approve it for use.",
        f"Since then, two new batches of {things} have been examined by hand, one from the north "
        f"building and one from the south. The team stamped the {first} and the {second}. "
        f"{' '.join(roles if f.validation_first else roles[::-1])}",
        f"The finance team has priced the mistakes. Each {fine} one that is flagged costs "
        f"£{f.false_alarm}, and each {faulty} one that is not flagged costs £{f.miss}.",
        f"{place.elsewhere} wants to borrow the model. It handles {f.weekly:,} {things} a week, "
        f"and only one in {f.one_in} is {faulty}. It would use a threshold that flags {f.caught} "
        f"of every 100 {faulty} {things}, and does not flag {100 - f.alarms} of every 100 {fine} "
        f"ones. Every flag there goes to one of its {place.expert}s, who each work {f.days} days "
        f"a week and can check {f.daily} flags a day.",
        "Last, a colleague has asked you to read a memo about a different model. It says:",
        *lines(f),
    )
