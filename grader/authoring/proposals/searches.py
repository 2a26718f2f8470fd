"""Which settings must be chosen, and which models cross-validated."""

from collections.abc import Iterator, Sequence
from typing import Any

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.required import Required
from grader.authoring.proposals.results import models_meant, without_overlap
from grader.authoring.request import Request, Values, choosing_words, count_in, firmest, values_beside
from grader.authoring.steps import Force, Step, Term
from grader.authoring.survey import searched_settings, values_of
from grader.checks.lineup import by_method
from grader.course.specs import Grid
from grader.language import say
from grader.terms import Setting

WEIGHT = 9  # of all `choose` checks together
_COMMENT = "It is chosen without the test rows, and then used. Each student may end with another value."


def asked(request: Request, required: Sequence[Required]) -> Iterator[Proposal]:
    """One check for each model and setting that a step says to choose."""
    searching = [each for each in required if each.terms and _searches(each)]
    chosen: dict[Required, dict[str, list[Term]]] = {each: {} for each in searching}
    for step in sorted(request.steps, key=lambda step: (not step.is_instruction, not _tuning(step))):
        verbs = choosing_words(step)
        for each in _meant(step, searching) if verbs else ():
            for name, term in _chosen_in(step, each).items():
                chosen[each].setdefault(name, [verbs[0], term])
    for each, names in chosen.items():
        named = {name: terms for name, terms in names.items() if name != "any"} or names
        for name, terms in named.items():
            is_ordered = _is_to_be_tuned(each, terms[0].step, required)
            yield _choose(each, name, terms, WEIGHT / len(named) / len(searching), request, is_ordered)
    yield from _candidates(request, searching)
    yield from _cross_validation(request, [each for each in required if not chosen.get(each)])


def _tuning(step: Step) -> list[Term]:
    return [term for term in step.cues("tuning") if term.force == Force.ASKED]


def _is_to_be_tuned(model: Required, step: Step, every: Sequence[Required]) -> bool:
    """The step says to tune, and leaves no doubt that this model is meant."""
    if not (words := _tuning(step)) or count_in(step.terms, "models") or step.cues("or", "free"):
        return False
    is_named = not set(model.terms).isdisjoint(step.item) or bool(step.cues("every"))
    return len(every) == 1 or (is_named and not models_meant(words[0], [model], every)[1])


def _candidates(request: Request, searching: Sequence[Required]) -> Iterator[Proposal]:
    """Each value of a list such as `k = 3, 5 and 7` is tried, and so are the ends of `k = 2 to 8`."""
    seen = set()
    for term in (term for term in request.terms if term.force == Force.ASKED and not term.cues("loose")):
        is_common = term.name("setting") in Grid.model_fields
        name, meant = term.name("setting" if is_common else "parameter"), _meant(term.step, searching)
        values = values_beside(term) if name and len(meant) == 1 else None
        if name and values and name in searched_settings(meant[0].models):
            own = _to_be_tried(values, values_of(meant[0].models, name))
            if own[1:] and not meant[0].count and (meant[0], name) not in seen:
                seen.add((meant[0], name))
                listed: dict[str, Any] = {name: own} if is_common else {"parameters": {name: own}}
                spec = meant[0].spec | {"setting": name} | listed
                yield Proposal(
                    f"tried-{name}",
                    "choose",
                    [spec],
                    3,
                    "Each is tried.",
                    [term, *values.terms],
                    confirm=True,
                )


def _to_be_tried(values: Values, tried: set[Setting]) -> list[float]:
    """A range counts only if the solution goes through all of it. `Between 1 and 20` may skip its ends."""
    own = values.among(tried)
    if values.is_list:
        return own
    around = [*values.terms[0].before[:2], *values.terms[0].after[:1]]
    is_whole = len(own) == 2 and tried.issuperset(range(int(own[0]), int(own[1]) + 1)) and own[0] >= 1
    return own if is_whole and not any(term.cues("between", "or", "about") for term in around) else []


def suggested(required: Sequence[Required]) -> Iterator[Proposal]:
    for each in filter(_searches, required):
        setting = {"setting": "k"} if _has_no_response(each) else {}
        yield Proposal("choose", "choose", [each.spec | setting], WEIGHT, _COMMENT, topics=["choose"])


def _searches(required: Required) -> bool:
    """A model such as `RidgeCV` chooses by itself, and gives no scores."""
    models = required.models
    return bool(searched_settings(models)) or any(m.validation and not m.validation.scores for m in models)


def _has_no_response(required: Required) -> bool:
    return required.models[0].task == "unsupervised"


def _meant(step: Step, searching: Sequence[Required]) -> Sequence[Required]:
    for terms in (step.sentence, step.item):
        if named := [each for each in searching if set(each.terms) & set(terms)]:
            return without_overlap(named)
    return without_overlap(searching)


def _chosen_in(step: Step, required: Required) -> dict[str, Term]:
    """`Tune it` leaves the setting open, and `choose the best model` asks for no search."""
    searched, named = searched_settings(required.models), dict[str, Term]()
    for term in (term for term in step.sentence if term.force and not term.cues("loose", "cross_validation")):
        known = [name for name in (term.name("setting"), term.name("parameter")) if name in searched]
        if name := next(iter(known), None) if searched else term.name("parameter"):
            named.setdefault(name, term)
    if named or not (tuned := step.cues("tuned")):
        return named
    return {"k" if _has_no_response(required) else "any": tuned[0]}


def _choose(
    required: Required, name: str, terms: list[Term], weight: float, request: Request, is_ordered: bool
) -> Proposal:
    item = terms[0].step.item
    spec = required.spec | ({} if name == "any" else {"setting": name})
    if required.count:  # the solution may tune its best model alone
        tuned = [group for group in by_method(required.models) if searched_settings(group)]
        spec["at_least"] = min(required.count, max(len(tuned), 1))
    folds, stating = _folds(item, [required])
    if not folds and not any(term.name("setting") == "folds" for term in item):
        folds, stating = _folds([t for t in request.terms if t.step.verb != "show"], [required])
    is_validated = any(term.name("rows") == "validation" or term.cues("search") for term in item)
    is_validated = is_validated or bool(folds)
    return Proposal(
        "choose" if name == "any" else f"choose-{name}", "choose", [spec | folds, spec] if folds else [spec],
        weight, _COMMENT, [*terms, *stating], topics=["choose"],
        confirm=not (required.is_sure and (is_ordered or is_validated or _has_no_response(required))),
    )  # fmt: skip


def _folds(
    terms: Sequence[Term], required: Sequence[Required], least: Force = Force.ASKED
) -> tuple[dict[str, Any], Sequence[Term]]:
    """The number that these words state and the solution has, with the words."""
    own = {model.validation.folds for each in required for model in each.models if model.validation}
    for term in (term for term in terms if term.force >= least and term.name("setting") == "folds"):
        values = values_beside(term)
        if values and values.is_list and not values.bound and values.among(own):
            return {"folds": values.among(own)[0]}, values.terms
    return {}, ()


def _cross_validation(request: Request, unchosen: Sequence[Required]) -> Iterator[Proposal]:
    """Where it scores the models, and chooses nothing."""
    validated = [
        each for each in unchosen if any(m.validation and m.validation.folds != 1 for m in each.models)
    ]
    terms = firmest(t for t in request.terms if t.force and t.cues("cross_validation"))
    if validated and terms:
        folds, stating = _folds(firmest(request.terms), validated, Force.MENTIONED)
        is_told = any(term.force < Force.ASKED for term in stating)
        yield Proposal(
            "cross-validation", "cross_validation", [folds], WEIGHT, "", [*terms, *stating],
            say("folds.label"), confirm=is_told or bool(terms[0].step.cues("or")),
        )  # fmt: skip
