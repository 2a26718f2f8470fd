"""Makes the modules that stand-ins are put in."""

import sys
from types import ModuleType


def empty_module(name: str) -> ModuleType:
    """Make a module that can be imported from now on. Its parent, if it has one, must exist."""
    module = sys.modules[name] = ModuleType(name)
    module.__path__ = []
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)
    return module
