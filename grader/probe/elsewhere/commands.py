"""Shell commands: installs and the self-check are skipped, and downloads come from the files at hand."""

import os
import re
import shlex
import subprocess
from typing import Any

from ..kit import Call
from ..watching import adjust, safely
from .files import ADDRESS, DRIVE, accommodated, files

_INSTALL = re.compile(
    r"\b(pip[\d.]*|conda|mamba|micromamba|apt|apt-get)\s+(-\S+\s+)*(install|uninstall|update|upgrade)\b"
)
_DOWNLOAD = re.compile(r"\s*(wget|curl|gdown)\s")
_SELF_CHECK = re.compile(r"""\bgrader?(\.exe)?["']?\s+(check|report)\b""")
_NOTHING = "exit 0"


def install() -> None:
    adjust(subprocess.Popen, "__init__", _skip_child)
    adjust(os, "system", _replace_command)


def start(shell: Any) -> None:
    def answering(run: Any) -> Any:
        def system(command: str, *args: Any, **kwargs: Any) -> Any:
            if safely("", _is_answered, shell.var_expand(command, depth=1)):
                return [] if run.__name__ == "getoutput" else None
            return run(command, *args, **kwargs)

        return system

    shell.system, shell.getoutput = answering(shell.system), answering(shell.getoutput)
    for name in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(_skipping(name), "line", name)
    shell.register_magic_function(
        lambda _: accommodated("colab", "%tensorflow_version"), "line", "tensorflow_version"
    )


def _skipping(tool: str) -> Any:
    return lambda line: accommodated("install", f"{tool} {line}")


def _skip_child(call: Call) -> None:
    command = call["args"]
    text = " ".join(map(str, command)) if isinstance(command, list | tuple) else str(command)
    if _is_skipped(text):
        call["args"], call["shell"] = _NOTHING, True


def _replace_command(call: Call) -> None:
    if _is_answered(call[0]):
        call[0] = _NOTHING


def _is_skipped(command: str) -> bool:
    if found := _INSTALL.search(command):
        accommodated("install", command[found.start() :].strip())
    return bool(found or _SELF_CHECK.search(command))


def _is_answered(command: str) -> bool:
    return _is_skipped(command) or (bool(_DOWNLOAD.match(command)) and _download(shlex.split(command)))


def _download(words: list[str]) -> bool:
    """Copy the file of that name to where the download would have put it."""
    address = next((word for word in words if ADDRESS.match(word)), "")
    flags = ("-o", "--output", ">") if words[0] == "curl" else ("-O", "--output", "--output-document")
    target = next((words[at + 1] for at, word in enumerate(words[:-1]) if word in flags), None)
    return files.download(address or DRIVE, target) is not None
