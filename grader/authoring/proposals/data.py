"""What to ask of the data: which it is, and which of its columns and rows count."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.authoring.proposals import filters
from grader.authoring.proposals.barred import is_barred, is_barred_later, is_removed, is_surely_barred
from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.required import Required, models_of
from grader.authoring.request import Request, firmest
from grader.authoring.steps import Force, Term
from grader.authoring.survey import Survey
from grader.checks.rules.data import fits_a_logarithm
from grader.checks.rules.data.features import is_one_number
from grader.checks.rules.data.rows import rows_with_gaps
from grader.checks.rules.generated import generators_behind
from grader.facts.lineage.features import columns_read, response_name
from grader.facts.lineage.profiles import computed_features
from grader.facts.models import Model
from grader.facts.problem import simulated_problem
from grader.facts.statistics.variables import key
from grader.language import say

MOST_CLASSES = 10


def asked(request: Request, required: Sequence[Required], found: Survey) -> Iterator[Proposal]:
    sources, by_set = found.case.evidence.sources, defaultdict(list)
    fitted = [model for model in models_of(required) if model.family != "naive"] or models_of(required)
    traced = [(model, model.trace.source) for model in fitted if model.trace]
    for model, source in traced:
        for name in {sources.name_of(source)} - {""} or sorted(sources.names_behind(source)):
            by_set[name].append(model)
    if by_set:
        own = next(iter(by_set.values()))
        proposal = _course_data(list(by_set), own, request, found)
        proposal.is_one_of_several = any(
            _is_apart(model, next(iter(by_set)), found) for model in found.models
        )
        yield proposal
    elif traced:
        yield from _own_data(traced[0][0], request, found)
    else:
        yield from _tested_data(request, found)


def _tested_data(request: Request, found: Survey) -> Iterator[Proposal]:
    """In a lab of tests alone."""
    tested = {name for test in found.tests for name in test.columns}
    names = [name for name, table in found.case.evidence.course_data if tested and tested <= {*table.columns}]
    said = {"all_rows": _wanting_all_rows(request), "distinct": _wanting_no_duplicates(request)}
    if len(names) == 1 and (terms := [term for terms in said.values() for term in terms]):
        spec = {"set": names} | {name: True for name in said if said[name]}
        yield Proposal("data", "data", [spec], 5, "", terms)


def _wanting_no_duplicates(request: Request) -> list[Term]:
    return [term for term in request.cues("duplicates") if is_removed(term)]


def _wanting_all_rows(request: Request) -> list[Term]:
    """As in `use all 240 rows` and `do not drop any rows`."""
    found = []
    for term in (term for term in request.terms if term.cues("cases") and not term.step.is_optional):
        near, sentence = term.before[:2], term.step.sentence
        is_used = any(each.force and each.cues("loading", "used") for each in sentence)
        is_whole = term.force and is_used and any(each.cues("whole") for each in near)
        is_kept = term.is_denied and any(each.is_denied and each.cues("removed") for each in near)
        found += [term] if is_whole or is_kept else []
    return firmest(found)


def _wanting_gaps_filled(models: Sequence[Model], request: Request) -> list[Term]:
    """As in `impute the missing values`, unless dropping them is on offer anywhere."""
    about = [term for term in request.terms if term.cues("gaps")]
    others = (each for term in about for each in term.step.sentence if not each.is_denied)
    keeps_them = all(model.trace and rows_with_gaps(model.trace)[model.trace.rows].any() for model in models)
    if not keeps_them or any(each.cues("removed") and not each.step.cues("duplicates") for each in others):
        return []
    return [term for each in about for term in each.step.cues("filling") if term.force == Force.ASKED]


def _wanting_a_logarithm(response: str | None, models: Sequence[Model], request: Request) -> list[Term]:
    """As in `with the log of price as the target`."""
    if not all(fits_a_logarithm(model) for model in models if model.is_final):
        return []
    asked = (term for term in request.cues("logarithm") if term.force == Force.ASKED)
    return [
        term
        for term in asked
        if response and not term.step.cues("or", "free")
        if any(each.cues("response") or _column(each) == key(response) for each in term.step.terms)
    ]


def _is_apart(model: Model, name: str, found: Survey) -> bool:
    """It is fitted to rows that do not come from this data set."""
    sources, source = found.case.evidence.sources, model.trace and model.trace.source
    return not source or name not in {sources.name_of(source), *sources.names_behind(source)}


@dataclass(frozen=True)
class _Demand:
    """One key of the `data` check, with the words that ask for it."""

    name: str
    value: Any
    terms: Collection[Term]
    is_sure: bool = True


def _course_data(names: list[str], models: Sequence[Model], request: Request, found: Survey) -> Proposal:
    rows = models[0].trace
    assert rows is not None
    if not found.case.evidence.sources.name_of(rows.source):
        return _computed_data(names, models[-1], request)
    plain: dict[str, Any] = {"set": names} | _response(models, request)
    response = plain.get("response")
    read = list(dict.fromkeys(name for model in models for name in columns_read(model)))
    kept = filters.asked(request, models)
    unread = [name for name in rows.source.table.columns if name not in (*read, response)]
    barred = _barred(unread, [term for term in request.terms if term not in kept.terms])
    features = _features(read, models, request)
    is_fixed = bool(barred.value or features.terms or kept.only)  # a task on just these columns
    demands = [
        replace(barred, is_sure=barred.is_sure or bool(features.terms)),
        _Demand("only", kept.only, kept.terms, kept.is_sure),
        *_of_rows(models, request),
        _dummies(read, models, request, found),
        _Demand("response", response, (), is_sure=is_fixed or not response or _is_named(response, request)),
        _switch("logarithm", _wanting_a_logarithm(response, models, request)),
    ]
    strict = plain | {each.name: each.value for each in demands if each.value}
    specs = [*([strict | {"features": read}] if features.value else []), strict, plain, {"set": names}]
    demands.append(features)
    also = [*(term for each in demands for term in each.terms), *_naming_the_response(response, request)]
    return Proposal("data", "data", specs, 7, also=also, confirm=not all(each.is_sure for each in demands))


def _is_named(column: str, request: Request) -> bool:
    """A handout that never names the solution's response may leave it to the student."""
    return not request.steps or any(_column(term) == key(column) for term in request.terms)


def _switch(name: str, terms: list[Term]) -> _Demand:
    return _Demand(name, bool(terms), terms)


def _barred(unread: Sequence[str], terms: Sequence[Term]) -> _Demand:
    by_key = {key(name): name for name in unread}  # R spells `Post Code` as `Post.Code`
    named = (term for term in terms if _column(term) and _column(term) in by_key)
    barred = {term: by_key[_column(term)] for term in named if is_barred(term) or is_barred_later(term)}
    surely = {name for term, name in barred.items() if is_surely_barred(term)}
    return _Demand("without", list(dict.fromkeys(barred.values())), barred, surely == {*barred.values()})


def _features(read: Sequence[str], models: Sequence[Model], request: Request) -> _Demand:
    """A model that is written by hand needs them listed too, since it is replayed on known features."""
    if listed := _listed_features(read, models, request):
        is_ordered = listed[0].force == Force.ASKED and listed[0].step.verb in ("fit", "choose")
        return _Demand("features", read, listed, is_ordered and all(map(_column, listed)))
    is_by_hand = any(model.known_by == "hand" for model in models)
    return _Demand("features", read if is_by_hand else [], [], not is_by_hand)


def _of_rows(models: Sequence[Model], request: Request) -> Iterator[_Demand]:
    holds_all = all(model.trace and model.trace.mask.all() for model in models)
    whole = _wanting_all_rows(request) if holds_all else []
    yield _switch("distinct", _wanting_no_duplicates(request))
    yield _Demand("all_rows", bool(whole), whole, all(term.force == Force.ASKED for term in whole[:1]))
    yield _switch("filled", _wanting_gaps_filled(models, request))


def _dummies(read: Sequence[str], models: Sequence[Model], request: Request, found: Survey) -> _Demand:
    """The columns that are named beside such a word, and that none of the models takes as one number."""
    cues = (term for term in request.cues("dummies") if not term.step.cues("or", "free"))
    cues = (term for term in cues if not any("/" in each.gap for each in (term, *term.after[:1])))
    beside = (each for term in cues for each in term.step.sentence if each.force)
    by_key = {key(name): name for name in read}
    named = {term: by_key[_column(term)] for term in beside if _column(term) in by_key}
    named = {
        t: name for t, name in named.items() if not any(is_one_number(name, m, found.case) for m in models)
    }
    firm = {name for term, name in named.items() if term.force == Force.ASKED}
    return _Demand("dummies", list(dict.fromkeys(named.values())), named, firm == {*named.values()})


def _column(term: Term) -> str:
    return key(term.name("column") or "")


def _naming_the_response(response: str | None, request: Request) -> Iterator[Term]:
    """As in `take price as the target`, in a step that asks for no more."""
    for step in request.steps:
        if response and step.cues("response") and step.verb in (None, "fit") and not step.named("family"):
            yield from (term for term in step.named("column") if _column(term) == key(response))


def _computed_data(names: list[str], model: Model, request: Request) -> Proposal:
    """A table that the student makes, such as one row a customer. Its recipe was read, so it may be loose."""
    named = {key(name): term for term in request.terms if term.force and (name := term.name("column"))}
    computed = {name: deciles for name, deciles in computed_features(model).items() if key(name) in named}
    specs = [{"set": names, "computed": computed}] if computed else []
    comment = "`computed` has the deciles of each feature that the solution works out." if computed else ""
    terms = [named[key(name)] for name in computed]
    return Proposal("data", "data", [*specs, {"set": names}], 10, comment, terms, confirm=bool(computed))


def _response(models: Sequence[Model], request: Request) -> dict[str, str]:
    """With no response, the label that must stay out is the one column of classes that is not read."""
    supervised = [model for model in models if model.task != "unsupervised"]
    names = {response_name(model) for model in [each for each in supervised if each.is_final] or supervised}
    rows = models[0].trace
    if not names and rows:
        table, read = rows.source.table, {name for model in models for name in columns_read(model)}
        unread = (k for k in range(table.width) if table.name(k) not in read)
        names = {table.name(k) for k in unread if len(rows.source.levels(k)[0]) <= MOST_CLASSES}
        barred = {_column(term) for term in request.terms if term.name("column") and is_barred(term)}
        names = {name for name in names if key(name) in barred}
    return {"response": names.pop()} if len(names) == 1 and all(names) else {}


def _listed_features(read: Sequence[str], models: Sequence[Model], request: Request) -> list[Term]:
    """One step names just the columns that every model reads, where the data has others, or counts them."""
    rows = models[0].trace
    if (
        not rows
        or _leaves_features_free(request)
        or any(set(columns_read(model)) != set(read) for model in models)
    ):
        return []
    others = set(rows.source.table.columns) - {*read, response_name(models[0])}
    steps = (step for step in request.steps if step.verb == "fit" or step.cues("features"))
    for step in sorted(steps, key=lambda step: (not step.is_instruction, step.verb != "fit")):
        named = {_column(term): term for term in step.named("column") if not step.cues("free", "at_least")}
        if others and named.keys() >= set(map(key, read)) and named.keys().isdisjoint(map(key, others)):
            return [named[key(name)] for name in read]
    return [term for term in request.terms if term.force and _counts_the_features(term, len(read))][:1]


def _counts_the_features(term: Term, count: int) -> bool:
    """As in `use all five indicators`."""
    is_counted = any(each.is_plain or each.cues("features") for each in term.after[:1])
    is_all = term.name("all_of") == str(count) or (
        count in term.values and any(t.cues("whole") for t in term.before[:1])
    )
    return is_all and is_counted and term.step.verb in ("fit", "prepare")


def _leaves_features_free(request: Request) -> bool:
    """As in `the features are left to the student` and `the features may be changed`."""
    features = (term for term in request.terms if term.cues("features"))
    return any(each.cues("free", "may") for term in features for each in term.step.sentence)


def _own_data(model: Model, request: Request, found: Survey) -> Iterator[Proposal]:
    """Data that the code makes. Its size and recipe count where the handout states them."""
    assert model.trace is not None
    size = len(model.trace.source)
    stated = request.stating(size)
    rows = {"rows": size} if stated else {}
    simulated = [spec | rows for spec in _simulations(request, found)]
    comment = "The data is made in the code, so a student may use any seed."
    if simulated or rows:
        yield Proposal("data", "data", [*simulated, {"set": "any"} | rows], 4, comment, stated)
    for call in generators_behind(model, found.case.evidence.record)[:1] if not simulated else ():
        named = [
            term for term in request.terms if term.force and term.word.key == call.function.rpartition("_")[2]
        ]
        given = {
            name: value
            for name, value in call.scalars.items()
            if name not in ("n_samples", "random_state") and isinstance(value, float)
            if re.search(rf"\b{name} *=", found.code) and request.stating(value)
        }
        if named or not request.steps:
            spec = {"by": call.function} | ({"arguments": given} if given else {})
            terms = [*firmest(named), *request.stating(*given.values())]
            title = say("generated.label", name=call.function)
            yield Proposal("generator", "generated", [spec], 4, "", terms, title, confirm=not named)


def _simulations(request: Request, found: Survey) -> Iterator[dict[str, Any]]:
    for name, simulation in found.case.data.simulations.items():
        problem = simulated_problem(found.case.evidence.sources, simulation)
        if problem and problem.response:
            signal = simulation.signal(problem.source.values[:, problem.features])
            spread = (problem.response.values - signal).std()
            nearest = min(found.literals | {1}, key=lambda value: abs(value - spread))
            yield from [{"set": name, "noise": nearest}] if request.stating(nearest) else []
            yield {"set": name}
