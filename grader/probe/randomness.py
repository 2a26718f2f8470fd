"""Makes unseeded work repeatable, and reports what was drawn with and without a seed.

Draws from a global generator are noticed by its state having moved, whoever made them.
"""

import random
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import numpy.random.bit_generator

from .patching import Call, hidden, intercept
from .recorder import record
from .watching import running, safely

Source = tuple[str, Any, bool]  # a name, its own seed or generator if any, and whether its draws matter

MOST_SEEDS = 1_000  # that are reported by value, so that a search among seeds does not fill the record

_seeds: set[int | None] = set()
_entropy = random.Random()  # stands in for the operating system's


def _whole(seed: Any) -> int | None:
    return int(seed) if isinstance(seed, int | np.integer) and abs(int(seed)) < 2**63 else None


def drawn(source: str, *, seeded: bool, seed: Any = None, decisive: bool = True) -> None:
    number = _whole(seed)
    if number and any(abs(number / per_second - time.time()) < 3600 for per_second in (1, 1e3, 1e6, 1e9)):
        seeded, number = False, None  # taken from the clock
    if len(_seeds) < MOST_SEEDS:
        _seeds.add(number)
    record.once(
        "random", source=source, seeded=seeded, seed=number if number in _seeds else None, decisive=decisive
    )


class GlobalGenerator:
    def __init__(self, name: str, state: Callable[[], Any]) -> None:
        self.name, self.state = name, state
        self.seen: Any = None
        self.seed: Any = None  # the student's

    def moved(self) -> bool:
        before, self.seen = self.seen, self.state()
        return bool(before != self.seen)

    def report(self, source: str, *, decisive: bool = True) -> None:
        drawn(source, seeded=self.seed is not None, seed=self.seed, decisive=decisive)

    def settle(self) -> None:
        """Report the draws that were made since the last look."""
        if self.moved():
            self.report(self.name)

    @hidden
    def around_seed(self, call: Call) -> Any:
        if not running.inside:
            safely("", self.settle)
        seed = next(iter([*call.args, *call.kwargs.values()]), None)
        if seed is None:
            call.args, call.kwargs = [_entropy.getrandbits(32)], {}
        result = call.run()
        self.seed = seed
        self.moved()
        return result


def _numpy_state() -> Any:
    state = np.random.get_state(legacy=False)["state"]  # type: ignore[call-overload,unused-ignore]
    return (state["pos"], state["key"][:2].tobytes()) if "key" in state else repr(state)


_numpy = GlobalGenerator("numpy.random", _numpy_state)
_python = GlobalGenerator("random", random.getstate)


class _LibraryImports:
    """A finder that leaves out what a library draws while it is imported, as `rich` does.

    Those draws are no part of the work, and a kernel that was forked with the library never makes them.
    """

    under_way = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if self.under_way:
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec and isinstance(spec.loader, SourceFileLoader) and _is_installed(spec):
            vars(spec.loader)["exec_module"] = partial(self._execute, spec.loader)
        return spec

    @hidden
    def _execute(self, loader: SourceFileLoader, module: ModuleType) -> None:
        del vars(loader)["exec_module"]
        if not running.inside:
            safely("", settle)
        settled = [each for each in (_numpy, _python) if each.seen == each.state()]
        self.under_way = True
        try:
            loader.exec_module(module)
        finally:
            self.under_way = False
            for each in settled:
                each.moved()


def _is_installed(spec: ModuleSpec) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(spec.origin or "").parts)


def install() -> None:
    intercept(np.random, "seed", _numpy.around_seed)
    intercept(random, "seed", _python.around_seed)


def start(seed: int) -> None:
    _entropy.seed(seed)
    vars(numpy.random.bit_generator)["randbits"] = _entropy.getrandbits  # what numpy uses for want of a seed
    np.random.seed()
    random.seed()
    _numpy.moved()
    _python.moved()
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _LibraryImports())


def settle() -> None:
    _numpy.settle()
    _python.settle()


def before_call(_: Call) -> None:
    """Goes with `after_call`, so that the draws between the two are put down to that call."""
    _numpy.settle()


def after_call(sources: Iterable[Source]) -> None:
    """Report what a library call drew. A generator that was passed in was reported when it was made."""
    unexplained = moved = _numpy.moved()
    for name, seed, decisive in sources:
        if _whole(seed) is not None:
            drawn(name, seeded=True, seed=seed, decisive=decisive)
        elif moved and seed in (None, np.random):
            _numpy.report(name, decisive=decisive)
            unexplained = False
    if unexplained:
        _numpy.report(_numpy.name)


def generator(maker: Any) -> Any:
    """What instrumented code calls in place of something named like a generator's constructor."""
    library = str(getattr(maker, "__module__", ""))
    if library != "random" and not library.startswith("numpy.random"):
        return maker

    @hidden
    def make(*args: Any, **kwargs: Any) -> Any:
        seed = next(iter([*args, *kwargs.values()]), None)
        if seed is None or isinstance(seed, int | np.integer | str | list | tuple):
            drawn(maker.__name__, seeded=seed is not None, seed=seed)
        return (
            maker(_entropy.getrandbits(32))
            if seed is None and library == "random"
            else maker(*args, **kwargs)
        )

    return make
