"""Which of a model's settings to pin: those that the handout states and the solution has."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from grader.authoring.proposals.required import Required
from grader.authoring.request import (
    Request,
    Values,
    choosing_words,
    is_on_offer,
    values_beside,
)
from grader.authoring.steps import Force, Step, Term, text_of
from grader.authoring.survey import Survey, searched_settings, values_of
from grader.catalog.methods import METHODS
from grader.course.specs import Grid
from grader.facts.models import Model, count_versions
from grader.facts.statistics.variables import key
from grader.terms import Setting

STEM = 6  # letters; `entropi` and `entropy` are one word
_BOUNDS = {"starts": "at_least", "depth": "at_most"}  # beyond these, a student is on the safe side
LAYER_SIZES = "hidden_layer_sizes"
_NEVER_PINNED = ("random_state", "n_jobs", "verbose")
_NESTED = ("pca", "TruncatedSVD")  # one may keep all their components, and use the first few


def pin_settings(required: Required, request: Request, every: Sequence[Required], found: Survey) -> None:
    _pin_numbers(required, request, every)
    if required.count:  # one of several methods, which have few settings in common
        return
    _pin_named_settings(required, request, every)
    _pin_by_value(required, found)
    _pin_by_word(required, found)
    _pin_offset(required, request)
    _pin_layers(required)
    _count_versions(required)


def _guess(required: Required, name: str, value: Any, terms: Iterable[Term]) -> None:
    """Pin a parameter that the handout does not name outright, so that a person confirms its loss."""
    required.settings.setdefault("parameters", {}).setdefault(name, value)
    required.terms += terms
    required.is_guessed = True


def _searched(required: Required) -> list[str]:
    return searched_settings([model for model in required.models if model.validation])


def _orders(required: Required) -> list[Step]:
    """The steps that ask for the model."""
    return [term.step for term in required.terms if term.force == Force.ASKED]


def _spare_words(required: Required) -> list[Term]:
    """Those of its sentences that are asked for, and that nothing has been made of yet."""
    terms = dict.fromkeys(term for step in _orders(required) for term in step.sentence)
    return [term for term in terms if term.force == Force.ASKED and term not in required.terms]


def _is_left_open(term: Term) -> bool:
    return bool(is_on_offer(term) or term.step.cues("or") or choosing_words(term.step))


def _pin_numbers(required: Required, request: Request, every: Sequence[Required]) -> None:
    """As in `k = 5` and `200 trees`."""
    searched = _searched(required)
    for term in _naming_settings(request, required, every):
        name, values = _setting(term, required), values_beside(term)
        if name and values and values.is_list and name not in searched and not choosing_words(term.step):
            # A tree's `depth` is what it grew to, which differs with the rows.
            name = "max_depth" if name == "depth" and values.terms[1:] else name
            if pinned := _pinned(name, values, required.models):
                is_common = name in Grid.model_fields
                target = required.settings if is_common else required.settings.setdefault("parameters", {})
                target.setdefault(name, pinned)
                required.terms += [term, *values.terms]


def _pin_named_settings(required: Required, request: Request, every: Sequence[Required]) -> None:
    """Those whose values are words."""
    for name in ("linkage", "kernel"):
        named = [c for c in request.choices(name) if _is_about(c.terms[0], required, every)]
        firm = (c for c in named if c.force == Force.ASKED and not (c.names[1:] or c.has_unnamed))
        terms = [c.terms[0] for c in firm if not is_on_offer(c.terms[0]) and c.step.verb != "choose"]
        if own := [term for term in terms if term.name(name) in values_of(required.models, name)]:
            required.settings[name] = list(dict.fromkeys(term.name(name) for term in own))
            required.terms += own


def _pin_by_value(required: Required, found: Survey) -> None:
    """As in `a ridge with a penalty of 0.5`: the solution's code gives that number to just one parameter."""
    final = [model for model in required.models if model.is_final and not model.validation]
    fractions = [
        (name, value)
        for name, value in _written(final, required, found)
        if isinstance(value, float) and not value.is_integer()  # a whole number counts anything
    ]
    for term in (term for term in _spare_words(required) if term.word.is_digits):
        given = {name: value for name, value in fractions if value in term.values}
        near = [*term.before[:2], *term.after[:2]]
        is_open = any(each.values or each.cues("at_least", "at_most", "about", "or") for each in near)
        if len(given) == 1 and not (is_open or choosing_words(term.step) or term.step.cues("split")):
            _guess(required, *given.popitem(), [term])


def _pin_by_word(required: Required, found: Survey) -> None:
    """As in `a tree with the entropy criterion`: the solution's code gives that word to a parameter."""
    stated = [term for term in _spare_words(required) if not _is_left_open(term)]
    given: dict[str, dict[str, Term]] = defaultdict(dict)
    for name, value in _written(required.models, required, found):
        quoted = rf"(?i)\b{re.escape(name)} *= *['\"]{re.escape(str(value))}['\"]"
        if isinstance(value, str) and name not in Grid.model_fields and re.search(quoted, found.code):
            given[name] |= {str(value): t for t in stated if t.word.key[:STEM] == key(value)[:STEM]}
    for name, terms in given.items():
        if terms:
            _guess(required, name, list(terms), terms.values())


def _written(models: Sequence[Model], required: Required, found: Survey) -> Iterator[tuple[str, Setting]]:
    """The parameters that the solution's code sets by name, and does not search."""
    left_open = (*_NEVER_PINNED, *_searched(required))
    for name, value in dict.fromkeys(each for model in models for each in model.parameters.items()):
        if name not in left_open and re.search(rf"\b{re.escape(name)} *=", found.code):
            yield name, value


def _pin_offset(required: Required, request: Request) -> None:
    """Its name alone asks for it, anywhere in the handout."""
    terms = [term for term in request.terms if term.force and term.name("parameter") == "offset"]
    if terms and values_of(required.models, "offset") == {"true"}:
        _guess(required, "offset", ["true"], terms[:1])


def _pin_layers(required: Required) -> None:
    """As in `hidden layers of (8,) and (32, 16)`, if the solution has those very networks."""
    bracketed = defaultdict(list)
    for term in dict.fromkeys(term for step in _orders(required) for term in step.item if term.bracket):
        bracketed[term.bracket].append(term)
    lists = [terms for terms in bracketed.values() if all(term.word.is_digits for term in terms)]
    sizes = [str(tuple(map(int, re.findall(r"\d+", text_of(terms))))) for terms in lists]
    stated = list(chain(*lists))
    is_firm = all(term.force == Force.ASKED and not _is_left_open(term) for term in stated)
    if sizes and is_firm and values_of(required.models, LAYER_SIZES).issuperset(sizes):
        required.settings.pop("neurons", None)
        required.settings.pop("layers", None)
        _guess(required, LAYER_SIZES, sizes, stated)


def _count_versions(required: Required) -> None:
    """As in `train three networks`, where the settings that tell them apart were not read."""
    named = (term for term in required.terms if term.force == Force.ASKED and term.name("family"))
    counts = (each for term in named for each in term.before[:1] if each.name("number"))
    count = next((term for term in counts if term.step.verb == "fit"), None)
    versions = count_versions(model for model in required.models if model.is_final)
    if count and versions > 1 and versions in count.values and not required.is_several:
        required.count, required.is_guessed = versions, True
        required.terms.append(count)


def _pinned(name: str, values: Values, models: Sequence[Model]) -> Any:
    bound = values.bound or _BOUNDS.get(name)
    if bound and len(values.terms) == 1:
        return {bound: max(values.terms[0].values)} if values_of(models, name) else None
    own = values.among(values_of([model for model in models if model.is_final] or models, name))
    is_a_search = len(own) > 1 and not any(model.on("test") for model in models)
    return None if is_a_search else own


def _naming_settings(request: Request, required: Required, every: Sequence[Required]) -> list[Term]:
    firmness = Force.ASKED if required.is_sure else Force.MENTIONED
    asked = (term for term in request.terms if term.force >= firmness and not term.step.cues("free"))
    named = [term for term in asked if _setting(term, required)]
    if required.count:  # of `LDA or NMF with 4 topics`, only what either one has
        named = [term for term in named if _setting(term, required) == "components"]
    return [term for term in named if _is_about(term, required, every)]


def _setting(term: Term, required: Required) -> str | None:
    method = METHODS.get(required.kinds[0])
    own = method.settings if method else [name for model in required.models for name in model.settings]
    name = term.name("setting") if term.name("setting") in own else None
    is_everyday = term.cues("loose") and "=" not in "".join(each.gap for each in term.after[:1])
    name = None if is_everyday else name or term.name("parameter")
    is_a_cap = name in ("iterations", "max_iter") and required.kinds != ("network",)
    is_nested = name in ("components", "n_components") and required.kinds[0] in _NESTED
    return None if is_a_cap or is_nested or name in _NEVER_PINNED else name


def _is_about(term: Term, required: Required, every: Sequence[Required]) -> bool:
    """It belongs to the nearest model in its sentence, or else to the only one that could have it."""
    owners = {each: own for own in every for each in own.terms if each.name("family")}
    nearest = next((each for each in [term, *term.before, *term.after] if each in owners), None)
    if nearest:
        return owners[nearest] is required
    has_it = [each for each in every if _setting(term, each) or each.kinds[0] in ("hierarchical", "svm")]
    return has_it == [required]
