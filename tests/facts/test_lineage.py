"""Tables that the student's own code made, with no call to say how, are followed back to their rows."""

import base64
import json
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.facts.events import ValuesEvent
from grader.facts.lineage.profiles import is_alike, profile
from grader.facts.lineage.sources import Sources
from grader.facts.record import Record, read_record
from grader.facts.tables import Table

SEEDED = settings(derandomize=True, max_examples=60, deadline=None, database=None)
NAMES = ("amount", "age", "visits", "member", "city")
CITIES = ["Bogor", "Depok", "Solo"]
CHANGES = {
    "nothing": lambda x: x,
    "standardised": lambda x: (x - np.nanmean(x, axis=0)) / np.nanstd(x, axis=0),
    "filled": lambda x: np.where(np.isnan(x), np.nanmean(x, axis=0), x),
    "whole numbers": np.floor,
    "one logarithm": lambda x: np.column_stack([np.log1p(x[:, 0]), x[:, 1:]]),
    "reordered": lambda x: x[:, ::-1],
}


def customers(rng, count=240):
    """With gaps, text, columns of few values and a few duplicate rows."""
    columns = [rng.gamma(2, 90, count).round(1), *(rng.integers(0, n, count) for n in (60, 9, 2, 3))]
    values = np.column_stack(columns)
    values[rng.random(count) < 0.05, 1] = np.nan
    values[-6:] = values[:6]
    return Table(values, NAMES, {4: CITIES})


def features(data, rows, change, labelled):
    numbers = np.column_stack([data.values[rows, :4], data.values[rows, 4:] == [1, 2]])
    return Table(CHANGES[change](numbers), index=rows.astype(float) if labelled else None)


def sources_after_reading(data, *others):
    reading = ValuesEvent(event="values", cell=1, scope="data", function="read_csv", arrays={"x": 0})
    return Sources(Record({ValuesEvent: [reading]}, dict(enumerate([data, *others]))), [])


@SEEDED
@given(st.integers(0, 10**6), st.sampled_from(list(CHANGES)), st.booleans(), st.integers(120, 210))
def test_two_sides_of_a_split_never_overlap_and_sure_rows_are_right(seed, change, labelled, cut):
    rng = np.random.default_rng(seed)
    data, order = customers(rng), rng.permutation(240)
    sides = order[:cut], order[cut:]
    tables = [features(data, rows, change, labelled) for rows in sides]
    sources = sources_after_reading(data, *tables)

    train, test = map(sources.follow, tables)

    assert train.source.table is data
    assert test.share_in(train) == 0
    for found, rows in zip((train, test), sides, strict=True):
        if found.source.table is data:
            is_sure = found.told_apart[found.rows]
            assert np.array_equal(found.rows[is_sure], rows[is_sure])
            assert is_sure.all() or not labelled


@SEEDED
@given(st.integers(0, 10**6), st.sampled_from(list(CHANGES)), st.booleans(), st.sampled_from([12, 60, 240]))
def test_other_customers_are_not_taken_for_these(seed, change, labelled, count):
    rng = np.random.default_rng(seed)
    data, others = customers(rng), features(customers(rng), rng.permutation(240)[:count], change, labelled)
    assert sources_after_reading(data, others).follow(others).source.table is others


def test_a_dummy_is_made_from_its_category():
    data = customers(np.random.default_rng(0))
    table = features(data, np.arange(240), "standardised", False)
    history = sources_after_reading(data, table).follow(table).history
    assert [sorted(column.made_from) for column in history] == [[0], [1], [2], [3], [4], [4]]


@SEEDED
@given(st.integers(0, 10**6), st.floats(0.001, 1000), st.integers(0, 30))
def test_a_profile_bears_order_units_and_a_logarithm_but_no_other_values(seed, unit, shift):
    rng = np.random.default_rng(seed)
    days, other_days = rng.exponential(60, (2, 300)).round()
    wanted = profile(days)
    assert is_alike(profile(rng.permutation(days) * unit + shift), wanted)
    assert is_alike(profile(np.log1p(days + shift)), wanted)
    assert not is_alike(profile(other_days), wanted)


@pytest.mark.parametrize("shape", [{"rows": 4, "width": 1}, {"rows": 10**7, "width": 100}])
def test_a_packed_array_is_unpacked_no_further_than_its_stated_size(shape):
    data = base64.b64encode(zlib.compress(bytes(8 * 10**6))).decode()
    record = read_record(
        json.dumps({"event": "array", "id": 1, "packed": True, "data": data, **shape}).encode()
    )
    assert record.damaged and not record.tables
