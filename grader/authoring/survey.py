"""What a solution asks of a student: which of its models matter, and which of their values it shows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.authoring.families import MAIN_SETTINGS, UNSUPERVISED, metrics_of
from grader.authoring.from_scratch import with_scratch_models
from grader.authoring.workshop import Workshop
from grader.checks.case import Case
from grader.checks.matching import Matcher, binding, telling_digits
from grader.checks.rules.importance import check_importance
from grader.checks.rules.plots import check_plot
from grader.checks.rules.showing import CLASS_RATES
from grader.course.plot_specs import PlotKind
from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.language import verbatim
from grader.reading.mention import Mention
from grader.terms import Family, Settings

MOST_LISTED = 6  # more settings of one family than this are a search, which a student may do in another way
CHOOSABLE = ("k", "trees", "depth", "rate", "neurons")
_OWN_FIGURES: dict[Family, PlotKind] = {"hierarchical": "dendrogram", "tree": "tree"}


class Asked(NamedTuple):
    metric: str
    rows: str | None
    per_class: bool


@dataclass(eq=False)
class Variant:
    """The fits of one family with the same settings, of those that a rubric would name."""

    family: Family
    settings: Settings
    models: list[Model]
    shown: list[Asked] = field(default_factory=list)


@dataclass(frozen=True)
class Search:
    """A setting that was chosen by validation, so that each student may end with another value."""

    family: Family
    setting: str
    candidates: list[float]  # empty for a whole range
    models: list[Model]


@dataclass(frozen=True)
class Survey:
    case: Case
    code: str
    main: list[Variant]
    aside: list[Variant]  # tried on the way
    searches: list[Search]
    literals: set[float]  # the numbers in the code

    @property
    def models(self) -> list[Model]:
        return [model for variant in self.main for model in variant.models]


def survey(workshop: Workshop) -> Survey:
    case, from_scratch = with_scratch_models(workshop)
    families: dict[Family, list[Model]] = defaultdict(list)
    for model in [*(m for m in case.all_models if m.known_by == "library"), *from_scratch]:
        is_forest = case.is_of(model, "forest") and not case.evidence.mentions("bagging")
        families["forest" if is_forest else model.family].append(model)
    families.pop("rules", None)
    searches = {family: list(_searches(family, models)) for family, models in families.items()}
    written = {*workshop.literals, *re.findall(r"[a-z]+", workshop.code.lower())}
    groups = [_variants(family, models, searches[family], written) for family, models in families.items()]
    every = [variant for variants in groups for variant in variants]
    _note_shown(every, case)
    for variant in every:
        if searches[variant.family]:  # validation scores are then the search's
            variant.shown = [asked for asked in variant.shown if asked.rows != "validation"]
    any_shown = any(variant.shown for variant in every)
    main = [variant for variants in groups for variant in _main(variants, any_shown, case)]
    kept = {model for variant in main for model in variant.models}
    aside = [variant for variant in every if not kept.intersection(variant.models)]
    asked = [search for family in dict.fromkeys(v.family for v in main) for search in searches[family]]
    return Survey(case, workshop.code, main, aside, asked, workshop.literals)


def _searches(family: Family, models: Sequence[Model]) -> Iterator[Search]:
    validated = [model for model in models if model.validation]
    capped = any(model.validation and model.validation.cap for model in validated)
    for name in CHOOSABLE:
        values = sorted({value for m in validated if isinstance(value := m.settings.get(name), float)})
        tested = {model.settings.get(name) for model in models if model.on("test")}
        if name == "trees" and capped:
            yield Search(family, name, [], validated)
        elif len(values) > 1 and not tested.issuperset(values):  # if all go on to the test, none was chosen
            yield Search(family, name, values if len(values) <= MOST_LISTED else [], validated)


def _variants(
    family: Family, models: list[Model], searches: Sequence[Search], written: set[object]
) -> list[Variant]:
    """A setting counts if it varies or the code spells it out; a default differs between libraries."""
    fitted = [model for model in models if not model.validation]
    searched = {search.setting for search in searches}
    if searched:  # a search over several settings leaves open all those that reach the test with one value
        tested = [model for model in fitted if model.on("test")]
        varied = [name for name in MAIN_SETTINGS.get(family, ()) if len(_values(models, name)) > 1]
        searched |= {name for name in varied if len(_values(tested, name)) <= 1}
    names = [
        name
        for name in MAIN_SETTINGS.get(family, ())
        if name not in searched and (len(values := _values(models, name)) > 1 or values & written)
    ]
    variants: dict[tuple[object, ...], Variant] = {}
    for model in fitted if searched and fitted else models:
        settings = {name: model.settings[name] for name in names if name in model.settings}
        variants.setdefault(tuple(settings.items()), Variant(family, settings, [])).models.append(model)
    # A tree of clusters comes before its cut, and is no model of its own.
    every = list(variants.values())
    return [v for v in every if not any(v.settings.items() < other.settings.items() for other in every)]


def _values(models: Sequence[Model], name: str) -> set[object]:
    return {model.settings[name] for model in models if name in model.settings}


def _note_shown(variants: Sequence[Variant], case: Case) -> None:
    """One printed number stands for one value, and goes to the value that its label fits best."""
    matcher, options = Matcher(case.evidence), defaultdict(list)
    for variant in variants:
        for quantity in (quantity for model in variant.models for quantity in case.quantities(model)):
            if quantity.metric in metrics_of(variant.family) - {"importance"}:
                rows = quantity.rows if quantity.rows != "mixed" else None
                per_class = quantity.metric in CLASS_RATES and quantity.of == "each"
                options[variant, Asked(quantity.metric, rows, per_class)].append(quantity)

    def merit(key: tuple[Variant, Asked]) -> tuple[int, bool, bool]:
        found = matcher.find(options[key])
        return binding(found[1][0], found[0]) if found else -1, key[1].per_class, key[1].rows == "test"

    taken = set()
    for key in sorted(options, key=merit, reverse=True):
        found = matcher.find(options[key])
        if found and _is_meant(*found, matcher):
            matcher.take(found[1])
            taken.add(key)
    for variant, asked in options:
        if (variant, asked) in taken and (
            asked.per_class or (variant, asked._replace(per_class=True)) not in taken
        ):
            variant.shown.append(asked)
    for variant in variants:
        has_importance = any(model.learned.importance for model in variant.models)
        if has_importance and check_importance(verbatim(""), variant.models, case).items[0].met:
            variant.shown.append(Asked("importance", None, False))


def _is_meant(quantity: Measurement, match: Sequence[Mention], matcher: Matcher) -> bool:
    """Stricter than grading: a value that is only there by chance must not be asked of students."""
    labels = {shown.subject.metric for shown in match} - {None}
    if quantity.metric in labels or quantity.metric == "confusion_matrix":
        return True
    if len(match) > 1 and quantity.metric in ("cluster_sizes", "cluster_means", "variance_share"):
        return True
    return not labels and (
        matcher.is_named_in_code(quantity.metric, match[0]) or telling_digits(match[0]) > 3
    )


def _main(variants: list[Variant], any_shown: bool, case: Case) -> list[Variant]:
    """Those whose results are shown, or else that are drawn. Of a long search, only where it ends."""
    shown = [variant for variant in variants if variant.shown or not any_shown]
    figure = _OWN_FIGURES.get(variants[0].family)
    if not shown and figure and check_plot((figure,), case).items[0].met:
        shown = variants[-1:]
    tested = [variant for variant in shown if any(model.on("test") for model in variant.models)]
    shown = tested or shown
    if len(shown) <= MOST_LISTED:
        return shown
    fewest = min(len(variant.shown) for variant in shown)
    final = [variant for variant in shown if len(variant.shown) > fewest]
    final = final or [variant for variant in shown if len(variant.models) > len(shown[0].models)]
    if shown[0].family in UNSUPERVISED and 0 < len(final) <= MOST_LISTED:
        return final
    # Which setting wins depends on the split, so a student's may be another.
    models = [model for variant in final or shown for model in variant.models]
    return [Variant(shown[0].family, {}, models, (final or shown)[0].shown)]
