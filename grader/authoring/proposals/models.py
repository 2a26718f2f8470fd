"""Which models to ask for, with which settings, and which settings must be chosen."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import (
    Choice,
    Request,
    Values,
    choosing_words,
    count_in,
    firmest,
    is_on_offer,
    values_beside,
)
from grader.authoring.steps import Force, Term, text_of
from grader.authoring.survey import Survey, kind_of, searched_settings, values_of
from grader.catalog.methods import METHODS, TASKS
from grader.checks.wording import term as term_name
from grader.course.specs import Grid
from grader.facts.models import Model, count_versions
from grader.facts.statistics.variables import key
from grader.language import say

WEIGHT = 16  # of all `fit` checks together
STEM = 6  # letters; `entropi` and `entropy` are one word
_BOUNDS = {"starts": "at_least", "depth": "at_most"}  # beyond these, a student is on the safe side
LAYER_SIZES = "hidden_layer_sizes"
_NEVER_PINNED = ("random_state", "n_jobs", "verbose")
_NESTED = ("pca", "TruncatedSVD")  # one may keep all their components, and use the first few


@dataclass(eq=False)
class Required:
    """A model that students must fit, or `count` of several."""

    kinds: tuple[str, ...]
    models: list[Model]  # the solution's
    terms: list[Term] = field(default_factory=list)
    count: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    is_partial: bool = False  # the handout names more than the solution fits
    is_guessed: bool = False  # a setting is pinned by its value alone
    is_unknown: bool = False  # it is counted from instructions whose methods the vocabulary lacks

    @property
    def is_sure(self) -> bool:
        return bool(self.terms) and self.terms[0].force == Force.ASKED and not self.is_unknown

    @property
    def is_tested(self) -> bool:
        return any(model.on("test") for model in self.models)

    @property
    def is_several(self) -> bool:
        """It stands for more than one model, as `k = 3, 5 and 7` and `any two of these` do."""
        values = [*self.settings.values(), *self.settings.get("parameters", {}).values()]
        return (self.count or 1) > 1 or any(isinstance(each, list) and each[1:] for each in values)

    @property
    def spec(self) -> dict[str, Any]:
        return {"model": list(self.kinds)} | ({"at_least": self.count} if self.count else {})


def models_of(required: Sequence[Required]) -> list[Model]:
    return list(dict.fromkeys(model for each in required for model in each.models))


def which_models(
    meant: Sequence[Required], every: Sequence[Required], terms: Iterable[Term]
) -> dict[str, Any]:
    """The keys of a `show` check. Of `different models`, a student may report only the one that they keep."""
    kinds = [kind for each in meant for kind in each.kinds]
    is_of_each = any(term.step.cues("every", "compare") for term in terms)
    if len(meant) == 1 and any(term.cues("several") for term in meant[0].terms) and not is_of_each:
        return {"model": kinds, "at_least": 1}
    return {} if len(meant) == len(every) else {"model": kinds}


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
        _pin_settings(each, request, required)
        _pin_named_settings(each, request, required)
        _pin_by_value(each, found)
        _pin_by_word(each, found)
        _pin_offset(each, request)
        _pin_layers(each)
        _count_versions(each)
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


def _pin_settings(required: Required, request: Request, every: Sequence[Required]) -> None:
    """Only those that the handout states and the solution has."""
    searched = searched_settings([model for model in required.models if model.validation])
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
    for name in ("linkage", "kernel") if not required.count else ():
        named = [c for c in request.choices(name) if _is_about(c.terms[0], required, every)]
        firm = (c for c in named if c.force == Force.ASKED and not (c.names[1:] or c.has_unnamed))
        terms = [c.terms[0] for c in firm if not is_on_offer(c.terms[0]) and c.step.verb != "choose"]
        if own := [term for term in terms if term.name(name) in values_of(required.models, name)]:
            required.settings[name] = list(dict.fromkeys(term.name(name) for term in own))
            required.terms += own


def _pin_by_value(required: Required, found: Survey) -> None:
    """As in `a ridge with a penalty of 0.5`: the solution's code gives that number to just one parameter."""
    steps = [term.step for term in required.terms if term.force == Force.ASKED and not required.count]
    stated = {t for step in steps for t in step.sentence if t.force == Force.ASKED and t.word.is_digits}
    final = [model for model in required.models if model.is_final and not model.validation]
    searched = searched_settings([model for model in required.models if model.validation])
    for term in sorted(stated - set(required.terms), key=lambda term: term.word.start):
        given = {
            name: value
            for model in final
            for name, value in model.parameters.items()
            if value in term.values and name not in (*_NEVER_PINNED, *searched)
            if isinstance(value, float) and not value.is_integer()  # a whole number counts anything
            if re.search(rf"\b{re.escape(name)} *=", found.code)
        }
        near = [*term.before[:2], *term.after[:2]]
        is_open = any(each.values or each.cues("at_least", "at_most", "about", "or") for each in near)
        if len(given) == 1 and not (is_open or choosing_words(term.step) or term.step.cues("split")):
            required.settings["parameters"] = given | required.settings.get("parameters", {})
            required.terms.append(term)
            required.is_guessed = True


def _pin_by_word(required: Required, found: Survey) -> None:
    """As in `a tree with the entropy criterion`: the solution's code gives that word to a parameter."""
    steps = [term.step for term in required.terms if term.force == Force.ASKED and not required.count]
    firm = (t for step in steps for t in step.sentence if t.force == Force.ASKED and t not in required.terms)
    stated = [t for t in firm if not (is_on_offer(t) or t.step.cues("or") or choosing_words(t.step))]
    searched = searched_settings([model for model in required.models if model.validation])
    given: dict[str, dict[str, Term]] = defaultdict(dict)
    for name, value in (each for model in required.models for each in model.parameters.items()):
        is_open = name in (*Grid.model_fields, *searched) or not isinstance(value, str)
        if not is_open and re.search(
            rf"(?i)\b{re.escape(name)} *= *['\"]{re.escape(str(value))}['\"]", found.code
        ):
            given[name] |= {str(value): t for t in stated if t.word.key[:STEM] == key(str(value))[:STEM]}
    for name, terms in ((name, terms) for name, terms in given.items() if terms):
        required.settings.setdefault("parameters", {}).setdefault(name, list(terms))
        required.terms += terms.values()
        required.is_guessed = True


def _pin_offset(required: Required, request: Request) -> None:
    """Its name alone asks for it, anywhere in the handout."""
    terms = [term for term in request.terms if term.force and term.name("parameter") == "offset"]
    if terms and not required.count and values_of(required.models, "offset") == {"true"}:
        required.settings.setdefault("parameters", {})["offset"] = ["true"]
        required.terms.append(terms[0])
        required.is_guessed = True


def _count_versions(required: Required) -> None:
    """As in `train three networks`, where the settings that tell them apart were not read."""
    counts = (t.before[0] for t in required.terms if t.force == Force.ASKED and t.name("family") and t.before)
    count = next((term for term in counts if term.name("number") and term.step.verb == "fit"), None)
    versions = count_versions(model for model in required.models if model.is_final)
    if count and not (required.count or required.is_several) and _count(count) == versions > 1:
        required.count, required.is_guessed = versions, True
        required.terms.append(count)


def _pin_layers(required: Required) -> None:
    """As in `hidden layers of (8,) and (32, 16)`, if the solution has those very networks."""
    steps = [term.step for term in required.terms if term.force == Force.ASKED and not required.count]
    bracketed = defaultdict(list)
    for term in dict.fromkeys(t for step in steps for t in step.item if t.bracket and t.force == Force.ASKED):
        bracketed[term.bracket].append(term)
    lists = [terms for terms in bracketed.values() if all(term.word.is_digits for term in terms)]
    sizes = [str(tuple(map(int, re.findall(r"\d+", text_of(terms))))) for terms in lists]
    if (
        sizes
        and values_of(required.models, LAYER_SIZES).issuperset(sizes)
        and not any(
            is_on_offer(terms[0]) or terms[0].step.cues("or") or choosing_words(terms[0].step)
            for terms in lists
        )
    ):
        required.settings.pop("neurons", None)
        required.settings.pop("layers", None)
        required.settings.setdefault("parameters", {})[LAYER_SIZES] = sizes
        required.terms += [term for terms in lists for term in terms]
        required.is_guessed = True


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
