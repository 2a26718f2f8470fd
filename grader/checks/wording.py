"""How models and values are named in messages."""

from collections.abc import Iterable

from grader.checks.model import Finding, Item, Outcome
from grader.course.specs import Bounds, Wanted
from grader.document.model import Place
from grader.language import Message, say
from grader.terms import Family, Metric, Settings

# The settings that tell two models of a family apart.
_TELLING = {
    "knn": ("k",), "kmeans": ("k",), "hierarchical": ("linkage", "k"), "bagging": ("trees",),
    "boosting": ("rate",), "network": ("neurons", "iterations"),
}  # fmt: skip


def model_name(family: Family, settings: Settings) -> Message:
    return _with(
        family, [say(f"terms.{n}_is", value=settings[n]) for n in _TELLING.get(family, ()) if n in settings]
    )


def wanted_name(wanted: Wanted, *, with_bounds: bool = False) -> Message:
    parts = [say(f"terms.{name}_is", value=value) for name, value in wanted.exact]
    parts += [say(f"terms.{name}_is", value=bounds_name(b)) for name, b in wanted.bounds if with_bounds]
    return _with(wanted.family, parts)


def bounds_name(bounds: Bounds) -> Message:
    if bounds.at_least is not None and bounds.at_most is not None:
        return say("terms.between", least=bounds.at_least, most=bounds.at_most)
    if bounds.at_most is None:
        return say("terms.at_least", value=bounds.at_least)
    return say("terms.at_most", value=bounds.at_most)


def _with(family: Family, settings: list[Message]) -> Message:
    name = say(f"terms.{family}")
    return say("terms.with_settings", name=name, settings=settings) if settings else name


def value_name(metric: Metric, rows: str | None) -> Message:
    name = say(f"terms.{metric}")
    return say(f"terms.on_{rows}", name=name) if rows else name


def met(label: Message, shown: str = "", place: Place | None = None) -> Outcome:
    return Outcome((Item(label, True, shown, place=place),))


def unsure(label: Message, why: Message, place: Place | None = None) -> Outcome:
    return Outcome((Item(label, None, place=place, why=why),))


def fault(label: Message, kind: str, why: Message, place: Place | None = None, quote: str = "") -> Outcome:
    return Outcome(
        (Item(label, False, place=place, why=why),), (Finding(kind, why, place or Place(), quote),)
    )


def joined(outcomes: Iterable[Outcome]) -> Outcome:
    outcomes = list(outcomes)
    return Outcome(
        tuple(item for outcome in outcomes for item in outcome.items),
        tuple(finding for outcome in outcomes for finding in outcome.findings),
    )


def _standing(outcome: Outcome) -> int:
    states = {item.met for item in outcome.items}
    return 0 if False in states else 1 if None in states else 2


def best_of(outcomes: Iterable[Outcome]) -> Outcome:
    """Of several versions of one model, the soundest counts."""
    return max(outcomes, key=_standing)


def worst_of(outcomes: Iterable[Outcome]) -> Outcome:
    """A fault that several models share is one fault."""
    return min(outcomes, key=_standing)
