"""Which models to ask for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.required import Required, models_of
from grader.authoring.proposals.settings import pin_settings
from grader.authoring.request import (
    Choice,
    Request,
    count_in,
    firmest,
)
from grader.authoring.steps import Force, Term
from grader.authoring.survey import Survey, kind_of
from grader.catalog.methods import METHODS, TASKS
from grader.checks.wording import term as term_name
from grader.facts.models import Model
from grader.language import say

WEIGHT = 16  # of all `fit` checks together


def reported_by(found: Survey) -> list[Required]:
    """Each method whose results the solution shows, with no setting."""
    shown = [model for model in found.models if found.shown([model])] or found.models
    return [Required((kind,), found.of_kind(kind)) for kind in dict.fromkeys(map(kind_of, shown))]


def as_coded(required: Sequence[Required], found: Survey) -> list[Required]:
    """Where the handout gives the code, it leaves no method open."""
    named = [each for each in required if each.kinds[0] not in TASKS]
    return [*named, *(each for each in reported_by(found) if set(each.models).isdisjoint(models_of(named)))]


def required_by(request: Request, found: Survey) -> list[Required]:
    named = sorted(_named(request, found), key=lambda each: (not each.is_sure, -len(each.kinds)))
    required: list[Required] = []
    for each in named:
        same = next((other for other in required if _covers(other, each)), None)
        if same:
            same.terms += each.terms
        elif each.models or (each.is_sure and not any(map(found.holds_within, each.kinds))):
            required.append(each)
    required = _as_the_solution_reads_it(required)
    for each in required:
        pin_settings(each, request, required, found)
    for any_one in list(_of_any_method(request, required, found)):
        required = _with_any_method(any_one, required)
    return required


def _with_any_method(any_one: Required, required: list[Required]) -> list[Required]:
    """One fit must not meet both `any classifier` and a method that is only mentioned.

    If the solution uses no other method, the mention is taken at its word. Otherwise it was an example.
    """
    mentioned = [each for each in required if not each.is_sure and set(each.models) <= set(any_one.models)]
    if len(mentioned) >= (any_one.count or 1) and set(models_of(mentioned)) == set(any_one.models):
        mentioned[0].terms += any_one.terms
        return required
    return [*(each for each in required if each not in mentioned), any_one]


def _as_the_solution_reads_it(required: list[Required]) -> list[Required]:
    """A solution that fits only some of the named methods shows that they are a list to pick from."""
    for is_clustering in (False, True):
        listed = [each for each in required if each.is_sure and _clusters(each.kinds[0]) == is_clustering]
        fitted = [each for each in listed if each.models]
        if fitted and len(fitted) < len(listed):
            kinds = tuple(kind for each in listed for kind in each.kinds)
            models = list(dict.fromkeys(model for each in fitted for model in each.models))
            terms = [term for each in listed for term in each.terms]
            merged = Required(kinds, models, terms, sum(each.count or 1 for each in fitted), is_partial=True)
            required = [merged, *(each for each in required if each not in listed)]
    return required


def _clusters(kind: str) -> bool | None:
    """None for a method that stands in for no other."""
    task = METHODS.get(kind, METHODS["other"]).task
    return None if task == "other" or kind == "naive" else task == "clustering"


def _covers(one: Required, other: Required) -> bool:
    """A method that is offered as one of several, and is named again later, is still one of several."""
    return set(other.kinds) <= set(one.kinds)


def _choices(request: Request) -> list[Choice]:
    """`Explain why k-means would fail` asks for no fit."""
    choices = [c for c in request.choices("family") if not c.has_unnamed and "other" not in c.names]
    choices = [choice for choice in choices if choice.names != ("rules",)]
    return [choice for choice in choices if choice.step.verb != "write"] or choices


def _named(request: Request, found: Survey) -> Iterator[Required]:
    by_item = defaultdict(list)
    for choice in _choices(request):
        by_item[id(choice.step.item)].append(choice)
    for own in by_item.values():
        kinds = tuple(dict.fromkeys(name for choice in own for name in choice.names))
        count = count_in((term for term in own[0].step.item if term.step.verb != "write"), "models")
        if count and min(count.values) < len(kinds) and _leads(count, own):
            terms = firmest(term for choice in own for term in choice.terms)
            yield Required(kinds, found.of_kind(*kinds), [*terms, count], int(min(count.values)))
        else:
            yield from (_one_of(choice, found) for choice in own)


def _leads(count: Term, choices: Sequence[Choice]) -> bool:
    return all(choice.terms[0].word.start > count.word.start for choice in choices)


def _one_of(choice: Choice, found: Survey) -> Required:
    kinds = choice.names
    return Required(kinds, found.of_kind(*kinds), firmest(choice.terms), 1 if kinds[1:] else None)


def _of_any_method(request: Request, required: Sequence[Required], found: Survey) -> Iterator[Required]:
    """Where the handout leaves the method to the student, or asks for more models than it names."""
    fitting = firmest(step.terms[0] for step in request.steps if step.verb == "fit" or step.cues("models"))
    for task in TASKS:
        models = found.of_kind(task)
        if task == "reducer" and len(models) < len(found.models):
            continue  # it only prepares or draws the data
        is_mentioned = not set(models).isdisjoint(models_of(required))
        verbs = fitting or ([] if is_mentioned else firmest(request.terms))
        if verbs and models and (_is_the_point(models, found) or request.cues("regression")):
            yield from _beyond_the_named(Required((task,), models, verbs[:1]), request, required)


def _beyond_the_named(
    any_one: Required, request: Request, required: Sequence[Required]
) -> Iterator[Required]:
    named = [each for each in required if each.is_sure and set(each.models) & set(any_one.models)]
    methods = len(set(map(kind_of, any_one.models)))
    counts = [term for term in _counts_of_models(request) if _count(term) <= methods][:1]
    baselines = [each for each in named if each.kinds == ("naive",)]  # not the model that is asked for
    number = max(_count(counts[0]) if counts else 1, min(len(baselines) + 1, methods))
    known = sum(each.count or 1 for each in named)
    unknown = _unknown_methods(request)
    others = {kind_of(model) for model in any_one.models if model not in models_of(required)}
    if not counts and number < known + len(unknown) <= methods and 0 < len(unknown) <= len(others):
        yield replace(any_one, terms=unknown, count=known + len(unknown), is_unknown=True)
    elif number > known:
        yield replace(any_one, terms=counts or any_one.terms, count=number if number > 1 else None)


def _unknown_methods(request: Request) -> list[Term]:
    """A word for each instruction such as `fit a quantile regression`, unless an earlier one has it."""
    found: dict[str, Term] = {}
    for step in request.steps:
        if step.verb == "fit" and step.is_instruction and not step.named("family"):
            nouns = step.cues("models", "regression")
            beside = (term for noun in nouns for term in (*noun.before[:1], *noun.after[:1]))
            words = [term for term in beside if term.is_plain and term.force == Force.ASKED]
            if words and found.keys().isdisjoint(term.word.key for term in words):
                found[words[0].word.key] = words[0]
    return list(found.values())


def _counts_of_models(request: Request) -> list[Term]:
    """As in `try three models` and, after those, `try different models`."""
    steps = [step for step in request.steps if step.verb != "write" and step.is_instruction]
    counts = filter(None, (count_in(step.terms, "models") for step in steps))
    vague = (term for step in steps for term in step.cues("several") if term.force == Force.ASKED)
    vague = (term for term in vague if not any(each.cues("ways") for each in term.after[:2]))
    return [term for term in [*counts, *vague] if any(each.cues("models") for each in term.after[:2])]


def _count(term: Term) -> int:
    return int(min(term.values, default=2))


def _is_the_point(models: Sequence[Model], found: Survey) -> bool:
    """An analysis of variance fits a model too, but only on the way."""
    is_applied = any(model.on("test") or model.validation or model.clusters is not None for model in models)
    return is_applied or all(test.is_incidental for test in found.tests)


def fits(required: Sequence[Required], found: Survey) -> Iterator[Proposal]:
    for each in required:
        names = list(map(term_name, each.kinds))
        title = say("terms.some_of", count=each.count, names=names) if each.count else names[0]
        title = say("terms.any_of", names=names) if each.count == 1 else title
        yield Proposal(
            "models" if each.kinds[1:] else each.kinds[0], "fit",
            [each.spec | settings for settings in _ever_fewer(each.settings)], WEIGHT / len(required),
            _left_open(each, found), each.terms, title, each.is_guessed or each.is_unknown,
            topics=[*each.kinds, *map(kind_of, each.models)],
            loosened="it does not fit all the methods that the handout names." if each.is_partial else "",
        )  # fmt: skip


def _ever_fewer(settings: dict[str, Any]) -> list[dict[str, Any]]:
    """All, each alone, and none. Three linkages may be asked for, and a K for just one of them."""
    lists_first = sorted(settings.items(), key=lambda each: not (isinstance(each[1], list) and each[1][1:]))
    alone = [{name: value} for name, value in lists_first] if len(settings) > 1 else []
    return [settings, *alone, {}] if settings else [{}]


def _left_open(required: Required, found: Survey) -> str:
    written = {
        f"{name} {value:g}": None
        for model in required.models
        for name, value in model.settings.items()
        if model.is_final and isinstance(value, float) and value in found.literals - {1}
        if name not in required.settings
    }
    return f"Left open, though the solution sets them: {', '.join(written)}." if written else ""
