"""Whether a model was given the features that the rubric asks for."""

from collections.abc import Iterator

import numpy as np

from grader.checks.case import Case
from grader.checks.rules.coefficients import count_of_terms
from grader.checks.rules.data.difference import Difference
from grader.course.data_specs import Data
from grader.facts.lineage.features import columns_read, find_target_leak, is_computed_from
from grader.facts.lineage.profiles import has_feature
from grader.facts.lineage.sites import site_of_data, site_of_features
from grader.facts.lineage.tracing import Trace
from grader.facts.models import Model
from grader.facts.tables import Floats
from grader.language import say

STRONG_TIE = 0.5  # a correlation with the response
MOST_CLASSES = 20


def of_the_dummies(model: Model, spec: Data, case: Case) -> Iterator[Difference]:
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


def of_the_features(model: Model, rows: Trace, spec: Data, case: Case) -> Iterator[Difference]:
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
