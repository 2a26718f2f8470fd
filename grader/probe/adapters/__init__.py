"""One adapter a library. Each has an `install()` that patches its library once that is imported."""

import importlib
import pkgutil


def install() -> None:
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f".{found.name}", __name__)
        if hasattr(module, "install"):
            module.install()
