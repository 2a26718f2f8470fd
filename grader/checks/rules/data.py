"""The `data` check."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.each_model import fault_at, for_each_model, tested_rows
from grader.checks.model import Outcome
from grader.checks.observing import best_of, met, unsure, worst_of
from grader.checks.rules.association import check_baskets
from grader.checks.rules.coefficients import count_of_terms
from grader.checks.rules.testing import check_rows_tested
from grader.course.data_specs import Data, Kept, Range
from grader.course.datasets import set_name
from grader.course.specs import Rules
from grader.course.statistics_specs import HypothesisTest
from grader.facts.lineage.features import columns_read, find_target_leak, is_computed_from, response_name
from grader.facts.lineage.overlap import holds_every_row, repeated_rows
from grader.facts.lineage.profiles import has_feature
from grader.facts.lineage.sites import Site, site_of, site_of_data, site_of_features
from grader.facts.lineage.tracing import Source, Trace
from grader.facts.models import Model
from grader.facts.problem import Simulation
from grader.facts.tables import Floats, Indices, Table, class_name
from grader.language import Message, say
from grader.terms import Basis

NEARLY_ALL = 0.8
STRONG_TIE = 0.5  # a correlation with the response
MOST_CLASSES = 20
FEWEST_GAPS = 4  # fewer rows may all have fallen among the test rows
SIGMAS = 5  # an honest simulation strays this far less than once in a million


@dataclass(frozen=True)
class Difference:
    """From what the rubric asks. One that is not proved has the answer that is `likely`."""

    why: Message
    site: Site | None = None
    likely: bool | None = None
    cause: str = ""
    kind: str = "wrong_data"


def check_data(spec: Data, case: Case) -> Outcome:
    label = say("checks.data_label", name=list(spec.set))
    if case.rubric.specs(Rules) and not case.rubric.wanted:
        return check_baskets(label, case)
    if (spec.all_rows or spec.distinct) and case.rubric.specs(HypothesisTest) and not case.rubric.wanted:
        return check_rows_tested(spec, label, case)

    def judge(model: Model) -> Outcome:
        return best_of(_uses(name, model, spec, label, case) for name in spec.set)

    return for_each_model(label, case, judge, spares_may_differ=True)


def _uses(name: str, model: Model, spec: Data, label: Message, case: Case) -> Outcome:
    place, rows = case.place_of(model), model.trace
    if name == "any" and spec == Data(set=spec.set, response=spec.response):
        return met(label, place=place)
    if rows is None:
        return unsure(label, say("data.rows_unknown"), place, likely=True)

    def outcome(found: Difference) -> Outcome:
        if found.likely:
            return unsure(label, found.why, place, likely=True)
        site = found.site or site_of(model)
        basis: Basis = "derived" if found.likely is None else "read"
        return fault_at(site, case, label, found.kind, found.why, basis=basis, cause=found.cause)

    differences = [*_of_the_set(name, model, rows, spec, case), *_of_the_features(model, rows, spec, case)]
    return worst_of([met(label, place=place), *map(outcome, differences)])


def _of_the_set(name: str, model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
    sources = case.evidence.sources
    site = site_of_data(rows.source, sources)
    if name not in {set_name(Path(file)) for file in case.data.files}:
        why, is_proved = _differs_from_simulation(case.data.simulations.get(name), model, rows, spec)
        yield from [Difference(why, site, None if is_proved else True)] if why else []
    elif sources.name_of(rows.source) == name:
        yield from _of_the_response(model, rows, spec, case)
        yield from _of_the_reading(rows, case)
        yield from _of_the_rows(model, rows, spec, case)
        yield from _of_the_gaps(rows, case) if spec.filled else ()
        yield from _of_the_filter(model, rows, spec, case)
        yield from _of_the_dummies(model, spec, case)
    elif name not in sources.names_behind(rows.source) and not (
        spec.computed and name in sources.names_loaded
    ):
        likely = _may_be_the_set(name, rows.source, case)
        yield Difference(say("data.untraced_data" if likely else "data.other_data", name=name), site, likely)


def _may_be_the_set(name: str, source: Source, case: Case) -> bool | None:
    """None if it surely is not. A file of the student's may have been made from it in other code."""
    sources, table = case.evidence.sources, case.data.table(name)
    if sources.name_of(source):
        return None
    is_held = name in sources.names_loaded or (case.problem and case.problem.source.name == name)
    if is_held or (table and len(table) == len(source)):
        return True
    files = [each for each, event in sources.held.loaded.items() if "read" in event.function.lower()]
    own = [each for each in files if not sources.name_of(sources.follow(each).source)]
    if not own:
        return None
    columns = set(table.columns) if table else set()
    return any(2 * len(columns.intersection(each.columns)) > len(columns) for each in own)


def _of_the_response(model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
    if spec.response and model.task != "unsupervised" and not model.validation:
        if not response_name(model):
            yield Difference(say("data.response_unknown", wanted=spec.response), likely=True)
        elif response_name(model) != spec.response:
            yield Difference(say("data.other_response", wanted=spec.response))
        elif spec.logarithm and not fits_a_logarithm(model):
            why = say("data.not_logarithm", wanted=spec.response)
            yield Difference(why, likely=False, kind="missing_configuration")


def fits_a_logarithm(model: Model) -> bool:
    transform = model.response.transform if model.response else None
    return str(transform.name if transform else model.parameters.get("response_through")).startswith("log")


def _sides(model: Model, rows: Trace, case: Case) -> list[Trace]:
    """The training rows, and the test rows if they come from the same table."""
    test = tested_rows(model, case)
    return [rows, test] if test and test.source is rows.source else [rows]


def _of_the_reading(rows: Trace, case: Case) -> Iterator[Difference]:
    """Suspect a file of which only the first rows were read, as by a forgotten `nrows`."""
    sources = case.evidence.sources
    read = [
        each.rows for table in sources.held.loaded if (each := sources.follow(table)).source is rows.source
    ]
    longest = max(map(len, read), default=len(rows.source))
    is_only_its_start = len(read) == len(sources.held.loaded) and all(each.max() < longest for each in read)
    if longest < NEARLY_ALL * len(rows.source) and is_only_its_start:
        why = say("data.other_size", found=longest, wanted=len(rows.source))
        yield Difference(why, site_of_data(rows.source, sources), likely=False)


def _of_the_rows(model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
    source, wants_all = rows.source, model.task == "unsupervised" and bool(spec.features) and not spec.only
    if not source.is_whole or not (spec.distinct or wants_all or spec.all_rows):
        return
    firsts, sides = repeated_rows(rows), _sides(model, rows, case)
    if spec.distinct and (repeats := _duplicates_kept(sides, firsts)):
        site = site_of_data(source, case.evidence.sources)
        yield Difference(say("data.duplicates", count=repeats), site, cause="train_test_overlap")
    if (wants_all or spec.all_rows) and not holds_every_row(rows):
        why = say("data.other_size", found=len(rows.rows), wanted=len(source))
        is_split = len(sides) > 1 or bool(model.validation or model.on("validation"))
        yield Difference(why, likely=False if is_split and not wants_all else None)


def _of_the_gaps(rows: Trace, case: Case) -> Iterator[Difference]:
    has_gaps = rows_with_gaps(rows)
    if has_gaps.sum() >= FEWEST_GAPS and not has_gaps[rows.rows].any():
        why = say("data.gaps_dropped", count=int(has_gaps.sum()))
        yield Difference(why, site_of_data(rows.source, case.evidence.sources), likely=False)


def rows_with_gaps(rows: Trace) -> NDArray[np.bool_]:
    """Of the source, those with a gap in a column that a feature is made from."""
    read = sorted(rows.made_from)
    return np.asarray(np.isnan(rows.source.table.numbers[:, read]).any(axis=1) & rows.source.is_whole)


def _of_the_dummies(model: Model, spec: Data, case: Case) -> Iterator[Difference]:
    for name in (name for name in spec.dummies if is_one_number(name, model, case)):
        site = site_of_features(model, case.evidence.sources)
        is_seen = count_of_terms(name, model, case) == 1 and not model.steps  # no encoder is inside it
        why = say("data.not_dummies", name=name)
        yield Difference(why, site, None if is_seen else False, kind="missing_configuration")


def is_one_number(name: str, model: Model, case: Case) -> bool:
    """The column is one feature with more than two values, and nothing shows that the model expands it."""
    x, rows = model.x, model.trace
    if not (x and rows) or "encode" in model.steps or count_of_terms(name, model, case) > 1:
        return False
    own = [j for j, each in enumerate(rows.history) if name in map(rows.source.table.name, each.made_from)]
    return len(own) == 1 and own[0] not in x.levels and len(np.unique(x.values[:, own[0]])) > 2


def _of_the_filter(model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
    source, sides = rows.source, _sides(model, rows, case)
    for name, kept in spec.only.items():
        if not (source.is_whole and name in source.table.columns):
            yield Difference(say("data.rows_unknown"), likely=True)
        elif count := surely_among(sides, rows_outside(source.table, name, kept)):
            site = site_of_data(source, case.evidence.sources)
            yield Difference(say("data.rows_not_left_out", count=count, name=name), site)


def rows_outside(table: Table, name: str, kept: Kept) -> NDArray[np.bool_]:
    """The rows that a filter leaves out. One with a gap in that column is not among them."""
    column = table.columns.index(name)
    values = table.numbers[:, column]
    if not isinstance(kept, Range):
        return ~np.isin(table.labels(column), list(map(class_name, kept))) & np.isfinite(values)
    limits = (
        (np.less, kept.at_least), (np.greater, kept.at_most),
        (np.less_equal, kept.above), (np.greater_equal, kept.below),
    )  # fmt: skip
    outside = np.zeros(len(values), dtype=bool)
    for is_beyond, limit in limits:
        outside |= limit is not None and is_beyond(values, limit)
    return outside


def surely_among(sides: list[Trace], marked: NDArray[np.bool_]) -> int:
    """How many marked rows were used at the least, whichever of its look-alikes each row really is."""
    used, kinds = np.any([side.mask for side in sides], axis=0), sides[0].kinds
    if any(not np.array_equal(side.kinds, kinds) for side in sides):
        return sum(surely_among([side], marked) for side in sides)
    excess = np.bincount(kinds, weights=used) - np.bincount(kinds, weights=~marked)
    return int(excess.clip(0).sum())


def _duplicates_kept(sides: list[Trace], firsts: Indices) -> int:
    """A few may be other rows that were matched by value. Nearly all of them cannot be."""
    used, sure = (
        np.unique(np.concatenate(each)) for each in zip(*((s.rows, s.sure) for s in sides), strict=True)
    )
    kept, surely = (len(rows) - len(np.unique(firsts[rows])) for rows in (used, sure))
    possible = np.isin(firsts, firsts[used]).sum() - len(np.unique(firsts[used]))
    return kept if surely or kept >= NEARLY_ALL * possible else 0


def _of_the_features(model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
    sources = case.evidence.sources
    read = [name for name in columns_read(model) if name != spec.response]
    for name in sorted({*spec.without} & {*read, *_names_read(model)}):
        site, likely = site_of_features(model, sources), True if model.may_drop_columns else None
        if _tells_the_response(name, model, rows):
            why = say("data.barred_leak", name=name)
            yield Difference(why, site, likely, cause="target_leak", kind="target_leak")
        else:
            yield Difference(say("data.not_a_feature", name=name), site, likely)
    if spec.features and sources.name_of(rows.source):
        is_known = all(
            origin or history.made_from for origin, history in zip(rows.origins, rows.history, strict=False)
        )
        if set(read) != set(spec.features):
            why = say("data.other_features", found=read, wanted=list(spec.features))
            yield Difference(
                why,
                site_of_features(model, sources),
                None if is_known and not model.may_drop_columns else True,
            )
        elif _has_extra_features(model, rows, spec):
            why = say("data.extra_features", wanted=list(spec.features))
            # They are made from the right columns alone, which a handout may well allow.
            yield Difference(why, site_of_features(model, sources), False)
    if differing := [name for name, wanted in spec.computed.items() if not has_feature(model, wanted)]:
        # Only a table whose other features are the solution's proves that it was meant to be the same.
        is_proved = 2 * len(differing) < len(spec.computed)
        why = say("data.other_values", names=differing)
        yield Difference(why, site_of_data(rows.source, sources), None if is_proved else False)


def _tells_the_response(name: str, model: Model, rows: Trace) -> bool:
    """The column is computed from the response, or they or their classes are strongly correlated."""
    table, y = rows.source.table, model.y
    if not (y and len(y) == len(rows.rows) and rows.source.is_whole and name in table.columns):
        return False
    column = table.columns.index(name)
    target = model.response.column if model.response and model.task == "regression" else None
    if target is not None and is_computed_from(
        table.numbers[:, target], table.numbers[:, column], table, {target, column}
    ):
        return True
    values, response = table.numbers[rows.rows, column], y.numbers[:, 0]
    known = np.isfinite(values) & np.isfinite(response)
    own = _as_numbers(values[known], are_classes=column in table.texts)
    others = _as_numbers(response[known], are_classes=model.task == "classification")
    return any(abs(np.corrcoef(a, b)[0, 1]) >= STRONG_TIE for a in own for b in others)


def _as_numbers(values: Floats, *, are_classes: bool) -> list[Floats]:
    """Classes become an indicator each. A constant gives nothing, and nor does a name for each row."""
    distinct = np.unique(values)
    if len(distinct) < 2 or (are_classes and len(distinct) > MOST_CLASSES):
        return []
    return [(values == each).astype(float) for each in distinct] if are_classes else [values]


def _names_read(model: Model) -> list[str]:
    x = model.x or model.outline
    return [x.name(j) for j in model.used or range(x.width)] if x else []


def _has_extra_features(model: Model, rows: Trace, spec: Data) -> bool:
    """Such as a square. A category may take several columns."""
    if model.x is None or model.used is not None or find_target_leak(model, spec.response):
        return False
    texts = rows.source.table.texts
    numeric = [not (column.made_from & texts) for column in rows.history] or [True] * model.x.width
    several = [len(np.unique(values)) > 2 for values in model.x.values.T]
    return sum(a and b for a, b in zip(numeric, several, strict=False)) > len(spec.features)


def _differs_from_simulation(
    simulation: Simulation | None, model: Model, rows: Trace, spec: Data
) -> tuple[Message | None, bool]:
    source = rows.source
    others = [p.trace.mask for p in model.predictions if p.trace and p.trace.source is source]
    used = np.any([rows.mask, *others], axis=0)
    if spec.rows and spec.rows not in (len(source), used.sum()):
        # Rows that were predicted but not traced are from a table that was never seen whole.
        sure = (len(source) > len(rows.rows) or not model.predictions) and (
            not model.perturbed or bool(model.on("test")) or len(source) > spec.rows
        )
        return say("data.other_size", found=len(source), wanted=spec.rows), sure
    if simulation is None or not source.is_whole:
        return None, True
    columns = simulation.columns_in(source)
    if len(columns) == simulation.features:
        return _differs_from_formula(simulation, source.values[:, columns], model, spec)
    if len(rows.columns) == simulation.features:  # the table may have been scaled in place
        unscaled = simulation.stretched(source.values[:, sorted(rows.columns)])
        if _differs_from_formula(simulation, unscaled, model, spec)[0] is None:
            return None, True
    was_scaled = np.allclose(source.values[rows.rows][:, rows.columns].mean(axis=0), 0, atol=1e-6)
    wanted = {"count": simulation.features, "low": simulation.low, "high": simulation.high}
    return say("data.other_predictors", **wanted), not was_scaled


def _differs_from_formula(
    simulation: Simulation, x: Floats, model: Model, spec: Data
) -> tuple[Message | None, bool]:
    if model.response is None or model.task != "regression":
        return say("data.response_unknown", wanted="y"), False
    slack = SIGMAS / math.sqrt(len(x))
    span = simulation.high - simulation.low
    if abs(x.var() / (span**2 / 12) - 1) > slack:
        return say(
            "data.other_predictors", count=simulation.features, low=simulation.low, high=simulation.high
        ), True
    signal = simulation.signal(x)
    noise = model.response.values - signal
    expected = noise.std() if spec.noise is None else spec.noise
    # A mistyped term leaves its shape in the noise, even where it hardly changes the noise's size.
    terms = np.column_stack([signal, x, (x - x.mean(axis=0)) ** 2])
    pattern = np.abs(np.corrcoef(noise, terms, rowvar=False)[0, 1:]).max() if noise.std() > 1e-6 else 0
    if abs(noise.mean()) > slack * max(expected, noise.std()) + 1e-6 or pattern > 1.1 * slack:
        return say("data.other_formula"), abs(model.response.values.mean()) > 1e-6
    if abs(noise.std() - expected) > slack / math.sqrt(2) * expected + 1e-6:
        return say("data.other_noise", found=round(float(noise.std()), 2), wanted=expected), True
    return None, True


DATA = CheckType("data", Data, "data", check_data, "The models were fitted on this data.")
