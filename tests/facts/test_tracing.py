import numpy as np
import pytest

from grader.course.datasets import load_datasets
from grader.facts.lineage.leaks import scaled_with
from grader.facts.lineage.tracing import Source, trace
from grader.facts.record import read_record
from grader.facts.tables import Table
from grader.files import BUNDLED_COURSE

DATA = load_datasets(BUNDLED_COURSE / "reference" / "data")


def measurements(name, rng):
    return rng.random((300, 6)) if name == "simulated" else DATA.table(name).values[:, :-1]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("name", ["simulated", "iris", "breast_cancer"])
def test_any_scaled_sample_traces_to_its_rows(name, seed):
    rng = np.random.default_rng(seed)
    whole = measurements(name, rng)
    rows = rng.permutation(len(whole))[: int(len(whole) * rng.uniform(0.2, 1))]
    columns = rng.permutation(whole.shape[1])
    part = whole[rows][:, columns]
    scaled = ((part - part.mean(axis=0)) / part.std(axis=0)).astype(np.float32 if seed % 2 else float)

    found = trace(scaled.astype(float), Source(Table(whole)))

    assert found.columns == columns.tolist()
    assert np.array_equal(whole[found.rows], whole[rows])
    assert scaled_with(found.origins, whole, rows)
    assert not scaled_with(found.origins, whole, rows[: len(rows) // 2])


@pytest.mark.parametrize("seed", range(8))
def test_other_data_does_not_trace(seed):
    rng = np.random.default_rng(seed)
    assert trace(rng.random((60, 4)), Source(Table(rng.random((200, 4))))) is None
    assert trace(rng.normal(size=(60, 4)), Source(DATA.table("iris"))) is None


def test_a_flower_with_a_twin_is_no_proof_of_overlap():
    iris = Source(DATA.table("iris"))
    twins = [101, 142]
    train = trace(iris.values[[*range(60), twins[0]], :4], iris)
    test = trace(iris.values[[*range(60, 90), twins[1]], :4], iris)
    assert test.share_in(train) == 0


@pytest.mark.parametrize(
    "line", [b"not json", b'{"event": "fit"}', b'{"event":"array","id":1,"rows":9,"width":9,"data":"AAAA"}']
)
def test_a_bad_line_damages_the_record_and_loses_nothing_else(line):
    record = read_record(line + b'\n{"event": "gap", "cell": 1, "missed": "plots"}')
    assert record.missed("models")
    assert sum(map(len, record.events.values())) == 1


def test_a_small_table_of_marks_is_not_found_in_a_large_data_set():
    marks = np.random.default_rng(0).integers(4, 10, size=(12, 4)).astype(float)
    assert trace(marks, Source(DATA.table("breast_cancer"))) is None
