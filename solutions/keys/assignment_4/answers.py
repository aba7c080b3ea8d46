"""The right answers, and those that follow from a student's own earlier slip."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from statistics import fmean

from course_lib.practice import agrees, spelt_as
from course_lib.practice.assignments import Answers, Followed

from .backtest import aucs, log_odds
from .facts import COUNTERS, MONTHS, RANGES, Facts

Rates = dict[str, float]
MISTAKE_RATES = ("miss rate", "fpr")


@dataclass(frozen=True)
class Method:
    """How a student works out rates. With only the facts given, it is the right way."""

    f: Facts
    above: bool = False  # a score on the threshold is not flagged
    instead: Mapping[str, str] = field(default_factory=dict)  # one rate in place of another

    def _as(self, rate: str) -> tuple[str, int]:
        return self.instead.get(rate, rate), self.f.threshold + self.above

    def year(self) -> Rates:
        return {rate: self.f.table.rate(*self._as(rate)) for rate in RANGES}

    def periods(self, rate: str, month: int) -> Rates:
        before, after = self.f.table.on_and_off(*self._as(rate), self.f.table.month < month)
        return {"before": before, "after": after}

    def districts(self, rate: str, district: str, against: str = "the others") -> Rates:
        t = self.f.table
        there, elsewhere = t.on_and_off(*self._as(rate), t.district == district)
        if against == "everyone":
            elsewhere = t.rate(*self._as(rate))
        elif against == "their mean":
            others = (one for one in self.f.districts if one != district)
            elsewhere = fmean(t.rate(*self._as(rate), t.district == one) for one in others)
        return {"there": there, "elsewhere": elsewhere}

    def extra(self, rate: str, district: str, against: str = "the others") -> float:
        there, elsewhere = self.districts(rate, district, against).values()
        _, among = self.f.table.parts(*self._as(rate), self.f.table.district == district)
        return (there - elsewhere) * among

    def answers(self) -> Answers:
        f = self.f
        return {
            "year_rates": self.year(),
            "before_and_after": self.periods(f.drifts, f.month),
            "district_rates": self.districts(f.gap_in, f.district),
            "extra_mistakes": self.extra(f.gap_in, f.district),
        }


def of_all_homes(f: Facts) -> Method:
    return Method(f, instead={"fpr": "false alarms of all", "miss rate": "misses of all"})


def of_all_flags(f: Facts) -> Method:
    return Method(f, instead={"fpr": "false alarms of flags"})


def precision_for_recall(f: Facts) -> Method:
    return Method(f, instead={"recall": "precision"})


def follow(f: Facts, wrong: Answers) -> Iterator[Followed]:
    leak = spelt_as(COUNTERS, wrong.get("leaking_counter"))
    if leak in COUNTERS:
        theirs = aucs(f.table, (log_odds(f.table), log_odds(f.table, without=leak)))
        yield Followed(["leaking_counter"], {"backtest_aucs": theirs})
    slipped = {
        "> for >=": Method(f, above=True),
        "mistakes over all homes": of_all_homes(f),
        "false alarms over all flags": of_all_flags(f),
        "precision for recall": precision_for_recall(f),
    }
    yield from _from_their_drift(Method(f), wrong, [])
    for method in Method(f), *slipped.values():
        if agrees(wrong.get("year_rates"), method.year()):
            yield Followed(["year_rates"], method.answers())
            yield from _from_their_drift(method, wrong, ["year_rates"])
        yield from _from_their_district(method, wrong)
    for mistake, method in slipped.items():  # which may first show after question 1
        rates = method.districts(f.gap_in, f.district)
        yield Followed([], {"district_rates": rates}, [mistake])
        for way in _from_their_drift(method, wrong, []):
            yield replace(way, repeats=[mistake])
    averaged = {
        "before_and_after": monthly_means(f),
        "district_rates": Method(f).districts(f.gap_in, f.district, against="their mean"),
    }
    yield Followed([], averaged, ["rates averaged"])


def monthly_means(f: Facts) -> Rates:
    monthly, first = f.monthly(f.drifts), f.month - 1
    return {"before": fmean(monthly[:first]), "after": fmean(monthly[first:])}


def _from_their_drift(method: Method, wrong: Answers, slips: list[str]) -> Iterator[Followed]:
    months = {method.f.month: slips}
    if wrong.get("drift_month") in MONTHS[1:]:  # there is nothing before month 1
        months[int(wrong["drift_month"])] = [*slips, "drift_month"]
    said = str(wrong.get("what_drifted")).casefold()
    rates = {rate: ["what_drifted"] for rate in RANGES if rate in said}
    rates[method.f.drifts] = []
    for month, rate in product(months, rates):
        theirs = method.periods(rate, month)
        yield Followed(months[month] + rates[rate], {"before_and_after": theirs})


def _from_their_district(method: Method, wrong: Answers) -> Iterator[Followed]:
    """The extra mistakes could be guessed, so they follow only from rates that the table gives."""
    f = method.f
    district = spelt_as(f.districts, wrong.get("worst_district", f.district))
    if district not in f.districts:
        return
    for rate, against in product(MISTAKE_RATES, ("the others", "everyone", "their mean")):
        rates = method.districts(rate, district, against)
        if agrees(wrong.get("district_rates"), rates):
            extra = method.extra(rate, district, against)
            yield Followed(["district_rates"], {"extra_mistakes": extra})
            if district != f.district and against == "the others":
                if method == Method(f):
                    yield Followed(["worst_district"], {"district_rates": rates})
                elif agrees(wrong.get("year_rates"), method.year()):
                    yield Followed(["year_rates", "worst_district"], {"district_rates": rates})
