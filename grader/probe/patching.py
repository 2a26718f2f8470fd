"""Gets between the student's code and a library, without either noticing.

A Python function is patched in place, by swapping its code. It stays the same object, so every alias of
it is patched at once, and pickles, signatures and `is` tests are as they were.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, TypeVar

from .recorder import record

F = TypeVar("F", bound=Callable[..., Any])

# `warnings` passes over frames from a file with such a name, so a warning still points at the student's line.
HIDDEN = "<probe, passed over like importlib._bootstrap>"


def hidden(function: F) -> F:
    """Keep a function's frames out of warnings, and out of tracebacks that pass through a patch."""
    function.__code__ = function.__code__.replace(co_filename=HIDDEN)
    return function


def is_students(frame: FrameType | None) -> bool:
    """Whether a frame runs a cell, or a module that the student wrote."""
    if frame is None:
        return False
    if frame.f_globals.get("__name__") == "__main__":
        return True
    return frame.f_code.co_filename in student_modules


student_modules: set[str] = set()
attributes_used: set[str] = set()  # by the cells so far


@functools.cache
def _parameters(function: Any) -> dict[str, Any]:
    """Defaults by name, in order."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return {}
    return {each.name: None if each.default is each.empty else each.default for each in parameters}


class Call:
    """One call of a patched function. `call[0]` or `call["X"]` is an argument, however it was passed."""

    def __init__(self, function: Any, name: str, args: Any, kwargs: dict[str, Any], frame: FrameType | None):
        self.function, self.name, self.args, self.kwargs = function, name, list(args), kwargs
        self.result: Any = None
        self.inner: list[Call] = []  # the watched calls made inside it, if `watch` was asked to keep them
        while frame and frame.f_code.co_filename == HIDDEN:
            frame = frame.f_back
        self.caller = frame

    @property
    def by_student(self) -> bool:
        return is_students(self.caller)

    @hidden
    def run(self) -> Any:
        return self.function(*self.args, **self.kwargs)

    def __getitem__(self, key: int | str) -> Any:
        position, name = self._locate(key)
        if name in self.kwargs:
            return self.kwargs[name]
        return self.args[position] if position < len(self.args) else _parameters(self.function).get(name)

    def __setitem__(self, key: int | str, value: Any) -> None:
        position, name = self._locate(key)
        if position < len(self.args):
            self.args[position] = value
        else:
            self.kwargs[name] = value

    def _locate(self, key: int | str) -> tuple[int, str]:
        if isinstance(key, int) and key < len(self.args):
            return key, ""
        names = list(_parameters(self.function))
        if isinstance(key, int):
            return key, names[key] if key < len(names) else ""
        return names.index(key) if key in names else sys.maxsize, key


_STAND_IN = """
def enclosing({free}):
    def stand_in(*args, **kwargs):
        if False:
            [{free}]
        enter = "ENTER"
        try:
            return enter(args, kwargs)
        except BaseException as error:
            while error.__traceback__ and error.__traceback__.tb_frame.f_code.co_filename == {hidden!r}:
                error.__traceback__ = error.__traceback__.tb_next
            raise
    return stand_in
"""


@functools.cache
def _template(free_variables: int) -> CodeType:
    """Code can replace a function's own only if it closes over as many variables."""
    names = [f"free{number}" for number in range(free_variables)]
    scope: dict[str, Any] = {}
    source = _STAND_IN.format(free=", ".join(names), hidden=HIDDEN)
    exec(compile(source, HIDDEN, "exec"), scope)
    code: CodeType = scope["enclosing"](*names).__code__
    return code


def _stand_in(original: Any, name: str, around: Callable[[Call], Any], free_variables: int) -> CodeType:
    @hidden
    def enter(args: Any, kwargs: dict[str, Any]) -> Any:
        if record.path is None:
            return original(*args, **kwargs)
        return around(Call(original, name, args, kwargs, sys._getframe(1)))

    code = _template(free_variables)
    constants = tuple(enter if constant == "ENTER" else constant for constant in code.co_consts)
    return code.replace(co_consts=constants, co_name=name)


def intercept(owner: Any, name: str, around: Callable[[Call], Any]) -> None:
    """Have `around(call)` answer each call of `owner.name`, if this version of the library has that.

    `around` is to be `hidden`, and calls `call.run()` for the library's own answer.
    """
    target = inspect.getattr_static(owner, name, None)
    if hasattr(target, "fn") and hasattr(target, "check"):  # scikit-learn's `available_if`
        owner, attribute, target = target, "fn", target.fn
    else:
        attribute = name
    target = getattr(target, "__func__", target) if isinstance(target, classmethod | staticmethod) else target
    target = getattr(target, "_implementation", target)  # numpy's dispatchers
    if isinstance(target, FunctionType) and not inspect.isgeneratorfunction(target):
        original = FunctionType(
            target.__code__, target.__globals__, None, target.__defaults__, target.__closure__
        )
        original.__kwdefaults__ = target.__kwdefaults__
        original.__name__, original.__qualname__ = target.__name__, target.__qualname__
        original.__annotations__ = target.__annotations__
        vars(original).update(vars(target))
        vars(target).setdefault("__wrapped__", original)
        target.__code__ = _stand_in(original, name, around, len(target.__closure__ or ()))
    elif callable(target) and not isinstance(target, type):
        stand_in = FunctionType(_stand_in(target, name, around, 0), {})
        setattr(owner, attribute, functools.update_wrapper(stand_in, target))


Installer = Callable[[ModuleType], None]


class _ImportWatcher:
    """A finder that finds nothing itself, and runs the installers once their module has loaded."""

    def __init__(self) -> None:
        self.waiting: dict[str, list[Installer]] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self.waiting:
            return None
        finders = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    @hidden
    def exec_module(self, module: Any) -> None:
        name = module.__spec__.name
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        for installer in _watcher.waiting.pop(name, []):
            _install(installer, module)


_watcher = _ImportWatcher()


def _install(installer: Installer, module: ModuleType) -> None:
    try:
        installer(module)
    except Exception as error:
        record.gap("models", f"{module.__name__}: {error!r}")


def when_imported(name: str, installer: Installer) -> None:
    """Run `installer(module)` now if the module is loaded, and otherwise as soon as it is."""
    if sys.modules.get(name):
        _install(installer, sys.modules[name])
        return
    _watcher.waiting.setdefault(name, []).append(installer)
    if _watcher not in sys.meta_path:
        sys.meta_path.insert(0, _watcher)
