"""The cell in which a student calls the self-check does nothing here: it would check itself without end."""

import sys
from typing import Any, Self


class _Nothing(int):
    """Stands for a check's outcome, whatever the cell goes on to do with it."""

    def __getattr__(self, name: str) -> Self:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> Self:
        return self

    __getitem__ = __call__

    def __iter__(self) -> Any:
        return iter(())

    def __len__(self) -> int:
        return 0

    def __repr__(self) -> str:
        return ""


def start() -> None:
    """In a kernel, `grader` is an empty package that holds only the probe."""
    package = vars(sys.modules["grader"])
    if "__file__" not in package:
        package.update(dict.fromkeys(("check", "check_report", "Translator"), _Nothing()))
