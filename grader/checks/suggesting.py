"""Suggests an answer to what the run left open, from reading the code. It never moves a point."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from grader.catalog.methods import METHODS, TASKS
from grader.catalog.metrics import ANY_SCORE, METRICS, is_result
from grader.catalog.tests import kind_and_method
from grader.checks.case import Case
from grader.checks.model import Item, Outcome, Scope
from grader.checks.wording import metric_name, term
from grader.course.data_specs import Data, Split
from grader.course.rubric import Check
from grader.course.specs import Grid, Show, Wanted
from grader.course.statistics_specs import HypothesisTest
from grader.document.model import Place
from grader.language import Message, say
from grader.reading.program import Statement, leaks
from grader.reading.program.purposes import calls_one_that

ANY_MODEL = {"any", *TASKS}
SPLIT_SLACK = 0.02
_STANDARDISES = re.compile(r"StandardScaler|scale|zscore|std|sd|center|step_normalize")
_VALIDATES = re.compile(r"(?i).*(cv|cross_?val|fold|valid|trainControl|early_stop|oob).*|tune.*|.*_val")
_LEAKS = {  # by the label of the item: the finding's kind, what looks for it, and its message
    "data.target_label": ("target_leak", leaks.labels_among_features, "running.label_among_features"),
    "data.statistics_label": ("preprocessing_leak", leaks.fits_before_split, "running.fit_before_split"),
}


@dataclass(frozen=True)
class Reading:
    likely: bool
    place: Place | None = None
    kind: str = ""  # of the finding, if it is likely not met
    why: Message | None = None
    quote: str = ""


def with_suggestions(outcome: Outcome, check: Check, case: Case, unseen: Mapping[Scope, Message]) -> Outcome:
    if not unseen or check.type == "manual":
        return outcome
    read = _READERS.get(check.type, _does_anything)

    def completed(item: Item) -> Item:
        reason = unseen.get(item.absent) if item.absent else None
        is_open = item.met is None and (item.likely is None or item.why in unseen.values())
        if not (reason or is_open):
            return item
        found = read(check.spec, item.label, case)
        why = found.why or reason or item.why
        place, quote = found.place or item.place, found.quote or item.quote
        return replace(
            item, met=None, likely=found.likely, kind=found.kind, why=why, place=place, quote=quote
        )

    return replace(outcome, items=tuple(map(completed, outcome.items)))


def held_to_the_code(outcome: Outcome, check: Check, case: Case) -> Outcome:
    """Saved outputs with no run behind them pass only for models that the code names."""
    if case.observed or not case.evidence.document.is_source:
        return outcome

    def checked(item: Item) -> Item:
        found = _fit(check.spec, item.label, case) if isinstance(check.spec, Grid) else _fits_any(item, case)
        return item if found.likely else replace(item, met=None, likely=False, why=found.why)

    return replace(outcome, items=tuple(checked(item) if item.met else item for item in outcome.items))


def _fits_any(item: Item, case: Case) -> Reading:
    fits = [_fitted(wanted, case).likely for wanted in case.rubric.wanted]
    is_there = any(fits) if fits else bool(case.evidence.code.purposes.modelling)
    return Reading(True) if is_there else _lacking("", item.label)


def _at(statement: Statement, case: Case) -> Reading:
    return Reading(True, case.evidence.code.place(statement.cell, statement.lines.start))


def _lacking(kind: str, what: Message) -> Reading:
    return Reading(False, kind=kind, why=say("running.code_lacks", what=what))


def _first(statements: Iterable[Statement], case: Case, kind: str, what: Message) -> Reading:
    """A report may leave its code out, so there nothing is called lacking."""
    if found := next(iter(statements), None):
        return _at(found, case)
    return _lacking(kind, what) if case.evidence.document.is_source else _does_anything(None, what, case)


def _does_anything(spec: Any, label: Message, case: Case) -> Reading:
    """For a check of which the code's text says nothing more: there is work that could meet it."""
    evidence = case.evidence
    return Reading(bool(evidence.code.purposes.modelling or evidence.printed))


def _about(label: Any, names: Iterable[str]) -> bool:
    """Whether an item's label is made with the term for one of the names."""
    if isinstance(label, Message):
        return label in map(term, names) or _about(list(label.values.values()), names)
    return isinstance(label, list | tuple) and any(_about(part, names) for part in label)


def _named(name: str, case: Case) -> Reading | None:
    code, document = case.evidence.code, case.evidence.document
    if name in ANY_MODEL:
        fitting = (each for each in code.program.statements if each in code.purposes.modelling)
        statement = next(fitting, None)
    else:
        statement = code.purposes.first_to_give(name)
    if statement:
        return _at(statement, case)
    is_model = name in METHODS and document.is_source  # saved outputs are no sign that the code fits one
    is_shown = not is_model and any(
        name in (m.subject.metric, m.subject.family) for m in case.evidence.printed
    )
    unrun = (each for each in document.blocks if not (document.is_source and each.options.run))
    is_told = any(name in code.names_in(each.text) for each in unrun)
    return Reading(True) if is_shown or is_told else None


def _fit(spec: Grid, label: Message, case: Case) -> Reading:
    asked = case.rubric.select(spec)
    found = Reading(True)
    for wanted in [each for each in asked if _about(label, each.families)] or asked:
        found = _fitted(wanted, case)
        if not found.likely:
            break
    return found


def _fitted(wanted: Wanted, case: Case) -> Reading:
    if case.observed and case.candidates(wanted):
        return Reading(True)
    named = next(filter(None, (_named(family, case) for family in wanted.families)), None)
    return named or _lacking("missing_configuration", term(wanted.family))


def _show(spec: Show, label: Message, case: Case) -> Reading:
    found = _fit(spec, label, case)
    if not found.likely:
        return replace(found, kind="")  # the `fit` check names that
    if spec.is_open:
        scores = filter(is_result, METRICS) if ANY_SCORE in spec.metrics else spec.metrics
        named = (_named(metric, case) for metric in scores)
        return next(filter(None, named), None) or _lacking("missing_metric", metric_name(ANY_SCORE))
    for metric in [each for each in spec.metrics if _about(label, [each])] or spec.metrics:
        found = _named(metric, case) or _lacking("missing_metric", term(metric))
        if not found.likely:
            break
    return found


def _using(pattern: re.Pattern[str], case: Case) -> Iterable[Statement]:
    for statement in case.evidence.code.program.statements:
        keywords = {each.arg or "" for call in statement.calls for each in call.node.keywords}
        words = (*statement.called, *statement.binds, *statement.strings, *keywords)
        if not statement.is_import and any(map(pattern.fullmatch, words)):
            yield statement


def _choose(spec: Grid, label: Message, case: Case) -> Reading:
    """By cross-validation, or in a loop on rows that a split kept aside."""
    program = case.evidence.code.program
    splits = leaks.splits(program)
    has_holdout = len(splits) > 1 or not case.rubric.specs(Split)
    loops = (each for each in program.statements if isinstance(each.node, ast.For) and has_holdout)
    searches = (each for each in loops if each in case.evidence.code.purposes.modelling)
    return _first([*_using(_VALIDATES, case), *searches], case, "missing_configuration", label)


def _standardise(spec: Any, label: Message, case: Case) -> Reading:
    return _first(_using(_STANDARDISES, case), case, "missing_scaling", label)


def _data(spec: Data, label: Message, case: Case) -> Reading:
    names = [name for name in spec.set if case.data.table(name)]
    if len(names) < len(spec.set):  # any data will do, or it is simulated
        return _does_anything(spec, label, case)
    words = "|".join(map(re.escape, filter(None, [*names, spec.response, *spec.features])))
    naming = (each for each in case.evidence.code.program.statements if re.search(f"(?i){words}", each.text))
    return _first(naming, case, "wrong_data", label)


def _split(spec: Split, label: Message, case: Case) -> Reading:
    program = case.evidence.code.program
    splits = leaks.splits(program) or [s for s in program.statements if calls_one_that("draws_rows", s)]
    if label.key == "data.apart_label":
        return _first(splits, case, "", label)
    return _first((each for each in splits if _may_have_sizes(each, spec)), case, "wrong_split", label)


def _may_have_sizes(split: Statement, spec: Split) -> bool:
    """Only scikit-learn's own arguments are read."""
    calls = [call for call in split.calls if call.name == "train_test_split"]
    given = {each.arg: getattr(each.value, "value", None) for call in calls for each in call.node.keywords}
    if calls and spec.stratified and "stratify" not in given:
        return False
    test, train = given.get("test_size"), given.get("train_size")
    share = train if isinstance(train, float) else 1 - test if isinstance(test, float) else None
    return not (share and spec.train and spec.train < 1) or abs(share - spec.train) <= SPLIT_SLACK


def _no_leak(spec: Any, label: Message, case: Case) -> Reading:
    code = case.evidence.code
    is_alone = not any(model.on("test") for model in case.all_models)  # then the check has one item only
    allows_steps = spec is not True and not {"scaling", "filling", "selecting"}.isdisjoint(spec.allow)
    for about, (kind, search, key) in _LEAKS.items():
        if allows_steps and kind == "preprocessing_leak":  # the code's text does not tell which step it is
            continue
        for statement, word in search(code.program) if is_alone or about == label.key else ():
            if not case.is_given(statement.cell):
                line, quote = statement.line_with(word)
                place = code.place(statement.cell, line)
                return Reading(False, place, kind, say(key, place=place.message(), name=word), quote)
    return _does_anything(spec, label, case)


def _plot(kinds: tuple[str, ...], label: Message, case: Case) -> Reading:
    code, document = case.evidence.code, case.evidence.document
    drawing = (each for each in code.program.statements if each in code.purposes.drawing)
    if found := next((s for s in drawing if any(code.purposes.suggests_figure(s, k) for k in kinds)), None):
        return _at(found, case)
    has_pictures = any(each.kind in ("figure", "caption") for each in document.blocks)
    return Reading(True) if has_pictures and not document.is_source else _lacking("missing_figure", label)


def _runs(spec: Any, label: Message, case: Case) -> Reading:
    """What speaks against it is among the run's failures already."""
    return Reading(bool(case.evidence.code.program.statements or case.evidence.printed))


def _test(spec: HypothesisTest, label: Message, case: Case) -> Reading:
    kinds = {kind_and_method(name)[0] for name in spec.kind}
    statements = case.evidence.code.program.statements
    testing = (each for each in statements if any(kind_and_method(name)[0] in kinds for name in each.called))
    return _first(testing, case, "missing_configuration", label)


_READERS: dict[str, Callable[[Any, Message, Case], Reading]] = {
    "runs": _runs, "data": _data, "split": _split, "fit": _fit, "choose": _choose,
    "standardise": _standardise, "no_leak": _no_leak, "show": _show, "plot": _plot, "test": _test,
}  # fmt: skip
