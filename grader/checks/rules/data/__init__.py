"""The `data` check."""

from collections.abc import Iterator
from pathlib import Path

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.each_model import fault_at, for_each_model
from grader.checks.model import Outcome
from grader.checks.observing import best_of, met, unsure, worst_of
from grader.checks.rules.association import check_baskets
from grader.checks.rules.data.difference import Difference
from grader.checks.rules.data.features import of_the_dummies, of_the_features
from grader.checks.rules.data.rows import of_the_rows
from grader.checks.rules.data.simulation import differs_from_simulation
from grader.checks.rules.testing import check_rows_tested
from grader.course.data_specs import Data
from grader.course.datasets import set_name
from grader.course.specs import Rules
from grader.course.statistics_specs import HypothesisTest
from grader.facts.lineage.features import response_name
from grader.facts.lineage.sites import site_of, site_of_data
from grader.facts.lineage.tracing import Source, Trace
from grader.facts.models import Model
from grader.language import Message, say
from grader.terms import Basis


def check_data(spec: Data, case: Case) -> Outcome:
    label = say("checks.data_label", name=list(spec.set))
    if case.rubric.specs(Rules) and not case.rubric.wanted:
        return check_baskets(label, case)
    if (spec.all_rows or spec.distinct) and case.rubric.specs(HypothesisTest) and not case.rubric.wanted:
        return check_rows_tested(spec, label, case)

    def judge(model: Model) -> Outcome:
        return best_of(_uses(name, model, spec, label, case) for name in spec.set)

    return for_each_model(label, case, judge, spares_may_differ=True)


def _uses(name: str, model: Model, spec: Data, label: Message, case: Case) -> Outcome:
    place, rows = case.place_of(model), model.trace
    if name == "any" and spec == Data(set=spec.set, response=spec.response):
        return met(label, place=place)
    if rows is None:
        return unsure(label, say("data.rows_unknown"), place, likely=True)

    is_unread = case.evidence.sources.name_of(rows.source) == name and not rows.source.name
    if is_unread and (lacking := [each for each in spec.columns if each not in rows.source.table.columns]):
        return unsure(label, say("data.no_such_columns", names=lacking), place, likely=True)

    def outcome(found: Difference) -> Outcome:
        if found.likely:
            return unsure(label, found.why, place, likely=True)
        site = found.site or site_of(model)
        basis: Basis = "derived" if found.likely is None else "read"
        return fault_at(site, case, label, found.kind, found.why, basis=basis, cause=found.cause)

    differences = [*_of_the_set(name, model, rows, spec, case), *of_the_features(model, rows, spec, case)]
    return worst_of([met(label, place=place), *map(outcome, differences)])


def _of_the_set(name: str, model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
    sources = case.evidence.sources
    site = site_of_data(rows.source, sources)
    if name not in {set_name(Path(file)) for file in case.data.files}:
        why, is_proved = differs_from_simulation(case.data.simulations.get(name), model, rows, spec)
        yield from [Difference(why, site, None if is_proved else True)] if why else []
    elif sources.name_of(rows.source) == name:
        yield from _of_the_response(model, rows, spec, case)
        yield from of_the_rows(model, rows, spec, case)
        yield from of_the_dummies(model, spec, case)
    elif name not in sources.names_behind(rows.source) and not (
        spec.computed and name in sources.names_loaded
    ):
        likely = _may_be_the_set(name, rows.source, case)
        yield Difference(say("data.untraced_data" if likely else "data.other_data", name=name), site, likely)


def _may_be_the_set(name: str, source: Source, case: Case) -> bool | None:
    """None if it surely is not. A file of the student's may have been made from it in other code."""
    sources, table = case.evidence.sources, case.data.table(name)
    if sources.name_of(source):
        return None
    is_held = name in sources.names_loaded or (case.problem and case.problem.source.name == name)
    if is_held or table is None or len(table) == len(source):
        return True
    files = [each for each, event in sources.held.loaded.items() if "read" in event.function.lower()]
    own = [each for each in files if not sources.name_of(sources.follow(each).source)]
    if not own:
        return None
    columns = set(table.columns)
    return any(2 * len(columns.intersection(each.columns)) > len(columns) for each in own)


def _of_the_response(model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
    if spec.response and model.task != "unsupervised" and not model.validation:
        if not response_name(model):
            yield Difference(say("data.response_unknown", wanted=spec.response), likely=True)
        elif response_name(model) != spec.response:
            yield Difference(say("data.other_response", wanted=spec.response))
        elif spec.logarithm and not fits_a_logarithm(model):
            why = say("data.not_logarithm", wanted=spec.response)
            yield Difference(why, likely=False, kind="missing_configuration")


def fits_a_logarithm(model: Model) -> bool:
    transform = model.response.transform if model.response else None
    return str(transform.name if transform else model.parameters.get("response_through")).startswith("log")


DATA = CheckType("data", Data, "data", check_data, "The models were fitted on this data.")
