"""Marking items: those of the rubric, those made while marking, and the points that they give."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from grader.checks.model import CheckResult, MarkingItem


@dataclass(frozen=True)
class ItemEdit:
    """An item as a person made or changed it. The latest edit of an item counts."""

    assignment: str
    check: str
    item: MarkingItem
    max_points: float  # what the check was worth then
    rubrics: MarkingItem | None = None  # the rubric's item then; a later change of the rubric undoes the edit
    is_retired: bool = False  # no longer on offer; whoever has it keeps it
    at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="microseconds"))
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def again(self) -> "ItemEdit":
        """The same edit, made now."""
        return ItemEdit(
            self.assignment, self.check, self.item, self.max_points, self.rubrics, self.is_retired
        )

    def validate(self) -> None:
        if not 0 <= self.item.points <= self.max_points:
            raise ValueError(f"{self.item.points} of {self.max_points} points")


def latest_items(check: CheckResult, edits: Sequence[ItemEdit]) -> dict[str, ItemEdit]:
    """By id and in the order of their keys, all items of an automatic result's check, retired ones too."""
    rubrics = {item.id: item for item in check.marking_items}
    latest = {
        name: ItemEdit("", check.id, item, check.max_points, item, at="", id="")
        for name, item in rubrics.items()
    }
    for edit in sorted(edits, key=lambda edit: (edit.at, edit.id)):
        if edit.check == check.id and _is_as_then(rubrics.get(edit.item.id), edit.rubrics):
            item = rescaled(edit.item, edit.max_points, check.max_points)
            is_retired = edit.is_retired or (edit.rubrics is not None and item.id not in rubrics)
            latest[item.id] = replace(edit, item=item, max_points=check.max_points, is_retired=is_retired)
    return latest


def _is_as_then(now: MarkingItem | None, then: MarkingItem | None) -> bool:
    return now is None or then is None or (now.text, now.points) == (then.text, then.points)


def item_now(item: MarkingItem, latest: dict[str, ItemEdit]) -> MarkingItem:
    """A rubric's item that was reworded has its old position and points. One that is gone stays as it was."""
    if item.id in latest:
        return latest[item.id].item
    now = (each.item for each in latest.values() if item.position)
    return next((each for each in now if replace(each, id=item.id, text=item.text) == item), item)


def rescaled(item: MarkingItem, old_worth: float, worth: float) -> MarkingItem:
    if old_worth in (worth, 0):
        return item
    return replace(item, points=round(item.points / old_worth * worth, 2))


def points_of_items(items: Sequence[MarkingItem], worth: float) -> float:
    """The level's points, or with no level all of them, less the deductions."""
    level = next((item.points for item in items if item.kind == "level"), worth)
    return round(
        max(min(level, worth) - sum(item.points for item in items if item.kind == "deduction"), 0), 4
    )
