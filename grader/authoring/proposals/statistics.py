"""Which statistical tests and coefficients to ask for."""

from collections.abc import Iterator, Sequence
from typing import Any

from grader.authoring.proposals.models import Required
from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import Choice, Request
from grader.authoring.steps import Force, Term
from grader.authoring.survey import RunTest, Survey
from grader.catalog.tests import TESTS, kind_and_method
from grader.checks.reported import name_of
from grader.facts.features import columns_read, response_name
from grader.facts.tested import RESIDUALS
from grader.facts.variables import key

WEIGHT = 10  # of one test
_OF_A_TEST = ("statistic", "p_value", "df", "interval")
_OF_A_TERM = ("odds_ratio", "interval", "p_value", "standard_error")
_BY_EYE = ("normality", "equal_variance", "heteroscedasticity", "stationarity")
_BETWEEN_GROUPS = ("two_sample", "f", "tukey", "mann_whitney", "kruskal", "levene", "bartlett")


def asked(request: Request, required: Sequence[Required], found: Survey) -> Iterator[Proposal]:
    choices = sorted(request.choices("test"), key=lambda choice: -choice.force)
    proposals: dict[tuple[str, tuple[str, ...]], Proposal] = {}
    for choice in (choice for choice in choices if not _is_told_more_exactly(choice, choices)):
        for columns, proposal in _named_tests(choice, request, found):
            kind = kind_and_method(choice.names[0])[0]
            is_said = (kind, columns) in proposals or (not columns and any(k == kind for k, _ in proposals))
            if is_said:
                said = next(own for (k, _), own in proposals.items() if k == kind)
                said.terms = [*said.terms, *choice.terms]
            else:
                proposals[kind, columns] = proposal
    yield from proposals.values()
    named = {kind for choice in choices for kind, _ in map(kind_and_method, choice.names)}
    covered = {frozenset(columns) for _, columns in proposals}
    unnamed = (
        test for test in found.tests if test.kind not in named and frozenset(test.columns) not in covered
    )
    yield from _fitting_tests(list(unnamed), request)
    yield from _coefficients(request, required, found)


def _is_told_more_exactly(choice: Choice, choices: Sequence[Choice]) -> bool:
    """In `test normality with Shapiro-Wilk`, the method is what is asked."""
    methods = (other for other in choices if other.step.item is choice.step.item and other is not choice)
    kinds = {kind for other in methods for kind, method in map(kind_and_method, other.names) if method}
    return set(choice.names) <= kinds


def _named_tests(
    choice: Choice, request: Request, found: Survey
) -> Iterator[tuple[tuple[str, ...], Proposal]]:
    wanted = list(map(kind_and_method, choice.names))
    run = [test for test in found.tests if {(test.kind, ""), (test.kind, test.method)} & {*wanted}]
    is_plain_correlation = wanted[0][0] == "correlation" and not _speaks_of_inference(choice.step.item)
    is_passed_over = (
        not run and any(test.kind == wanted[0][0] for test in found.tests) and choice.step.named("test")[1:]
    )
    if (
        choice.has_unnamed
        or is_plain_correlation
        or is_passed_over
        or not (run or choice.force == Force.ASKED)
    ):
        return
    terms, kinds = [*choice.terms], _kinds(choice, run, found)
    for scope in (choice.step.sentence, choice.step.item):
        if named := [test for test in run if test.columns and _names(test) <= _named_in(scope)]:
            yield from ((test.columns, _test(kinds, test, terms, request)) for test in named)
            return
    # The response is often named once, at the top, and each question names only the groups.
    known, near = _named_in(request.terms), _named_in(choice.step.item)
    partly = [test for test in run if test.columns and _names(test) <= known and _names(test) & near]
    if len(partly) == 1:
        yield partly[0].columns, _test(kinds, partly[0], terms, request, confirm=True)
    else:
        yield (), _test(kinds, None, terms, request)


def _kinds(choice: Choice, run: Sequence[RunTest], found: Survey) -> list[str]:
    """The design decides which t test is right. Where the solution picks from a list, any will do."""
    kind = kind_and_method(choice.names[0])[0]
    listed = {kind_and_method(name) for term in choice.step.terms if (name := term.name("test"))}
    if run and {each for each in listed if each[0] == kind and each[1]} - {
        (t.kind, t.method) for t in found.tests
    }:
        return list(dict.fromkeys(kind_and_method(name)[0] for name in choice.names))
    designs = list(dict.fromkeys(test.method for test in run if test.kind == "t_test"))
    return [designs[0] if name == "t_test" and len(designs) == 1 else name for name in choice.names]


def _speaks_of_inference(terms: Sequence[Term]) -> bool:
    return any(term.cues("inference") or term.name("metric") == "p_value" for term in terms)


def _names(test: RunTest) -> set[str]:
    return set(map(key, test.columns))


def _named_in(terms: Sequence[Term]) -> set[str]:
    columns = {key(name) for term in terms if term.force and (name := term.name("column"))}
    return columns | ({RESIDUALS} if any(term.cues("residuals") for term in terms) else set())


def _fitting_tests(tests: Sequence[RunTest], request: Request) -> Iterator[Proposal]:
    """A question about these columns that leaves the test to the student."""
    for test in {frozenset(test.columns): test for test in tests if len(test.columns) > 1}.values():
        steps = (step for step in request.steps if step.is_instruction and _speaks_of_inference(step.terms))
        step = next((step for step in steps if _names(test) <= _named_in(step.sentence)), None)
        if step and test.kind not in ("normality", "equal_variance", "post_hoc"):
            relatives = TESTS[test.kind].relatives.split() if test.kind in TESTS else []
            yield _test([test.kind, *relatives], test, step.terms[:1], request, confirm=True)


def _test(
    kinds: list[str], run: RunTest | None, terms: list[Term], request: Request, *, confirm: bool = False
) -> Proposal:
    """A test's p-value is always wanted, and its other values where the handout names them."""
    item = terms[0].step.item if terms else []
    general = [s for s in request.steps if not any(t.name("test") or t.name("family") for t in s.item)]
    near = [
        t for t in item if terms[0] in t.step.sentence or not any(e.name("family") for e in t.step.sentence)
    ]
    scope = [*near, *(term for step in general for term in step.terms)]
    values = [t for t in scope if t.force == Force.ASKED and t.name("metric") in _OF_A_TEST]
    shown = [
        name for name in _OF_A_TEST if name == "p_value" or any(t.name("metric") == name for t in values)
    ]
    spec: dict[str, Any] = {"kind": kinds} | _inputs(run) | {"show": shown}
    name = "-".join([kinds[0], *(run.columns[-1:] if run else ())])
    # `Check the normality` may be done by eye.
    confirm = confirm or (
        kinds[0] in _BY_EYE and not any(_speaks_of_inference(t.step.terms) for t in terms[:1])
    )
    topics = [kind_and_method(kind)[0] for kind in kinds]
    return Proposal(
        name, "test", [spec], WEIGHT, "", [*terms, *values], name_of(kinds[0]), confirm, topics=topics
    )


def _inputs(run: RunTest | None) -> dict[str, Any]:
    if not (run and run.columns):
        return {}
    is_grouped = run.method in _BETWEEN_GROUPS and len(run.columns) > 1
    return {"of": run.columns[0], "by": run.columns[1:]} if is_grouped else {"of": run.columns}


def suggested(found: Survey) -> Iterator[Proposal]:
    for test in {(test.kind, test.columns): test for test in found.tests if not test.is_incidental}.values():
        yield _test([test.kind], test, [], Request())


def _coefficients(request: Request, required: Sequence[Required], found: Survey) -> Iterator[Proposal]:
    """Of the columns that the handout names for a model, where it also asks for their coefficients."""
    asking = [t for t in request.terms if t.force and t.name("metric") in ("slope", "odds_ratio")]
    for each in (
        each for each in required if each.models and each.models[0].family in ("linear", "logistic")
    ):
        for term in sorted(asking, key=lambda term: -term.force):
            items = [term.step.sentence, term.step.item, *(own.step.item for own in each.terms[:1])]
            model = max(
                each.models, key=lambda model: len({*map(key, columns_read(model))} & _named_in(items[-1]))
            )
            read = columns_read(model)
            named = next(
                filter(None, ([c for c in read if key(c) in _named_in(item)] for item in items)), None
            )
            if named and any(shown.metric in ("coefficient", "odds_ratio") for shown in found.shown([model])):
                yield _coefficient(named, response_name(model), term)
                break


def _coefficient(columns: list[str], response: str, term: Term) -> Proposal:
    others = [t for t in term.step.terms if t.force == Force.ASKED and t.name("metric") in _OF_A_TERM]
    names = dict.fromkeys(
        "coefficient" if t.name("metric") == "slope" else t.name("metric") for t in [term, *others]
    )
    plain: dict[str, Any] = {"of": columns} | ({"response": response} if response else {})
    return Proposal(
        "coefficients", "coefficient", [plain | {"show": list(names)}, plain], WEIGHT, "", [term, *others],
        confirm=term.step.verb not in ("show", None), topics=["slope", "intercept"],
    )  # fmt: skip
