"""Modules and constants that libraries have renamed."""

import importlib
import math
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from ..kit import Call
from ..patching import hidden, intercept
from .files import accommodated

_MODULES = {
    "sklearn.externals.six": "six",
    "sklearn.externals.joblib": "joblib",
    "sklearn.datasets.samples_generator": "sklearn.datasets",
}
_NUMPY = {
    **{kind.__name__: kind for kind in (bool, complex, float, int, object, str)},
    **dict.fromkeys(("NaN", "NAN"), np.nan),
    **dict.fromkeys(("Inf", "Infinity", "infty"), np.inf),
    "float_": np.float64,
    "mat": np.asmatrix,
    "math": math,
    "product": np.prod,
    "round_": np.round,
}


def install() -> None:
    intercept(np, "__getattr__", _around_missing_name)
    sys.meta_path.append(_MovedModules())  # last, so it is asked only for what is not there


@hidden
def _around_missing_name(call: Call) -> Any:
    if call[0] not in _NUMPY or not call.by_student:
        return call.run()
    accommodated("old_api", f"numpy.{call[0]}")
    return _NUMPY[call[0]]


class _MovedModules:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader) if name in _MODULES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__
        sys.modules[old] = importlib.import_module(_MODULES[old])
        accommodated("old_api", old, _MODULES[old])
