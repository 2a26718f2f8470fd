"""The `manual` check, which is a question to a person."""

from typing import Annotated, Any

from pydantic import Field, TypeAdapter, WrapValidator

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import unsure
from grader.course.spec import Amount, OneOrMore, Spec, Wording
from grader.language import say


class RubricItem(Spec):
    text: Wording
    """What the student reads."""
    points: Annotated[Amount, Field(ge=0)]
    """What a level gives, or a deduction takes off."""
    id: str | None = None
    """Needed only to change both the text and the points of an item that students already have."""


class Criterion(Spec):
    text: Wording
    """What to look for."""
    levels: OneOrMore[RubricItem] = ()
    """A student gets one of them."""
    deductions: OneOrMore[RubricItem] = ()
    """Any number of them come off the level, or off the full points."""


def criterion_of(spec: Wording | Criterion) -> Criterion:
    """A plain text is a criterion with no marking items."""
    return spec if isinstance(spec, Criterion) else Criterion(text=spec)


def _read(value: Any, _: object) -> Any:
    """Choose the form by its keys, so that a mistake in the rubric is reported for that form alone."""
    has_items = isinstance(value, dict) and value.keys() & Criterion.model_fields.keys()
    return Criterion.model_validate(value) if has_items else TypeAdapter(Wording).validate_python(value)


def _ask(spec: Wording | Criterion, case: Case) -> Outcome:
    return unsure(say("checks.title_manual"), say("checks.manual"))


MANUAL = CheckType(
    "manual", Annotated[Wording | Criterion, WrapValidator(_read)], "report", _ask,
    "A person decides. Give a text that says what to look for, or `text` with `levels` and `deductions`.",
)  # fmt: skip
