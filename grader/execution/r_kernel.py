"""Finds R on this machine, and says how to start it as a kernel with the probe inside."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from glob import glob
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
    "mgcv": "mgcv|geom_smooth|stat_smooth",
    **{name: name for name in ("tidyverse", "caret", "factoextra", "arules", "pROC", "mlbench", "cluster")},
    **{name: name for name in ("gbm", "ipred", "e1071", "rpart", "nnet", "randomForest")},
}
# Where R's installers put it without adding it to PATH.
_USUAL_HOMES = (
    "$R_HOME",
    "$ProgramFiles/R/R-*",
    "$LOCALAPPDATA/Programs/R/R-*",
    "/Library/Frameworks/R.framework/Resources",
    "/opt/homebrew",
    "/opt/R/*",
)
# In a conda environment, the libraries, programs and fonts that R needs lie outside its home.
_CONDA_FOLDERS = ("lib", "bin", "share", "fonts", "etc/fonts", "var/cache/fontconfig")
_CONDA_PROGRAMS = ("bin", "Library/bin", "Library/mingw-w64/bin")


@dataclass(frozen=True)
class Installation:
    home: Path
    libraries: tuple[Path, ...]
    # A distribution may keep these outside `home`.
    share: Path
    configuration: Path
    version: str

    @cached_property
    def packages(self) -> dict[str, Path]:
        """Each installed package's folder, from the first library that has it."""
        descriptions = (path for folder in reversed(self.libraries) for path in folder.glob("*/DESCRIPTION"))
        return {path.parent.name: path.parent for path in descriptions}

    @cached_property
    def fingerprint(self) -> str:
        """Changes when R, any of its packages or the probe does."""
        descriptions = [folder / "DESCRIPTION" for _, folder in sorted(self.packages.items())]
        return f"{self.version} {digest_of([*descriptions, *sorted(PROBE.rglob('*.R'))])[:16]}"

    @property
    def readable_paths(self) -> list[Path]:
        beside = _conda_folders(self.home, _CONDA_FOLDERS)
        return [PROBE, self.home, self.share, self.configuration, *beside, *self.libraries]

    @property
    def program_folders(self) -> list[Path]:
        return _conda_folders(self.home, _CONDA_PROGRAMS)

    def command(self, connection_file: Path, settings_file: Path) -> list[str]:
        """Starts a kernel from cold."""
        return [
            str(self.home / "bin" / "R"), "--no-echo", "--vanilla", f"--file={PROBE / 'main.R'}",
            "--args", str(PROBE), self._library_path, str(connection_file), str(settings_file),
        ]  # fmt: skip

    def embedding(self) -> dict[str, str]:
        """R's shared library and the variables that it needs, for a warm parent. Empty where R has none."""
        library = self.home / "lib" / "libR.so"
        if not library.exists():
            return {}
        return {
            "library": str(library),
            "R_HOME": str(self.home),
            "R_SHARE_DIR": str(self.share),
            "R_LIBS": self._library_path,
            "CLI_NO_THREAD": "1",  # the cli package's timer; a thread does not survive a fork
        }

    @property
    def _library_path(self) -> str:
        """The kernel has a home folder of its own, so it would not find the user's library by itself."""
        return os.pathsep.join(map(str, self.libraries))


def _conda_folders(home: Path, names: tuple[str, ...]) -> list[Path]:
    prefix = home.parent.parent
    return [prefix / name for name in names] if (prefix / "conda-meta").is_dir() else []


@cache
def installation(home: Path | None = None) -> Installation | None:
    """The R in `home`, or else this machine's own, if it starts and is version 4 or later."""
    folders = [str(home / "bin")] if home else _places_to_look()
    programs = filter(None, (shutil.which("Rscript", path=folder) for folder in folders))
    return next(filter(None, (_examine(Path(program), alone=bool(home)) for program in programs)), None)


def _places_to_look() -> Iterator[str]:
    """PATH, then the installers' folders with the newest R first."""
    yield os.environ.get("PATH", "")
    for pattern in (*_USUAL_HOMES, *_registered_homes()):
        homes = glob(os.path.expandvars(pattern))  # noqa: PTH207
        homes.sort(key=lambda home: list(map(int, re.findall(r"\d+", home))), reverse=True)
        yield from (str(Path(home, "bin")) for home in homes)


def _registered_homes() -> list[str]:
    homes: list[str] = []
    if sys.platform == "win32":
        import winreg

        for root in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with suppress(OSError), winreg.OpenKey(root, r"SOFTWARE\R-core\R") as key:
                homes.append(winreg.QueryValueEx(key, "InstallPath")[0])
    return homes


def _examine(program: Path, alone: bool) -> Installation | None:
    """An R that stands `alone` takes no packages from the user's library, which was built for another."""
    variables = {name: value for name, value in os.environ.items() if name != "R_HOME"}
    if alone:
        folders = [*_conda_folders(program.parent.parent, _CONDA_PROGRAMS), variables.get("PATH", "")]
        variables["PATH"] = os.pathsep.join(map(str, folders))
    libraries = ".Library" if alone else ".libPaths()"
    question = f"writeLines(c(R.version.string, R.home(), R.home('share'), R.home('etc'), {libraries}))"
    try:
        answer = subprocess.run(
            [program, "--no-init-file", "--default-packages=NULL", "-e", question], env=variables,
            capture_output=True, check=True, timeout=60, stdin=subprocess.DEVNULL,
        )  # fmt: skip
    except (OSError, subprocess.SubprocessError):
        return None
    version, *lines = os.fsdecode(answer.stdout).splitlines()
    home, share, etc, *found = map(Path, lines)
    if re.match(r"R version [1-3]\.", version):
        return None
    return Installation(home, tuple(found), share, (etc / "Renviron").resolve().parent, version)


def packages(home: Path | None = None) -> dict[str, Path]:
    found = installation(home)
    return found.packages if found else {}


def fingerprint(home: Path | None = None) -> str:
    found = installation(home)
    return found.fingerprint if found else "no R"


def why_unavailable(home: Path | None = None) -> Message | None:
    if installation(home) is None:
        return say("r.not_installed")
    return None if "IRkernel" in packages(home) else say("r.no_kernel")


def used_by(code: str) -> list[str]:
    return [name for name, sign in _WARM.items() if re.search(rf"\b({sign})\b", code)]
