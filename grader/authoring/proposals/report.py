"""What to ask of the written report."""

from collections.abc import Iterator, Sequence

from grader.authoring.proposals.models import Required
from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import Request, values_beside
from grader.authoring.steps import Term
from grader.catalog.metrics import is_result
from grader.reading.outline import sections_named

FEWEST_SECTIONS = 3  # fewer are everyday words, such as `results` and `conclusion`


def _claims() -> Proposal:
    comment = "The numbers, winners and test decisions in the prose agree with the outputs."
    return Proposal("numbers-in-text", "claims", [True], 7, comment, always=True)


def suggested() -> list[Proposal]:
    return [_claims(), _quoting([], confirm=True)]


def asked(request: Request, required: Sequence[Required]) -> Iterator[Proposal]:
    yield from _best(request, required)
    yield _claims()
    yield from _conclusion(request)
    yield from _length(request)
    yield from _sections(request)


def _conclusion(request: Request) -> Iterator[Proposal]:
    """A conclusion in words alone is fair, unless the handout asks for results in it."""
    terms = request.cues("conclusion")
    beside = [each for term in terms for each in term.step.sentence if each.force]
    if any(each.cues("quoting", "results") for each in beside):
        is_sure = any(each.cues("quoting") for each in beside)
        yield _quoting(terms, confirm=not is_sure)


def _quoting(terms: Sequence[Term], *, confirm: bool) -> Proposal:
    return Proposal(
        "conclusion", "conclusion", [True], 4, "The conclusion quotes a result.", terms, confirm=confirm,
        always=True, also=[each for term in terms for each in term.step.sentence if each.cues("quoting")],
        topics=["conclusion"],
    )  # fmt: skip


def _best(request: Request, required: Sequence[Required]) -> Iterator[Proposal]:
    """Only where the handout says by which metric. `claims` holds any other winner to the outputs."""
    rivals = [each for each in required if any(model.on("test") for model in each.models)]
    for term in request.cues("best") if len(rivals) > 1 and len(rivals) == len(required) else ():
        metrics = [each for each in term.step.named("metric") if is_result(str(each.name("metric")))]
        if len(metrics) == 1 and term.step.verb in ("write", "choose") and not term.step.named("setting"):
            average = [each.name("average") for each in term.step.named("average")]
            spec = {"by": metrics[0].name("metric")} | ({"average": average[0]} if average else {})
            yield Proposal(
                "best", "best", [spec], 4, "The best model is named.", [term, *metrics], always=True
            )
            return


def _length(request: Request) -> Iterator[Proposal]:
    for unit, bounds in {"words": ("at_least", "at_most"), "pages": ("at_most",)}.items():
        for term in request.cues(unit)[:1]:
            values = values_beside(term)
            if values and values.bound in bounds and not term.step.cues("conclusion"):
                spec = {str(values.bound): max(values.terms[0].values)}
                yield Proposal(unit, unit, [spec], 2, "", [term, *values.terms], confirm=True, always=True)


def _sections(request: Request) -> Iterator[Proposal]:
    for step in request.steps:
        named = {name: term for term in step.terms if term.force for name in sections_named(term.text)}
        if len(named) >= FEWEST_SECTIONS and "introduction" in named:
            terms = list(named.values())
            yield Proposal("sections", "sections", [list(named)], 4, "", terms, confirm=True, always=True)
            return
