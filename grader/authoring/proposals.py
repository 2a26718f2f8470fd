"""The checks that a solution suggests. `grader.authoring.draft` keeps those that it passes."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, get_args

from grader.authoring.families import UNSUPERVISED
from grader.authoring.survey import MOST_LISTED, Asked, Survey, Variant
from grader.authoring.tables import holds_baskets
from grader.checks.case import Case
from grader.checks.rules.generated import generators_behind
from grader.checks.rules.plots import check_plot
from grader.checks.rules.showing import CLASS_RATES, best_models
from grader.course.plot_specs import PlotKind
from grader.course.specs import Wanted
from grader.facts.events import FitEvent, PredictEvent
from grader.facts.models import Model
from grader.facts.problem import simulated_problem
from grader.facts.scaling import scaling_of
from grader.language import LANGUAGES, Message, Translator, say
from grader.linking.baskets import course_baskets, rule_name, rules_shown
from grader.terms import Metric

SCALE_MATTERS = ("knn", "svm", "network", "logistic", "kmeans", "hierarchical", "dbscan", "pca")
_PICKS = re.compile(r"(?i)best|terbaik|winner|(arg|idx|which\.|\b)(min|max)\(|sort|order\(")
DECIDERS: tuple[Metric, ...] = ("rmse", "mse", "mae", "accuracy", "auc", "r2")
MOST_FEATURES = 8  # a longer list is "all but the row number", which a student may put another way


@dataclass
class Proposal:
    id: str
    type: str
    specs: list[Any]  # the strictest first; the first that the solution passes is drafted
    weight: float
    comment: str
    keys: dict[str, Any] = field(default_factory=dict)
    left_out: str = ""  # why it is only a comment


def propose(found: Survey) -> list[Proposal]:
    results = [*_values(found), *_validation_scores(found), *_intervals(found)]
    rules = list(_rules(found))
    proposals = [Proposal("runs", "runs", [True], 5, "Every cell runs, and the saved outputs are current.")]
    if found.main:
        proposals += [*_data(found), *_split(found), *_fits(found), *_care(found)]
    proposals += rules[1:] if found.main else rules
    if not (results or rules):
        why = "No value of a model was found in the outputs, so this asks only that what is shown is true."
        results = [Proposal("true-metrics", "true_metrics", [True], 20, why)]
    proposals += [*results, *_plots(found.case), *_best(found)]
    proposals += [
        Proposal("numbers-in-text", "claims", [True], 6, "The numbers in the prose agree with the outputs."),
        Proposal("conclusion", "conclusion", [True], 4, "The conclusion quotes a result."),
    ]
    seen: dict[str, int] = defaultdict(int)
    for proposal in proposals:
        seen[proposal.id] += 1
        proposal.id += f"-{seen[proposal.id]}" if seen[proposal.id] > 1 else ""
    return proposals


def _titled(message: Message) -> dict[str, Any]:
    texts = {language: Translator(language)(message) for language in LANGUAGES}
    texts = {
        language: text if text[1:2].isupper() else text[:1].upper() + text[1:]
        for language, text in texts.items()
    }
    return {"title": texts if len(set(texts.values())) > 1 else texts["en"]}


def _data(found: Survey) -> Iterator[Proposal]:
    case, traced = found.case, [model for model in found.models if model.trace]
    if not (traced and (rows := traced[0].trace)):
        return
    if names := list(dict.fromkeys(m.trace.source.name for m in traced if m.trace and m.trace.source.name)):
        specs = [{"set": names[0], **more} for more in _columns(traced)] + [{"set": names}]
        yield Proposal("data", "data", specs, 6, "The models are fitted on this data, from reference/data/.")
        return
    size = len(rows.source)
    simulated = list(_simulations(found, size))
    comment = (
        "The models' data is made in the code, so a student may use any seed. To ask for these very rows,\n"
        "save them as reference/data/NAME.csv and write `set: NAME`."
    )
    yield Proposal("data", "data", [*simulated, {"set": "any", "rows": size}], 4, comment)
    for call in generators_behind(traced[0], case.evidence.record)[:1] if not simulated else ():
        given = {
            name: value
            for name, value in call.scalars.items()
            if name not in ("n_samples", "random_state")
            and isinstance(value, float)
            and re.search(rf"\b{name} *=", found.code)
        }
        spec = {"by": call.function} | ({"arguments": given} if given else {})
        title = _titled(say("generated.label", name=call.function))
        yield Proposal("generator", "generated", [spec], 4, "How the data is made, whatever the seed.", title)


def _simulations(found: Survey, size: int) -> Iterator[dict[str, Any]]:
    """The course's simulations that the data follows, with the usual noise and with the code's nearest."""
    for name, simulation in found.case.data.simulations.items():
        problem = simulated_problem(found.case.evidence.sources, simulation)
        if problem and problem.response:
            signal = simulation.signal(problem.source.values[:, problem.features])
            spread = (problem.response.values - signal).std()
            nearest = min((abs(value - spread), value) for value in found.literals | {1})[1]
            yield from ({"set": name, "rows": size, "noise": noise} for noise in (1, nearest))


def _columns(models: Sequence[Model]) -> list[dict[str, Any]]:
    """The response and the features as a `data` check names them, from both to neither."""
    model, rows = models[0], models[0].trace
    assert rows is not None
    table = rows.source.table
    unused = [column for column in range(table.width) if column not in rows.columns]
    labels = [column for column in unused if len(rows.source.levels(column)[0]) <= 10]
    target = model.response.column if model.response else labels[0] if len(labels) == 1 else None
    response = {} if target is None else {"response": table.columns[target]}
    left_out = [column for column in unused if column != target and column not in table.levels]
    alike = all(other.trace and set(other.trace.columns) == set(rows.columns) for other in models)
    if left_out and alike and len(rows.columns) <= MOST_FEATURES:
        return [response | {"features": [table.columns[column] for column in rows.columns]}, response]
    return [response]


def _split(found: Survey) -> Iterator[Proposal]:
    pairs = [(m.trace, p.trace) for m in found.models for p in m.on("test") if m.trace and p.trace]
    if not pairs:
        return
    train, test = pairs[0]
    trained, tested, total = int(train.mask.sum()), len(test.rows), len(train.source)
    sizes: list[str | int] = [
        f"{percent}%"
        for left, whole in ((total - tested, total), (trained, trained + tested))
        for percent in [5 * round(20 * left / whole), round(100 * left / whole)]
        if abs(percent / 100 * whole - left) < (2 if percent % 5 == 0 else 1) and 0 < percent < 100
    ]
    sizes.insert(
        0 if {trained, tested} & found.literals and trained + tested == total else len(sizes), trained
    )
    by_class = re.search(r"(?i)strat(if|a)|createDataPartition|sample\.split", found.code)
    kinds: list[dict[str, Any]] = [{"stratified": True}, {}] if by_class else [{}]
    specs = [{"train": size, **kind} for size in dict.fromkeys(sizes) for kind in kinds]
    comment = f"The solution trains on {trained} rows and tests on {tested}. Any seed will do."
    yield Proposal("split", "split", [*specs, {}], 8, comment)


def _grids(variants: Sequence[Variant]) -> list[dict[str, Any]]:
    """One family's variants as one grid if they are every combination of their settings, else a grid each."""
    names = list(variants[0].settings)
    values = {name: list(dict.fromkeys(v.settings.get(name) for v in variants)) for name in names}
    if math.prod(map(len, values.values())) == len(variants) and all(
        list(v.settings) == names for v in variants
    ):
        return [{"model": variants[0].family, **values}]
    return [{"model": variant.family, **variant.settings} for variant in variants]


def _by_family(variants: Sequence[Variant]) -> list[list[Variant]]:
    return [
        [v for v in variants if v.family == family] for family in dict.fromkeys(v.family for v in variants)
    ]


def _fits(found: Survey) -> Iterator[Proposal]:
    for variants in _by_family(found.main):
        family, grids = variants[0].family, _grids(variants)
        comment = (
            "Each of these must be fitted; trim the lists to what you ask for." if len(variants) > 1 else ""
        )
        if any(model.known_by == "hand" for variant in variants for model in variant.models):
            comment = (
                "Written from scratch and recognised from its values, so see that the settings are yours."
            )
        if family == "other":
            comment = (
                "A method that has no name here; any such method will pass, so look at it in `discussion`."
            )
        for grid in grids:
            specs = [grid | bounds for bounds in (_bounds(variants, found), {})]
            weight = (8 + 2 * len(found.main)) * len(variants) / len(found.main) / len(grids)
            comment = comment or "This model is fitted, with any library or by hand."
            yield Proposal(
                family.replace("_", "-"), "fit", specs, weight, comment, _titled(say(f"terms.{family}"))
            )
    for variants in _by_family(found.aside):
        for grid in _grids(variants)[:2]:
            why = "the solution only tries it on the way, or shows no result of it"
            yield Proposal(f"also-{variants[0].family}", "fit", [grid], 5, "", left_out=why)


def _bounds(variants: Sequence[Variant], found: Survey) -> dict[str, Any]:
    """Limits that the code spells out, and that a student may well go beyond in the safe direction."""
    family, ids = variants[0].family, {model.fit for variant in variants for model in variant.models}
    name, side = ("starts", "at_least") if family == "kmeans" else ("depth", "at_most")
    values = {fit.settings.get(name) for fit in found.case.evidence.record.of(FitEvent) if fit.id in ids}
    searched = any((search.family, search.setting) == (family, name) for search in found.searches)
    if len(values) == 1 and values <= found.literals - {1, 30} and not searched:  # R's trees stop at 30
        return {name: {side: values.pop()}}
    return {}


def _care(found: Survey) -> Iterator[Proposal]:
    """Standardising, leaks and validation."""
    scaled = [
        variants[0].family
        for variants in _by_family(found.main)
        if variants[0].family in SCALE_MATTERS
        and all(any(map(_was_standardised, v.models)) for v in variants)
    ]
    if scaled:
        yield Proposal("standardised", "standardise", [scaled], 7, "These get standardised features.")
    comment = "The answer is not among the features, and no scaler or the like learns from the test rows."
    yield Proposal("no-leak", "no_leak", [True], 4, comment)
    for search in found.searches:
        spec = {"model": search.family, "setting": search.setting}
        specs = [spec | {search.setting: search.candidates}, spec] if search.candidates else [spec]
        comment = "Chosen by validation inside the training rows. Add `folds: 5` to ask for so many folds."
        yield Proposal(f"choose-{search.setting}", "choose", specs, 8, comment)


def _was_standardised(model: Model) -> bool:
    touched = model.steps or not (model.trace and model.trace.raw)
    return bool(touched) and scaling_of(model) == "standardised"


def _values(found: Survey) -> list[Proposal]:
    """A check for each set of models that show the same values on the same rows."""
    showing: dict[Asked, list[Variant]] = defaultdict(list)
    for variant in found.main:
        for asked in variant.shown:
            if asked.metric != "trees" or any(search.setting == "trees" for search in found.searches):
                showing[asked].append(variant)
    groups: dict[tuple[tuple[Variant, ...], str | None], list[Asked]] = defaultdict(list)
    for asked, variants in showing.items():
        groups[tuple(variants), asked.rows].append(asked)
    proposals = [
        _show(which | what, len(what["metrics"]) * len(models))
        for (models, rows), values in groups.items()
        for what in _what(values, rows)
        for which in _which(models, found)
    ]
    total = sum(math.sqrt(proposal.weight) for proposal in proposals)
    for proposal in proposals:
        proposal.weight = 35 * math.sqrt(proposal.weight) / total
    return proposals


def _what(values: Sequence[Asked], rows: str | None) -> Iterator[dict[str, Any]]:
    """`per_class` holds for a whole check, so a rate of one class only needs a check of its own."""
    on_rows = {"rows": rows} if rows else {}
    if not any(asked.per_class for asked in values):
        yield {"metrics": [asked.metric for asked in values], **on_rows}
        return
    single = [asked for asked in values if asked.metric in CLASS_RATES and not asked.per_class]
    yield {"metrics": [asked.metric for asked in values if asked not in single], **on_rows, "per_class": True}
    if single:
        yield from _what(single, rows)


def _show(spec: dict[str, Any], weight: float) -> Proposal:
    metrics, rows = spec["metrics"], spec.get("rows")
    names = say("common.verbatim", text=[say(f"terms.{metric}") for metric in metrics])
    title = say(f"terms.on_{rows}", name=names) if rows else names
    words = [spec.get("model"), rows, metrics[0] if len(metrics) == 1 else "results"]
    name = "-".join(word for word in words if isinstance(word, str)).replace("_", "-")
    comment = "These values are shown, and are what the student's own model and rows give."
    if "best_by" in spec:
        comment += " `best_by` asks it of each student's best model; for one method, write `model`."
    return Proposal(name, "show", [spec], weight, comment, _titled(title) | {"tolerance": "0.1%"})


def _which(variants: Sequence[Variant], found: Survey) -> list[dict[str, Any]]:
    """How a `show` check names these models."""
    families = list(dict.fromkeys(variant.family for variant in variants))
    whole = [variant for variant in found.main if variant.family in families]
    if len(variants) == len(found.main):
        return [{}]
    # What is shown for the winner alone is asked of the student's winner, which may be another.
    named = {"model": families[0]} if len(whole) > 1 else {}
    rivals = whole if named else found.main
    # Between methods, a solution that never picks one asks for this method, whether or not it won.
    picks = named or _PICKS.search(found.code)
    if picks and len(variants) == 1 and (metric := _decider(rivals)):
        wanted = {Wanted(v.family, tuple(v.settings.items())): v for v in rivals}
        if variants[0] in map(wanted.get, best_models(list(wanted), metric, found.case)):
            return [named | {"best_by": metric}]
    if len(variants) == len(whole):
        return [{"model": families[0] if len(families) == 1 else families}]
    return [grid for alike in _by_family(variants) for grid in _grids(alike)]


def _decider(variants: Sequence[Variant]) -> Metric | None:
    shared = (m for m in DECIDERS if all(Asked(m, "test", False) in variant.shown for variant in variants))
    return next(shared, None) if len(variants) > 1 else None


def _validation_scores(found: Survey) -> Iterator[Proposal]:
    case = found.case
    for search in found.searches:
        means = [case.quantities(model)[0] for model in search.models if case.quantities(model)]
        if search.candidates and means and all(map(case.matcher.is_plainly_shown, means)):
            spec = {"model": search.family, search.setting: search.candidates}
            yield _show(spec | {"metrics": [means[0].metric], "rows": "validation"}, 6)


def _intervals(found: Survey) -> Iterator[Proposal]:
    record = found.case.evidence.record
    fits = {model.fit for model in found.models if model.family == "linear"}
    for event in record.of(PredictEvent):
        if event.kind == "interval" and event.fit in fits and (x := record.table(event.x)) and len(x) == 1:
            spec = {"model": "linear", "metrics": ["prediction_interval"], "at": x.values[0].tolist()}
            yield _show(spec | {"level": event.settings.get("level", 0.95)}, 8)
            return


def _rules(found: Survey) -> Iterator[Proposal]:
    """The baskets' data check, then the thresholds in the code that give just the rules that are listed."""
    case = found.case
    if not any(shown.subject.metric in ("confidence", "lift") for shown in case.evidence.shown):
        return
    for name, table in sorted(case.data.tables, key=lambda named: not holds_baskets(named[1], case)):
        baskets = course_baskets(table)
        named = rules_shown(case.evidence.shown, baskets) if len(baskets.items) > 1 else ()
        if not (listed := list(dict.fromkeys(rule for rule, _ in named if rule and rule[0]))):
            continue
        yield Proposal("data", "data", [{"set": name}], 8, "The baskets, from reference/data/.")
        percentages = {value / 100 for value in found.literals if value >= 10}
        shares = sorted(value for value in found.literals | percentages if 0.01 <= value <= 1)
        passing = {(s, c): set(baskets.rules(s, c)) for s, c in product(shares, repeat=2)}
        within = [pair for pair, rules in passing.items() if len(rules) > 1 and rules <= set(listed)]
        if within:
            pair = max(within, key=lambda pair: (len(passing[pair]), pair))
            spec = {"support": pair[0], "confidence": pair[1]}
            yield Proposal("rules", "rules", [spec], 30, "Every rule that passes these thresholds is listed.")
            listed = [rule for rule in listed if rule not in passing[pair]]
        for rule in listed if len(listed) <= MOST_LISTED else ():
            comment = "This rule's support, confidence and lift are shown."
            yield Proposal(
                "rule", "rules", [{"rule": rule_name(rule)}], 15, comment, {"title": rule_name(rule)}
            )
        return


def _plots(case: Case) -> Iterator[Proposal]:
    """One figure can pass for two kinds, so either will do of those that are found in one place."""
    places: dict[object, list[str]] = defaultdict(list)
    for kind in get_args(PlotKind):
        item = check_plot((kind,), case).items[0]
        if item.met and not (kind == "any" and places):
            places[item.place].append(kind)
    for kinds in places.values():
        comment = (
            "Any figure will do." if "any" in kinds else "Told by the values behind it, never by its title."
        )
        names = [say(f"terms.plot_{kind}") for kind in kinds]
        title = _titled(say("terms.any_of", names=names) if names[1:] else names[0])
        weight = 7 / math.sqrt(len(places))
        yield Proposal(f"plot-{kinds[0]}".replace("_", "-"), "plot", [kinds], weight, comment, title)


def _best(found: Survey) -> Iterator[Proposal]:
    if not UNSUPERVISED & {variant.family for variant in found.main} and (metric := _decider(found.main)):
        yield Proposal("best", "best", [{"by": metric}], 4, "The prose or an output names the best model.")
