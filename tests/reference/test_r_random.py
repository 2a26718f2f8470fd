import json
from pathlib import Path

import pytest

from reference.r_random import RRandom

# Printed by R 4.2.2, with `set.seed` called afresh before each vector.
VECTORS = json.loads(Path(__file__).with_name("r_vectors.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("seed", VECTORS)
def test_draws_are_those_of_r(seed):
    in_r, seed = VECTORS[seed], int(seed)
    assert list(RRandom(seed).uniform(5)) == in_r["runif_5"]
    assert list(RRandom(seed).normal(5)) == pytest.approx(in_r["rnorm_5"], rel=1e-14)
    assert list(RRandom(seed).sample(200, 10) + 1) == in_r["sample_200_10"]
    assert list(RRandom(seed).sample(50, 10, replace=True) + 1) == in_r["sample_50_10_replace"]


def test_an_index_past_sixteen_bits_takes_two_draws():
    assert list(RRandom(1).sample(100_000, 3) + 1) == [24388, 59521, 43307]


@pytest.mark.parametrize("n", [1, 2, 3, 16, 17, 150])
def test_a_full_sample_is_a_permutation(n):
    assert sorted(RRandom(n).sample(n, n)) == list(range(n))
