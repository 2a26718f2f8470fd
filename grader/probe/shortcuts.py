"""Quicker ways to three answers that scikit-learn works out again for every tree and every batch.

Each gives exactly the library's own answer. In a version that lacks the function, nothing is patched.
"""

from types import ModuleType
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence

from .patching import Call, hidden, intercept, when_imported

_parameter_names: dict[Any, list[str]] = {}  # by constructor


def install() -> None:
    when_imported("narwhals.stable.v2.dependencies", _narwhals)
    when_imported("sklearn.base", lambda base: intercept(base.BaseEstimator, "_get_param_names", _remembered))
    when_imported("sklearn.utils.validation", lambda module: intercept(module, "check_random_state", _seeded))


def _narwhals(dependencies: ModuleType) -> None:
    for name in ("is_into_dataframe", "is_into_series"):
        intercept(dependencies, name, _no_for_an_array)


@hidden
def _no_for_an_array(call: Call) -> Any:
    """narwhals would ask every data frame library in turn."""
    return type(call[0]) is not np.ndarray and call.run()


@hidden
def _remembered(call: Call) -> list[str]:
    constructor = call[0].__init__
    if constructor not in _parameter_names:
        _parameter_names[constructor] = call.run()
    return list(_parameter_names[constructor])


class _AnyState(ISeedSequence):
    def generate_state(self, n_words: int, dtype: Any = None) -> Any:
        return [1] * n_words


@hidden
def _seeded(call: Call) -> Any:
    """`RandomState(seed)` first hashes fresh entropy into a state, which the seed then overwrites."""
    if type(seed := call[0]) is not int and not isinstance(seed, np.integer):
        return call.run()
    generator = np.random.RandomState(np.random.MT19937(_AnyState()))  # type: ignore[arg-type]
    generator.seed(seed)
    return generator
