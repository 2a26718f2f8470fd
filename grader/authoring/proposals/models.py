"""Which models to ask for, with which settings, and which settings must be chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import Choice, Request, Values, firmest, values_beside
from grader.authoring.steps import Force, Step, Term
from grader.authoring.survey import Survey, kind_of, searched_settings, values_of
from grader.catalog.methods import METHODS, TASKS
from grader.checks.wording import term as term_name
from grader.course.specs import Grid
from grader.facts.models import Model
from grader.language import say

WEIGHT = 16  # of all `fit` checks together
_BOUNDS = {"starts": "at_least", "depth": "at_most"}  # beyond these, a student is on the safe side
_NEVER_PINNED = ("components", "random_state", "n_jobs", "verbose")  # PCA may keep all, and use the first few


@dataclass(eq=False)
class Required:
    """A model that students must fit, or `count` of several."""

    kinds: tuple[str, ...]
    models: list[Model]  # the solution's
    terms: list[Term] = field(default_factory=list)
    count: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def is_sure(self) -> bool:
        return bool(self.terms) and self.terms[0].force == Force.ASKED

    @property
    def spec(self) -> dict[str, Any]:
        return {"model": list(self.kinds)} | ({"at_least": self.count} if self.count else {})


def reported_by(found: Survey) -> list[Required]:
    """Each method whose results the solution shows, with no setting."""
    shown = [model for model in found.models if found.shown([model])] or found.models
    return [Required((kind,), found.of_kind(kind)) for kind in dict.fromkeys(map(kind_of, shown))]


def required_by(request: Request, found: Survey) -> list[Required]:
    named = sorted(_named(request, found), key=lambda each: (not each.is_sure, -len(each.kinds)))
    required: list[Required] = []
    for each in named:
        same = next((other for other in required if _covers(other, each)), None)
        if same:
            same.terms += each.terms
        elif each.models or each.is_sure:
            required.append(each)
    for each in required:
        _pin_settings(each, request, required)
    return required + list(_of_any_method(request, required, found))


def _covers(one: Required, other: Required) -> bool:
    """A method that is offered as one of several, and is named again later, is still one of several."""
    return set(other.kinds) <= set(one.kinds)


def _named(request: Request, found: Survey) -> Iterator[Required]:
    choices = [c for c in request.choices("family") if not c.has_unnamed and {*c.names} - {"other", "rules"}]
    choices += [c for c in request.choices("class") if c.terms[0].name("family") in (None, "other")]
    for sentence in {id(choice.step.sentence): choice.step.sentence for choice in choices}.values():
        own = [choice for choice in choices if choice.step.sentence is sentence]
        kinds = tuple(dict.fromkeys(name for choice in own for name in choice.names if name != "other"))
        count = next((term for term in sentence if _counts_among(term)), None)
        if count and min(count.values) < len(kinds):
            terms = [term for choice in own for term in choice.terms]
            yield Required(kinds, found.of_kind(*kinds), [*terms, count], int(min(count.values)))
        else:
            yield from (_one_of(choice, found) for choice in own)


def _one_of(choice: Choice, found: Survey) -> Required:
    kinds = tuple(name for name in choice.names if name != "other")
    terms = sorted(choice.terms, key=lambda term: term.force)
    return Required(kinds, found.of_kind(*kinds), terms, 1 if kinds[1:] else None)


def _counts_among(term: Term) -> bool:
    """As in `two of these` and `at least two models`."""
    follows = term.after[:2]
    is_counted = any(each.cues("models") for each in follows) or any(e.cues("among") for e in follows[:1])
    return bool(term.values) and is_counted and min(term.values) in range(1, 10)


def _of_any_method(request: Request, required: Sequence[Required], found: Survey) -> Iterator[Required]:
    """Where the handout leaves the method to the student, or asks for more models than it names."""
    counts = firmest(t for t in request.terms if t.force and _counts_among(t) and t.step.verb != "write")
    counts = [term for term in counts if any(each.cues("models") for each in term.after[:2])]
    for task in TASKS:
        models = found.of_kind(task)
        named = [each for each in required if each.is_sure and set(each.models) & set(models)]
        methods = len(set(map(kind_of, models)))
        count = next((term for term in counts if min(term.values) <= methods), None)
        number = int(min(count.values)) if count else 1
        steps = [step for step in request.steps if step.verb == "fit" and step.is_instruction]
        is_wanted = (count or steps) and not (named and number == 1) and _is_the_point(models, found)
        if is_wanted and number > sum(each.count or 1 for each in named):
            terms = [count] if count else steps[0].terms[:1]
            yield Required((task,), models, terms, number if number > 1 else None)


def _is_the_point(models: Sequence[Model], found: Survey) -> bool:
    """An analysis of variance fits a model too, but only on the way."""
    is_applied = any(model.on("test") or model.validation or model.clusters is not None for model in models)
    return is_applied or (bool(models) and all(test.is_incidental for test in found.tests))


def _pin_settings(required: Required, request: Request, every: Sequence[Required]) -> None:
    """Only those that the handout states and the solution has."""
    final = [model for model in required.models if model.is_final]
    searched = searched_settings([model for model in required.models if model.validation])
    for term in _naming_settings(request, required, every):
        name, values = _setting(term, required), values_beside(term)
        if not (name and values and values.is_list) or name in searched or _is_choosing(term.step):
            continue
        if pinned := _pinned(name, values, final):
            target = (
                required.settings
                if name in Grid.model_fields
                else required.settings.setdefault("parameters", {})
            )
            target.setdefault(name, pinned)
            required.terms += [term, *values.terms]
    for name in ("linkage", "kernel"):
        named = [c for c in request.choices(name) if _is_about(c.terms[0], required, every)]
        listed = [c.names[0] for c in named if c.force == Force.ASKED and not (c.names[1:] or c.has_unnamed)]
        if own := [value for value in dict.fromkeys(listed) if value in values_of(final, name)]:
            required.settings[name] = own


def _pinned(name: str, values: Values, final: Sequence[Model]) -> Any:
    bound = values.bound or _BOUNDS.get(name)
    if bound and len(values.terms) == 1:
        return {bound: max(values.terms[0].values)} if values_of(final, name) else None
    own = values.among(values_of(final, name))
    is_a_search = len(own) > 1 and final[0].task == "unsupervised"
    return None if is_a_search else own


def _naming_settings(request: Request, required: Required, every: Sequence[Required]) -> list[Term]:
    asked = (term for term in request.terms if term.force == Force.ASKED and not term.step.cues("free"))
    return [term for term in asked if _is_about(term, required, every)] if not required.count else []


def _setting(term: Term, required: Required) -> str | None:
    method = METHODS.get(required.kinds[0])
    name = term.name("setting") if method and term.name("setting") in method.settings else None
    is_everyday = term.cues("loose") and "=" not in "".join(each.gap for each in term.after[:1])
    name = None if is_everyday else name or term.name("parameter")
    return None if name in _NEVER_PINNED else name


def _is_about(term: Term, required: Required, every: Sequence[Required]) -> bool:
    """It belongs to the nearest model in its sentence, or else to the only one that could have it."""
    owners = {each: own for own in every for each in own.terms if each.name("family") or each.name("class")}
    nearest = next((each for each in [term, *term.before, *term.after] if each in owners), None)
    if nearest:
        return owners[nearest] is required
    has_it = [each for each in every if _setting(term, each) or each.kinds[0] in ("hierarchical", "svm")]
    return has_it == [required]


def fits(required: Sequence[Required]) -> Iterator[Proposal]:
    for each in required:
        names = list(map(term_name, each.kinds))
        title = names[0] if not each.count else say("terms.some_of", count=each.count, names=names)
        is_by_hand = any(model.known_by == "hand" for model in each.models)
        yield Proposal(
            "models" if each.kinds[1:] else each.kinds[0], "fit",
            [each.spec | each.settings, each.spec] if each.settings else [each.spec], WEIGHT / len(required),
            "The solution writes it from scratch; a library's will pass too." if is_by_hand else "",
            each.terms, say("terms.any_of", names=names) if each.count == 1 else title, topics=each.kinds,
        )  # fmt: skip


def _is_choosing(step: Step) -> bool:
    return step.verb == "choose" or bool(step.cues("tuned"))


def choices(request: Request, required: Sequence[Required], found: Survey) -> Iterator[Proposal]:
    """One check for each model and setting that a step says to choose."""
    seen: set[tuple[Required, str]] = set()
    searching = [each for each in required if each.terms and _searches(each.models)]
    for step in sorted(filter(_is_choosing, request.steps), key=lambda step: not step.is_instruction):
        verbs = firmest(t for t in step.terms if t.force and (t.cues("tuned") or t.name("verb") == "choose"))
        for each in _meant(step, searching) if verbs else ():
            named = _chosen_in(step, each)
            for name, term in named.items() or ([("", verbs[0])] if _tunes(step, each) else []):
                if (each, name) not in seen and not (name == "" and any(own is each for own, _ in seen)):
                    seen.add((each, name))
                    yield _choose(each, name, [verbs[0], term], 8 / max(len(named), 1) / len(searching))


def _searches(models: Sequence[Model]) -> bool:
    return bool(searched_settings(models)) or any(m.validation and not m.validation.scores for m in models)


def _meant(step: Step, searching: Sequence[Required]) -> Sequence[Required]:
    for terms in (step.sentence, step.item):
        if named := [each for each in searching if set(each.terms) & set(terms)]:
            return named
    return searching


def _tunes(step: Step, required: Required) -> bool:
    """`Choose the best model` names no setting, and asks for no search."""
    return bool(step.cues("tuned")) and required.models[0].task != "unsupervised"


def _chosen_in(step: Step, required: Required) -> dict[str, Term]:
    searched = searched_settings(required.models)
    named = {
        name: term
        for term in reversed(step.sentence)
        for name in (term.name("setting"), term.name("parameter"))
        if name and term.force and not term.cues("loose")
        if name in searched or (not searched and name == term.name("parameter"))
    }
    is_an_elbow = "k" in searched and required.models[0].task == "unsupervised" and step.cues("tuned")
    return named or ({"k": step.cues("tuned")[0]} if is_an_elbow else {})


def _choose(required: Required, name: str, terms: list[Term], weight: float) -> Proposal:
    item = terms[0].step.item
    spec = required.spec | ({"setting": name} if name else {})
    folds = {model.validation.folds for model in required.models if model.validation}
    beside = (values_beside(term) for term in item if term.force and term.name("setting") == "folds")
    stated = next((values for values in beside if values and values.among(folds)), None)
    is_exact = stated and stated.is_list and not stated.bound
    specs = [spec | {"folds": stated.among(folds)[0]}, spec] if stated and is_exact else [spec]
    is_validated = any(term.name("rows") == "validation" or term.cues("tuned") for term in item)
    return Proposal(
        f"choose-{name or 'settings'}", "choose", specs, weight,
        "It is chosen without the test rows, and then used. Each student may end with another value.",
        [*terms, *(stated.terms if stated else ())],
        confirm=not (required.is_sure and (is_validated or required.models[0].task == "unsupervised")),
    )  # fmt: skip
