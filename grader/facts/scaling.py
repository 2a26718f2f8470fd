"""A model's features: whether they are scaled, with whose statistics, and whether they hold the answer."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from grader.facts.events import TransformEvent, ValuesEvent
from grader.facts.models import Model
from grader.facts.record import Record
from grader.facts.tables import Floats, Indices, Table, same_partition
from grader.facts.tracing import Origin, Trace, line_between, trace

Scaling = Literal["standardised", "rescaled", "raw", "test_raw", "unknown"]


def scaling_of(model: Model) -> Scaling:
    if "standardise" in model.steps:
        return "standardised"
    if set(model.steps) - {"unit_rows"}:
        return "rescaled" if "rescale" in model.steps else "unknown"
    if model.x is None:
        return "unknown"
    if model.trace and model.trace.raw and (model.trace.source.name or not _has_unit_spread(model.x)):
        return "raw" if len(model.trace.source) > len(model.x) or model.trace.source.name else "unknown"
    tests = [prediction.trace for prediction in model.on("test") if prediction.trace]
    if model.trace and not model.trace.raw and tests and all(rows.raw for rows in tests):
        return "test_raw"
    if _has_unit_spread(model.x):
        return "standardised"
    if model.trace and all(abs(origin.scale - 1) < 1e-6 for origin in model.trace.origins if origin):
        return "unknown" if model.trace.raw else "raw"  # centred only
    return "rescaled" if model.trace else "unknown"


def is_as_loaded(model: Model, record: Record) -> bool:
    """Its features are just what a library generated or loaded, so nothing has scaled them."""
    loads = (
        e for e in record.of(ValuesEvent) if e.scope == "data" and e.function.startswith(("make_", "load_"))
    )
    tables = filter(None, (record.table(event.arrays.get("x")) for event in loads))
    x = None if model.steps else model.x
    return x is not None and any(np.array_equal(table.values, x.values) for table in tables)


def _has_unit_spread(x: Table) -> bool:
    """Loosely, since a fold or a leaky scaler moves it a little."""
    spread = np.nanstd(x.values, axis=0)
    return bool((np.abs(np.log(spread[spread > 0])) < 0.35).mean() >= 0.8)


def scaled_with(origins: Sequence[Origin | None], values: Floats, rows: Indices) -> bool:
    """Whether the scaling is made from the statistics of exactly these rows."""
    scaled = [origin for origin in origins if origin and not origin.raw]
    part = values[rows][:, [origin.column for origin in scaled]]
    shift, scale = np.array([(origin.shift, origin.scale) for origin in scaled]).reshape(-1, 2).T

    def close(a: Floats, b: Floats) -> bool:
        return bool((np.abs(a - b) <= 1e-5 * np.abs(scale)).all())

    def statistics() -> Iterator[bool]:
        yield close(shift, part.mean(axis=0))
        yield close(scale, part.std(axis=0)) or close(scale, part.std(axis=0, ddof=1))
        yield close(scale, np.ptp(part, axis=0)) or close(2 * scale, np.ptp(part, axis=0))
        yield close(scale, np.abs(part).max(axis=0))
        yield close(scale, np.subtract(*np.percentile(part, [75, 25], axis=0)))

    return bool(scaled) and any(statistics())


def leak_in(model: Model, train: Trace, test: Trace, record: Record) -> tuple[str, int] | None:
    """Statistics of test rows that reached the model: of `all` rows or the `test` rows, and their cell."""
    everything = np.arange(len(train.source))
    together = np.flatnonzero(train.mask | test.mask)
    scalings = [(train.origins, train.source.values)]
    if model.response and model.response.scaling:
        scalings.append(((model.response.scaling,), model.response.values[:, None]))
    cell = next(_leaky_transforms(model, test, record), None)
    for origins, values in scalings:
        honest = any(scaled_with(origins, values, rows) for rows in (train.rows, np.flatnonzero(~test.mask)))
        if not honest and any(scaled_with(origins, values, rows) for rows in (everything, together)):
            return "all", cell or model.cell
    differs = any(a and b and not a.scales_like(b) for a, b in zip(train.origins, test.origins, strict=True))
    if differs and scaled_with(test.origins, test.source.values, test.rows):
        return "test", model.cell
    return ("all", cell) if cell else None


def _leaky_transforms(model: Model, test: Trace, record: Record) -> Iterator[int]:
    """Library transforms that were fitted on test rows and whose output the model was trained on."""
    for fitted in _feeding(model, record):
        x = record.table(fitted.x)
        rows = trace(x.values, test.source) if x else None
        if rows and test.share_in(rows) > 0.5:
            yield fitted.cell


def _feeding(model: Model, record: Record) -> Iterator[TransformEvent]:
    if model.x is None:
        return
    fits: dict[int, TransformEvent] = {}
    for event in record.of(TransformEvent):
        if event.fitted:
            fits[event.id] = event
        x, output = record.table(event.x), record.table(event.output)
        if x and output and event.id in fits and event.cell <= model.cell and len(output) >= len(model.x):
            changed = x.values.shape != output.values.shape or not np.array_equal(x.values, output.values)
            fed = output.width == model.x.width and all(
                np.isin(model.x.values[:, j], output.values[:, j]).all() for j in range(output.width)
            )
            if changed and fed:
                yield fits[event.id]


def fitted_before_split(model: Model, record: Record) -> int | None:
    """The cell of a transform, such as PCA, whose output for more rows than were trained on fed the model."""
    for fitted in _feeding(model, record):
        x = record.table(fitted.x)
        if (
            x
            and model.x
            and len(x) > len(model.x)
            and any(len(x) == len(model.x) + len(p.output or ()) for p in model.on("test"))
        ):
            return fitted.cell
    return None


def holds_label(x: Table, label: Floats) -> bool:
    """Whether a feature is the label under another coding, or one class of it picked out."""
    if len(x) != len(label) or np.ptp(label) == 0:
        return False
    classes = np.unique(label)
    if len(classes) > 20:
        return any(line_between(label, column) for column in x.values.T)
    codings = [label, *(label == name for name in classes if len(classes) > 2)]
    columns = (column for column in x.values.T if len(set(column[:40].tolist())) <= len(classes))
    return any(same_partition(column, coding) for column in columns for coding in codings)
