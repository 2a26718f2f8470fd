"""The `generated` check: a library's generator made the data, with these arguments and any seed."""

from pydantic import Field

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.each_model import fault_at, for_each_model
from grader.checks.model import Outcome
from grader.checks.observing import best_of, met, unsure
from grader.course.spec import Amount, Spec
from grader.course.specs import same_setting
from grader.facts.events import ValuesEvent
from grader.facts.lineage.sites import site_of
from grader.facts.models import Model
from grader.facts.record import Record
from grader.language import Message, say


class Generated(Spec):
    by: str
    """The generator of scikit-learn, such as `make_blobs`. Data made in another way goes to a person."""
    arguments: dict[str, Amount] = Field(default_factory=dict)
    """The numbers that it must be given, such as `{centers: 3}`."""


def check_generated(spec: Generated, case: Case) -> Outcome:
    label = say("generated.label", name=spec.by)

    def judge(model: Model) -> Outcome:
        calls = generators_behind(model, case.evidence.record)
        if not calls:
            return unsure(label, say("generated.not_seen", name=spec.by), case.place_of(model), likely=True)
        return best_of(_as_asked(call, spec, label, case) for call in calls)

    return for_each_model(label, case, judge)


def generators_behind(model: Model, record: Record) -> list[ValuesEvent]:
    """The generators' calls whose points a model was fitted on."""
    data = model.trace and model.trace.source.table
    calls = (e for e in record.of(ValuesEvent) if e.scope == "data" and e.function.startswith("make_"))
    return [call for call in calls if data and record.seen(call.arrays.get("x")) is data]


def _as_asked(call: ValuesEvent, spec: Generated, label: Message, case: Case) -> Outcome:
    place = case.evidence.code.place(call.cell)
    if call.function != spec.by:
        why = say("generated.other", found=call.function, wanted=spec.by)
        return fault_at(site_of(call), case, label, "wrong_data", why)
    for name, wanted in spec.arguments.items():
        found = call.scalars.get(name)
        if found is None:
            return unsure(
                label, say("generated.argument_unknown", name=name, wanted=wanted), place, likely=True
            )
        if not same_setting(found, wanted):
            why = say("generated.other_argument", name=name, found=found, wanted=wanted)
            return fault_at(site_of(call), case, label, "wrong_data", why)
    return met(label, place=place)


GENERATED = CheckType(
    "generated", Generated, "data", check_generated, "A library made the data in this way, with any seed."
)
