"""The one place where an observation gives or takes points.

the requirement is met, and all that bears on it was seen      it passes
a fault, observed or derived                                   it is lost
something is absent from a run that was seen whole             it is lost
anything that rests on reading, or on what was not seen        a person decides, with a suggestion
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from grader.checks.model import Finding, Item, Outcome, Scope, Status
from grader.document.model import Place
from grader.language import Message, say


@dataclass(frozen=True)
class Sight:
    """How much of one submission was seen, and which of its code is not the student's."""

    unseen: Mapping[Scope, Message] = field(default_factory=dict)  # why finding nothing there proves nothing
    given: tuple[Place, ...] = ()  # the cells that the handout gave


@dataclass(frozen=True)
class Decision:
    status: Status
    points: float | None
    suggested_points: float | None
    items: tuple[Item, ...]
    findings: tuple[Finding, ...]


def decide(
    outcome: Outcome, sight: Sight, worth: float, *, partial: bool, charged: set[str], confirm: bool = False
) -> Decision:
    """Turn a rule's outcome into points, or into a question with suggested points.

    `charged` holds the mistakes that earlier checks have charged for. This check's are added to it.
    With `confirm`, the requirement itself rests on reading.
    """
    observed = (replace(item, basis="read") if confirm else item for item in outcome.items)
    items = tuple(_proved(_excused(item, sight, charged), sight) for item in observed)
    charged.update(item.cause for item in items if item.cause and item.met is False)
    findings = _findings(items, outcome.findings)
    answers = [item.met for item in items]
    if False in answers and not partial:
        return Decision("failed", 0, None, items, findings)
    if None in answers or not answers:
        likely = [item.likely if item.met is None else item.met for item in items]
        suggested = None if None in likely or not likely else _share(likely, worth, partial)
        return Decision("review", None, suggested, items, findings)
    status: Status = "passed" if all(answers) else "partial" if any(answers) else "failed"
    return Decision(status, _share(answers, worth, partial), None, items, findings)


def _excused(item: Item, sight: Sight, charged: set[str]) -> Item:
    """A mistake costs its points once, and one that the handout made costs none."""
    if item.met is not False:
        return item
    if item.cause in charged:
        return replace(item, met=True, kind="", absent=None, why=say("checks.counted_once"))
    if (item.cause or not item.absent) and _is_given(item.place, sight):
        return replace(item, met=True, kind="", absent=None, why=say("checks.in_the_handout"))
    return item


def _is_given(place: Place | None, sight: Sight) -> bool:
    return place is not None and any((place.file, place.cell) == (c.file, c.cell) for c in sight.given)


def _proved(item: Item, sight: Sight) -> Item:
    """Turn an item that is no proof into a question. Reading may confirm, but never accuses."""
    if item.met is not None and item.absent and (reason := sight.unseen.get(item.absent)):
        return replace(item, met=None, likely=item.met, kind="", why=reason)
    if item.met is False and item.basis == "read":
        return replace(item, met=None, likely=False)
    return item


def _share(answers: list[bool | None], worth: float, partial: bool) -> float:
    earned = answers.count(True) / len(answers)
    return round(worth * (earned if partial else earned == 1), 2)


def _findings(items: tuple[Item, ...], further: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """One finding for each mistake, even if a slip in a helper shows in every model's value."""
    found: dict[str, Finding] = {}
    for item in sorted(items, key=lambda item: item.met is not False):
        if item.kind and item.why and not item.met:
            finding = item.finding(certain=item.met is False)
            found.setdefault(item.cause or repr((item.why, item.place)), finding)
    answers = {item.met for item in items}
    are_proved = False in answers or None not in answers
    return (*found.values(), *(replace(each, certain=each.certain and are_proved) for each in further))
