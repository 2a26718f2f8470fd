"""Which statistical tests to ask for, on which columns, and which of their values."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import Choice, Request, columns_in, is_one_of_two
from grader.authoring.steps import Force, Step, Term
from grader.authoring.survey import RunTest, Survey
from grader.catalog.tests import TESTS, kind_and_method
from grader.checks.reported import name_of
from grader.facts.statistics.variables import key
from grader.language import say

WEIGHT = 10  # of one test
_VALUES = ("statistic", "p_value", "df", "interval")
_BY_EYE = ("normality", "equal_variance", "heteroscedasticity", "stationarity")  # a figure may do for these
_BETWEEN_GROUPS = ("two_sample", "f", "tukey", "mann_whitney", "kruskal", "levene", "bartlett")


def asked(request: Request, found: Survey) -> Iterator[Proposal]:
    every = sorted(request.choices("test"), key=lambda choice: -choice.force)
    by_kind: dict[str, list[tuple[tuple[str, ...], Proposal]]] = defaultdict(list)
    for choice in (choice for choice in every if _is_required(choice, every, request, found)):
        by_kind[_kind(choice.names[0])] += _named_tests(choice, request, found)
    for own in by_kind.values():
        yield from _surest(own)
    named = {_kind(name) for choice in every if not choice.has_unnamed for name in choice.names}
    covered = {frozenset(columns) for kind in by_kind.keys() - {*_BY_EYE} for columns, _ in by_kind[kind]}
    unnamed = (test for test in found.tests if test.kind not in (*named, *_BY_EYE))
    others = {frozenset(test.columns): test for test in unnamed}
    for test in (test for columns, test in others.items() if columns not in covered):
        yield from _left_to_the_student(test, request)


def _surest(tests: Sequence[tuple[tuple[str, ...], Proposal]]) -> Iterable[Proposal]:
    """One for each set of columns. A handout announces a test vaguely before it asks for it plainly."""
    surest: dict[tuple[str, ...], Proposal] = {}
    for columns, proposal in sorted(tests, key=lambda test: (test[1].confirm, not test[0])):
        if columns or not surest:
            surest.setdefault(columns, proposal)
    return surest.values()


def suggested(found: Survey) -> Iterator[Proposal]:
    for test in {(test.kind, test.columns): test for test in found.tests if not test.is_incidental}.values():
        yield _test([test.kind], test, [], ["p_value"])


def _kind(name: str) -> str:
    return kind_and_method(name)[0]


def _runs_of(choice: Choice, found: Survey) -> list[RunTest]:
    """The usual test of two proportions is a z test by one name, and a chi-square test by another."""
    wanted = set(map(kind_and_method, choice.names))
    is_run = any(test.kind in choice.names for test in found.tests)
    if {"z_test", "chi_square"} & {*choice.names} and not is_run:
        wanted.add(("proportion", "approximate"))
    return [test for test in found.tests if {(test.kind, ""), (test.kind, test.method)} & wanted]


def _is_required(choice: Choice, every: Sequence[Choice], request: Request, found: Survey) -> bool:
    """In `test normality with Shapiro-Wilk` the method is what is asked, and a correlation needs no test."""
    kind = _kind(choice.names[0])
    beside = [other for other in every if other.step.item is choice.step.item and not other.has_unnamed]
    methods = {name for other in beside for name in other.names if name not in TESTS and _kind(name) == kind}
    if choice.has_unnamed or (choice.names == (kind,) and methods):
        return False
    if _may_be_no_test(choice) and not any(
        "p_value" in c.names for c in _values_named(choice.terms[0], request)
    ):
        return False
    is_a_metric = choice.terms[0].name("metric")  # as `homogeneity` is, where the solution scores clusters
    return bool(_runs_of(choice, found)) or (
        choice.force == Force.ASKED and len(methods) < 2 and not is_a_metric
    )


def _may_be_no_test(choice: Choice) -> bool:
    return _kind(choice.names[0]) == "correlation" and not _speaks_of_inference(choice.step.item)


def _named_tests(
    choice: Choice, request: Request, found: Survey
) -> Iterator[tuple[tuple[str, ...], Proposal]]:
    """One for each of the solution's whose columns are named: beside it or, less surely, anywhere."""
    run, terms = _runs_of(choice, found), list(choice.terms)
    kinds, values = _kinds(choice, run), _values_asked(terms[0], request)
    kinds += sorted({test.kind for test in run} - {*map(_kind, kinds)})
    by_eye = kinds[0] in _BY_EYE and not _speaks_of_inference(choice.step.terms)
    confirm = by_eye or _may_be_no_test(choice)
    for scope in (choice.step.sentence, choice.step.item):
        if named := [test for test in run if _is_named_in(test, scope)]:
            yield from ((test.columns, _test(kinds, test, terms, values, confirm=confirm)) for test in named)
            return
    is_one = len({test.columns for test in run}) == 1
    is_meant = is_one and (_is_named_in(run[0], request.terms) or _is_hinted_at(run[0], choice.step))
    if is_meant and not _is_narrower(choice.step, run[0]):
        confirm = confirm or not _has_no_other_input(run[0], request, found)
        yield run[0].columns, _test(kinds, run[0], terms, values, confirm=confirm)
    else:
        yield (), _test(kinds, None, terms, values, confirm=confirm)


def _is_hinted_at(test: RunTest, step: Step) -> bool:
    """Its item has a word of a column's name, as `distance` is of `distance_km`, and offers no choice."""
    words = {key(word) for name in test.columns for word in re.split(r"[\W_]+", name) if len(word) > 3}
    is_free = any(term.cues("free") or term.name("verb") == "choose" for term in step.item)
    return not is_free and any(term.force and term.word.key in words for term in step.item)


def _has_no_other_input(test: RunTest, request: Request, found: Survey) -> bool:
    """The handout names just these columns. An assumption may be tested on residuals as well."""
    is_free = any(term.cues("free") for term in request.terms)
    named = set(filter(found.variables.is_original, columns_in(request.terms))) - found.identifiers
    is_all = named == set(map(key, test.columns)) and all(
        each.columns == test.columns for each in found.tests
    )
    return is_all and len(test.columns) > 1 and test.kind not in _BY_EYE and not is_free


def _kinds(choice: Choice, run: Sequence[RunTest]) -> list[str]:
    """The design decides which t test is right. Of several methods in one step, any may do."""
    listed = {name for term in choice.step.terms if (name := term.name("test")) and name not in TESTS}
    if any(_kind(name) == _kind(choice.names[0]) for name in listed - {*choice.names}):
        return [_kind(choice.names[0])]
    designs = list(dict.fromkeys(test.method for test in run if test.kind == "t_test"))
    return [designs[0] if name == "t_test" and len(designs) == 1 else name for name in choice.names]


def _speaks_of_inference(terms: Sequence[Term]) -> bool:
    return any(term.cues("inference") or term.name("metric") == "p_value" for term in terms)


def _is_named_in(test: RunTest, terms: Sequence[Term]) -> bool:
    return bool(test.columns) and set(map(key, test.columns)) <= columns_in(terms)


def _is_narrower(step: Step, test: RunTest) -> bool:
    """It names only some of the factors that the solution's test has."""
    factors = set(map(key, test.columns[1:]))
    return test.method in _BETWEEN_GROUPS and set() < factors & columns_in(step.sentence) < factors


def _left_to_the_student(test: RunTest, request: Request) -> Iterator[Proposal]:
    """A question that names no test, but these columns, the groups alone, or the value to test against."""
    orders = [step for step in request.steps if step.is_instruction]
    steps = [step for step in orders if _speaks_of_inference(step.terms) or _offers_a_test(step)]
    groups = replace(test, columns=test.columns[1:] if test.method in _BETWEEN_GROUPS else test.columns)
    naming = (step for each in (test, groups) for step in steps if _is_named_in(each, step.sentence))
    against = (
        step for step in orders if test.null_value and any(test.null_value in t.values for t in step.terms)
    )
    step = next(naming if test.columns[1:] else against, None)
    if step and test.columns and test.kind != "post_hoc":
        relatives = TESTS[test.kind].relatives.split() if test.kind in TESTS else []
        values = _values_asked(step.terms[0], request)
        columns = [term for term in step.sentence if columns_in([term]) & set(map(key, test.columns))]
        yield _test([test.kind, *relatives], test, [step.terms[0], *columns], values, confirm=True)


def _offers_a_test(step: Step) -> bool:
    return any(map(is_one_of_two, step.named("test")))


def _values_asked(test: Term, request: Request) -> list[str]:
    """Its p-value, and what is named for it. With `intervals or tests`, none."""
    named = _values_named(test, request)
    if any("interval" in choice.names and (choice.has_unnamed or choice.names[1:]) for choice in named):
        return []
    return [name for name in _VALUES if name == "p_value" or any(c.names == (name,) for c in named)]


def _values_named(test: Term, request: Request) -> list[Choice]:
    """Beside it, or for all tests."""

    def is_about_it(term: Term) -> bool:
        sentence, item = term.step.sentence, term.step.item
        if item is test.step.item:
            return test in sentence or not any(each.name("family") for each in sentence)
        return _speaks_of_inference(sentence) and not any(
            t.force and (t.name("family") or t.name("test")) for t in item
        )

    return [c for c in request.choices("metric") if c.force == Force.ASKED and is_about_it(c.terms[0])]


def _test(
    kinds: list[str], run: RunTest | None, terms: list[Term], values: list[str], *, confirm: bool = False
) -> Proposal:
    columns = run.columns if run else ()
    grouped = 1 if run and run.method in _BETWEEN_GROUPS else len(columns)
    inputs = {"of": columns[:grouped], "by": columns[grouped:]}
    spec: dict[str, Any] = (
        {"kind": kinds} | {name: own for name, own in inputs.items() if own} | {"show": values}
    )
    stated = [
        each for term in terms[:1] for each in term.step.sentence if run and run.null_value in each.values
    ]
    specs = [spec | {"null_value": run.null_value}, spec] if run and stated else [spec]
    crossing = [
        each for term in terms[:1] for each in term.step.cues("interaction") if each.force == Force.ASKED
    ]
    if crossing and kinds == ["anova"] and len(inputs["by"]) > 1:
        specs, stated = [spec | {"interaction": True}, spec], crossing
    title = name_of(_kind(kinds[0]))
    return Proposal(
        "-".join([kinds[0], *columns[-1:]]), "test", specs, WEIGHT, "", [*terms, *stated],
        say("statistics.of", name=title, variables=list(columns)) if columns else title, confirm,
        topics=[*map(_kind, kinds), *(values if terms else ())],
    )  # fmt: skip
