"""What to ask of the data: which it is, and which of its columns and rows count."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from grader.authoring.proposals import filters
from grader.authoring.proposals.barred import is_barred, is_barred_later, is_removed, is_surely_barred
from grader.authoring.proposals.models import Required, models_of
from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import Request, firmest
from grader.authoring.steps import Force, Term
from grader.authoring.survey import Survey
from grader.checks.rules.data import fits_a_logarithm, is_one_number, rows_with_gaps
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


def _wanting_a_logarithm(response: str | None, request: Request) -> list[Term]:
    """As in `with the log of price as the target`."""
    asked = (term for term in request.cues("logarithm") if term.force == Force.ASKED)
    return [
        term
        for term in asked
        if response and not term.step.cues("or", "free")
        if any(each.cues("response") or _column(each) == key(response) for each in term.step.terms)
    ]


def _wanting_dummies(
    read: Sequence[str], models: Sequence[Model], request: Request, found: Survey
) -> dict[Term, str]:
    """The columns that are named beside such a word, and that none of the models takes as one number."""
    cues = (term for term in request.cues("dummies") if not term.step.cues("or", "free"))
    cues = (term for term in cues if not any("/" in each.gap for each in (term, *term.after[:1])))
    beside = (each for term in cues for each in term.step.sentence if each.force)
    named = {term: name for term in beside for name in read if _column(term) == key(name)}
    return {
        t: name for t, name in named.items() if not any(is_one_number(name, m, found.case) for m in models)
    }


def _is_apart(model: Model, name: str, found: Survey) -> bool:
    """It is fitted to rows that do not come from this data set."""
    sources, source = found.case.evidence.sources, model.trace and model.trace.source
    return not source or name not in {sources.name_of(source), *sources.names_behind(source)}


def _course_data(names: list[str], models: Sequence[Model], request: Request, found: Survey) -> Proposal:
    rows = models[0].trace
    assert rows is not None
    if not found.case.evidence.sources.name_of(rows.source):
        return _computed_data(names, models[-1], request)
    plain: dict[str, Any] = {"set": names} | _response(models, request)
    read = list(dict.fromkeys(name for model in models for name in columns_read(model)))
    # R spells `Post Code` as `Post.Code`.
    unread = {
        key(name): name for name in rows.source.table.columns if name not in {*read, plain.get("response")}
    }
    kept = filters.asked(request, models)
    named = (term for term in request.terms if _column(term) in unread and term not in kept.terms)
    barred = {t: unread[_column(t)] for t in named if _column(t) and (is_barred(t) or is_barred_later(t))}
    is_guessed = {*barred.values()} > {name for term, name in barred.items() if is_surely_barred(term)}
    duplicates = _wanting_no_duplicates(request)
    listed = _listed_features(read, models, request)
    more = {"without": list(dict.fromkeys(barred.values())), "only": kept.only, "distinct": bool(duplicates)}
    dummies = _wanting_dummies(read, models, request, found)
    holds_all = all(model.trace and model.trace.mask.all() for model in models)
    whole = _wanting_all_rows(request) if holds_all else []
    more |= {"all_rows": bool(whole), "dummies": list(dict.fromkeys(dummies.values()))}
    logged = (
        _wanting_a_logarithm(plain.get("response"), request)
        if all(fits_a_logarithm(model) for model in models if model.is_final)
        else []
    )
    filling = _wanting_gaps_filled(models, request)
    more |= {"logarithm": bool(logged), "filled": bool(filling)}
    strict = plain | {name: value for name, value in more.items() if value}
    is_by_hand = any(model.known_by == "hand" for model in models)  # which is replayed on known features
    specs = [*([strict | {"features": read}] if listed or is_by_hand else []), strict, plain, {"set": names}]
    also = [*barred, *kept.terms, *duplicates, *listed, *_naming_the_response(plain.get("response"), request)]
    is_told = listed and not (listed[0].force == Force.ASKED and listed[0].step.verb in ("fit", "choose"))
    is_told = is_told or not all(term.name("column") for term in listed)
    confirm = (bool(is_told) if listed else is_by_hand or is_guessed) or not kept.is_sure
    firm = {name for term, name in dummies.items() if term.force == Force.ASKED}
    confirm = confirm or firm != {*dummies.values()} or any(term.force < Force.ASKED for term in whole[:1])
    return Proposal(
        "data", "data", specs, 7, also=[*also, *dummies, *whole, *logged, *filling], confirm=confirm
    )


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
