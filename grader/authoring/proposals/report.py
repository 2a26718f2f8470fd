"""What to ask of the written report."""

from collections.abc import Iterator, Sequence

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.required import Required, models_of
from grader.authoring.request import Request, values_beside
from grader.authoring.steps import Term
from grader.catalog.metrics import ANY_SCORE, is_result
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
    closing = next((step.item for step in reversed(request.steps) if step.is_instruction), [])
    beside = [each for term in terms for each in term.step.sentence if each.force]
    if any(each.cues("quoting", "results") or _is_a_score(each) for each in beside):
        is_sure = any(each.cues("quoting") for each in beside)
        yield _quoting(terms, confirm=not is_sure)
    elif numbers := [term for term in request.terms if _asks_for_numbers(term, closing)]:
        yield _quoting([*terms, *numbers], confirm=True)


def _asks_for_numbers(term: Term, closing: Sequence[Term]) -> bool:
    """As in `Conclude. Use numbers`, `interpret it, with numbers` and `one without numbers earns nothing`.

    `closing` is the handout's last instruction, which mostly asks for a conclusion in some words.
    """
    step = term.step
    if not term.cues("quoting") or step.is_optional:
        return False
    is_of_a_conclusion = any(each.cues("conclusion") for each in step.item)
    if term.is_denied:
        return is_of_a_conclusion and sum(each.cues("not", "optional") for each in step.sentence) > 1
    is_to_write = any(each.step.verb == "write" and each.force for each in step.sentence)
    is_closing = step.item is closing and not any(
        each.step.verb in ("fit", "prepare") for each in step.sentence
    )
    is_said = is_of_a_conclusion or is_closing or (is_to_write and term.cues("numbers"))
    return bool(term.force and step.is_instruction and is_said)


def _is_a_score(term: Term) -> bool:
    """As in `a conclusion that gives the accuracy`, but not in `conclude which is best by accuracy`."""
    is_a_criterion = any(each.cues("best", "better", "criterion") for each in term.step.sentence)
    return is_result(term.name("metric") or "") and term.step.verb in (None, "write") and not is_a_criterion


def _quoting(terms: Sequence[Term], *, confirm: bool) -> Proposal:
    return Proposal(
        "conclusion", "conclusion", [True], 4, "The conclusion quotes a result.", terms, confirm=confirm,
        always=True, also=[each for term in terms for each in term.step.sentence if each.cues("quoting")],
        topics=["conclusion"],
    )  # fmt: skip


def _best(request: Request, required: Sequence[Required]) -> Iterator[Proposal]:
    """By the metric that the handout names, or else by any score that the student shows."""
    rivals = [model for model in models_of(required) if model.on("test")]
    better = (term for term in request.cues("better") if _is_of_two_models(term))
    asking = [term for term in [*request.cues("best"), *better] if _asks_for_a_winner(term)]
    if not (asking and rivals[1:] and all(each.is_tested for each in required)):
        return
    term = next((each for each in asking if len(_deciders(each)) == 1), asking[0])
    metrics = _deciders(term)
    spec = {"by": metrics[0].name("metric") if len(metrics) == 1 and required[1:] else ANY_SCORE}
    spec |= {"average": averages[0].name("average")} if (averages := term.step.named("average")) else {}
    comment = "The best model is named."
    yield Proposal("best", "best", [spec], 4, comment, [term, *metrics], always=True, also=asking)


def _is_of_two_models(better: Term) -> bool:
    """As in `which model is better`, but not in `which metric is better` or `why it is better`."""
    step = better.step
    which = [near for term in step.cues("which_one") for near in (*term.before[:1], *term.after[:1])]
    is_of_models = step.cues("models", "conclusion") or step.named("family") or _deciders(better)
    return bool(which and is_of_models) and not any(term.cues("metrics") for term in which)


def _deciders(best: Term) -> list[Term]:
    return [each for each in best.step.named("metric") if is_result(str(each.name("metric")))]


def _asks_for_a_winner(best: Term) -> bool:
    """Unlike `find the best k` and `plot the best model's errors`."""
    step = best.step
    settings = [*step.named("setting"), *step.named("parameter")]
    if step.cues("tuned") or any(not term.cues("loose", "models") for term in settings):
        return False
    is_to_name = step.verb in ("write", "choose") and (_deciders(best) or step.cues("models", "conclusion"))
    return bool(is_to_name) or best.is_judged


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
