"""Finds R on this machine, and says how to start it as a kernel with the probe inside."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grader.files import digest_of
from grader.language import Message, say

PROBE = Path(__file__).parent.parent / "probe" / "r"

# Packages that are worth loading once, before the fork, and what in the code tells that they are needed.
_WARM = {
    "knitr": "knitr",
    "dplyr": "dplyr|tidyverse",
    "tidyr": "tidyr|tidyverse",
    "readr": "readr|tidyverse",
    "ggplot2": "ggplot2|tidyverse|caret|factoextra",
    **{
        name: name for name in ("tidyverse", "caret", "gbm", "ipred", "pROC", "e1071", "factoextra", "arules")
    },
}


@dataclass(frozen=True)
class Installation:
    home: Path
    libraries: tuple[Path, ...]
    # A distribution may keep these outside `home`.
    share: Path
    configuration: Path
    version: str


@cache
def installation() -> Installation | None:
    """The R that is on PATH, if it starts and is version 4 or later."""
    program = shutil.which("Rscript")
    if program is None:
        return None
    question = "writeLines(c(R.version.string, R.home(), R.home('share'), R.home('etc'), .libPaths()))"
    try:
        answer = subprocess.run(
            [program, "--no-init-file", "--default-packages=NULL", "-e", question],
            capture_output=True, text=True, check=True, timeout=60, stdin=subprocess.DEVNULL,
        )  # fmt: skip
    except (OSError, subprocess.SubprocessError):
        return None
    version, *lines = answer.stdout.splitlines()
    home, share, etc, *libraries = map(Path, lines)
    if re.match(r"R version [1-3]\.", version):
        return None
    return Installation(home, tuple(libraries), share, (etc / "Renviron").resolve().parent, version)


@cache
def packages() -> dict[str, Path]:
    """Each installed package's folder, from the first library that has it."""
    found = installation()
    libraries = found.libraries if found else ()
    return {path.parent.name: path.parent for at in reversed(libraries) for path in at.glob("*/DESCRIPTION")}


def why_unavailable() -> Message | None:
    if installation() is None:
        return say("r.not_installed")
    return None if "IRkernel" in packages() else say("r.no_kernel")


def _installed() -> Installation:
    found = installation()
    assert found is not None, "ask why_unavailable() first"
    return found


def _library_path() -> str:
    """The kernel has a home folder of its own, so it would not find the user's library by itself."""
    return os.pathsep.join(map(str, _installed().libraries))


def command(connection_file: Path, settings_file: Path) -> list[str]:
    """Starts a kernel from cold."""
    return [
        str(_installed().home / "bin" / "R"), "--no-echo", "--vanilla", f"--file={PROBE / 'main.R'}",
        "--args", str(PROBE), _library_path(), str(connection_file), str(settings_file),
    ]  # fmt: skip


def embedding() -> dict[str, str]:
    """R's shared library and the variables that it needs, for a warm parent. Empty where R has none."""
    found = _installed()
    library = found.home / "lib" / "libR.so"
    if not library.exists():
        return {}
    return {
        "library": str(library),
        "R_HOME": str(found.home),
        "R_SHARE_DIR": str(found.share),
        "R_LIBS": _library_path(),
        "CLI_NO_THREAD": "1",  # the cli package's timer; a thread does not survive a fork
    }


def used_by(code: str) -> list[str]:
    return [name for name, sign in _WARM.items() if re.search(rf"\b({sign})\b", code)]


def readable_paths() -> list[Path]:
    found = installation()
    if found is None:
        return []
    # In a conda environment, the libraries and programs that R needs lie outside its home.
    prefix = found.home.parent.parent
    linked = [prefix / "lib", prefix / "bin"] if (prefix / "conda-meta").is_dir() else []
    return [PROBE, found.home, found.share, found.configuration, *linked, *found.libraries]


@cache
def fingerprint() -> str:
    """Changes when R, any of its packages or the probe does."""
    found = installation()
    if found is None:
        return "no R"
    descriptions = [folder / "DESCRIPTION" for _, folder in sorted(packages().items())]
    return f"{found.version} {digest_of([*descriptions, *sorted(PROBE.rglob('*.R'))])[:16]}"
