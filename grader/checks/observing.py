"""The things that a rule can report. What each is worth is for the gate to say."""

from collections.abc import Iterable
from dataclasses import replace

from grader.checks.model import Item, Outcome, Scope
from grader.document.model import Place
from grader.language import Message, say
from grader.reading.mention import Mention
from grader.terms import Basis


def met(label: Message, shown: str = "", place: Place | None = None) -> Outcome:
    """The requirement is met."""
    return Outcome((Item(label, True, shown, place=place),))


def clear(label: Message, place: Place | None = None, *, among: Scope = "models") -> Outcome:
    """No fault was found, which passes only if there was nothing more to see."""
    return Outcome((Item(label, True, place=place, absent=among),))


def fault(
    label: Message, kind: str, why: Message, place: Place | None = None, quote: str = "", *,
    basis: Basis = "observed", cause: str = "",
) -> Outcome:  # fmt: skip
    """A mistake. One whose basis is `read` is only suggested."""
    item = Item(label, False, place=place, why=why, cause=cause, kind=kind, quote=quote, basis=basis)
    return Outcome((item,))


def suspected(label: Message, kind: str, why: Message, mention: Mention) -> Outcome:
    """A mistake that is read off a shown number and its words."""
    return fault(label, kind, why, mention.place, mention.quote, basis="read")


def missing(
    label: Message, kind: str, why: Message, place: Place | None = None, *, among: Scope = "models",
    cause: str = "",
) -> Outcome:  # fmt: skip
    """Something is absent, and nothing unidentified could be it. It costs points only in a complete run."""
    return Outcome((Item(label, False, place=place, why=why, cause=cause, kind=kind, absent=among),))


def unsure(
    label: Message, why: Message, place: Place | None = None, *, likely: bool | None = None
) -> Outcome:
    """A question to a person. `likely` is the suggested answer to "is it met?"."""
    return Outcome((Item(label, None, place=place, why=why, likely=likely),))


def among_many(label: Message, mention: Mention, *, likely: bool) -> Outcome:
    """The right value stands without its name, where it may be by chance."""
    why = say("checks.among_many", place=mention.place.message(), shown=mention.number.text, name=label)
    return unsure(label, why, mention.place, likely=likely)


def suggested(outcome: Outcome) -> Outcome:
    """The same observations, with each fault left for a person to confirm."""
    return replace(outcome, items=tuple(replace(item, basis="read") for item in outcome.items))


def joined(outcomes: Iterable[Outcome]) -> Outcome:
    outcomes = list(outcomes)
    return Outcome(
        tuple(item for outcome in outcomes for item in outcome.items),
        tuple(finding for outcome in outcomes for finding in outcome.findings),
    )


def _soundness(item: Item) -> int:
    """Rank an item, from 0 for a proved fault, through the doubts, to 5 for a met requirement."""
    if item.met is None:
        return {False: 2, None: 3, True: 4}[item.likely]
    return 5 if item.met else int(item.basis == "read")


def _least_soundness(outcome: Outcome) -> int:
    return min(map(_soundness, outcome.items), default=5)


def best_of(outcomes: Iterable[Outcome]) -> Outcome:
    """The soundest outcome, as when one sound version of a model is enough."""
    return max(outcomes, key=_least_soundness)


def worst_of(outcomes: Iterable[Outcome]) -> Outcome:
    """The gravest outcome, so that a fault that several models share counts once."""
    return min(outcomes, key=_least_soundness)
