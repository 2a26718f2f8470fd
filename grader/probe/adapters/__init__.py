"""One adapter a library. Each has an `install()` that patches its library once that is imported."""

import importlib

ADAPTERS = (
    "numpy", "pandas", "scipy", "sklearn", "sklearn_functions", "statsmodels", "mlxtend",
    "matplotlib", "plotly", "boosters", "keras",
)  # fmt: skip


def install() -> None:
    for name in ADAPTERS:
        importlib.import_module(f".{name}", __name__).install()
