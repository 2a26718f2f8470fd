"""The Python kernel: ipykernel, with its shell built before the fork and the probe attached after it."""

from __future__ import annotations

import importlib
import json
import sys
import tempfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import zmq
from ipykernel import iostream, ipkernel
from ipykernel.compiler import XCachingCompiler
from ipykernel.kernelapp import IPKernelApp
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.application import BaseIPythonApplication
from traitlets.config import Config

from . import libraries, subprocesses
from .request import Request

_probe = importlib.import_module("grader.probe")
_loaded: set[str] = set()
_modules_at_start: set[str] = set()  # `%reset --aggressive` keeps these


class _ConfiguredOnce(BaseIPythonApplication):
    """Lets the configuration and the profile be loaded before the fork, and not again after it."""

    def initialize(self, argv: Any = None) -> None:
        pass


class _App(IPKernelApp, _ConfiguredOnce):
    """Leaves out what serves only a person at a front end."""

    def load_config_file(self, *_: Any, **__: Any) -> None:
        """The machine's own settings, as on Colab, can name another kernel and extensions."""

    def init_heartbeat(self) -> None:
        pass

    def write_connection_file(self, **kwargs: Any) -> None:
        pass

    def log_connection_info(self) -> None:
        pass

    def init_pdb(self) -> None:
        pass

    def init_code(self) -> None:
        """There are no start-up files, and listing the loaded modules would copy much of the parent."""
        vars(self.shell)["_sys_modules_keys"] = _modules_at_start

    def init_kernel(self) -> None:
        # For its debugger, the kernel would visit every loaded module, and so copy much of the parent.
        ipkernel.sys = SimpleNamespace(**{**vars(sys), "modules": {}})  # type: ignore[attr-defined, assignment]
        super().init_kernel()  # type: ignore[no-untyped-call]
        ipkernel.sys = sys  # type: ignore[attr-defined]

    def init_iopub(self, context: Any) -> None:
        context.setsockopt(zmq.SNDHWM, 0)  # never drop output because the grader is slow to read it
        super().init_iopub(context)  # type: ignore[no-untyped-call]


@cache
def _app() -> Any:
    """All of a kernel that has no thread and no socket, and so survives a fork."""
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # slow to import, and of no use here
    for module in ("ipykernel.debugger", "tornado.platform.asyncio", "grader.probe.notebook"):
        importlib.import_module(module)
    iostream.IOPubThread._setup_pipe_in = _no_pipe  # type: ignore[method-assign]
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Minimal"  # only an error's name and text are kept
    config.Kernel._execute_sleep = 0.0
    app: Any = _App.instance(config=config)
    BaseIPythonApplication.initialize(app, [])  # type: ignore[no-untyped-call]
    shell: Any = ZMQInteractiveShell.instance(
        parent=app, profile_dir=app.profile_dir, compiler_class=XCachingCompiler
    )
    shell.ask_exit = lambda: None  # `exit()` would end the kernel some cells later, by the clock
    shell.db = {}  # IPython keeps `%cd`'s history in the parent's profile, which a kernel cannot write
    app.shell = shell
    app.init_extensions()
    _probe.preload()
    _modules_at_start.update(sys.modules)
    return app


def _no_pipe(thread: Any) -> None:
    """ipykernel hears forked workers through a TCP port. `subprocesses` has them print without one."""
    thread._pipe_flag = False


def warm_up(names: list[str]) -> None:
    # Inside the trap, `get_ipython` is a builtin as in a cell; pandas picks its table width by that.
    with _app().shell.builtin_trap:
        for name in names:
            if name not in _loaded:
                _loaded.add(name)
                libraries.load(name)


def run(request: Request) -> None:
    app = _app()
    tempfile.tempdir = None  # forget the parent's
    sys.argv = ["ipykernel_launcher.py", "-f", request["connection"]]
    app.connection_file = request["connection"]
    app.initialize([])
    app.shell.kernel = app.shell.parent = app.kernel
    _shorten_huge_messages(app.session, int(request["limits"]["output_mb"] * 2**20))
    subprocesses.adapt(confined=request["landlock"] > 0)
    _probe.attach(app.shell, json.loads(Path(request["settings"]).read_text(encoding="utf-8")))
    app.start()


def _shorten_huge_messages(session: Any, limit: int) -> None:
    """The grader cuts output at the limit; this spares it reading a gigabyte first."""
    serialize = session.serialize

    def shortened(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: shortened(item) for key, item in value.items()}
        if isinstance(value, list):
            return [shortened(item) for item in value]
        return value[: limit + 1] if isinstance(value, str) else value

    def serialize_short(message: dict[str, Any], ident: Any = None) -> Any:
        return serialize({**message, "content": shortened(message["content"])}, ident)

    session.serialize = serialize_short
