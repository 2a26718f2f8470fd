"""Where a course's environment is kept, and what was last installed in it."""

import hashlib
import json
import os
import shutil
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from grader.course.settings import load_settings
from grader.document.model import CodeLanguage
from grader.errors import UserError
from grader.execution.environment import Interpreters, find_python
from grader.files import BUNDLED_COURSE, write_whole
from grader.language import Translator


@dataclass(frozen=True)
class Contents:
    """What was asked for. A later `grade env` keeps all of it, so that earlier classes still run."""

    wishes: list[str] = field(default_factory=list)  # those of course.yaml at the time
    known: list[str] = field(default_factory=list)  # from the list of well-known packages
    added: list[str] = field(default_factory=list)  # on the assistant's word


@dataclass(frozen=True)
class Built:
    """One language's part of an environment."""

    language: CodeLanguage
    folder: Path

    @property
    def interpreter(self) -> Path:
        """Python's program, or R's home."""
        if self.language == "r":
            return self.folder / "lib" / "R"
        return self.folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    @property
    def contents(self) -> Contents | None:
        """None if it was never built."""
        try:
            return Contents(**json.loads(self._record.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    @property
    def is_whole(self) -> bool:
        """False after an interruption, and when the Python that it was made from is gone."""
        return self.interpreter.exists() and not self._unfinished.exists()

    def begin(self) -> None:
        write_whole(self._unfinished, "")

    def finish(self, contents: Contents) -> None:
        write_whole(self._record, json.dumps(asdict(contents), indent=2))
        self._unfinished.unlink(missing_ok=True)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def _record(self) -> Path:
        return self.folder.with_suffix(".json")

    @property
    def _unfinished(self) -> Path:
        return self.folder.with_suffix(".unfinished")


def folder_of(course: Path) -> Path:
    """Apart from the course, which may be synced, shared, or on a drive where the sandbox does not work.

    The bundled course has an environment for each folder in which it is used.
    """
    owner = (Path.cwd() if course == BUNDLED_COURSE else course).resolve()
    root = os.environ.get("LAB_GRADER_ENVIRONMENTS") or user_data_path("lab-grader", False) / "environments"
    return Path(root).absolute() / hashlib.sha256(bytes(owner)).hexdigest()[:12]


def built_for(course: Path, language: CodeLanguage) -> Built:
    return Built(language, folder_of(course) / language)


def interpreters_of(course: Path) -> Interpreters:
    """Refuses to go on without the versions that the course asks for, since others give other results."""
    settings = load_settings(course)
    wishes, translate = settings.environment, Translator(settings.language)
    if settings.python:
        python: Path | None = find_python(settings.python, beside=course)
    else:
        python = _ready(built_for(course, "python"), wishes.for_python, translate)
    return Interpreters(python, _ready(built_for(course, "r"), wishes.for_r, translate))


def _ready(built: Built, wishes: list[str], translate: Translator) -> Path | None:
    contents = built.contents
    if wishes != (contents.wishes if contents else []):
        raise UserError(translate("environment.out_of_date"))
    if contents and not built.is_whole:
        raise UserError(translate("environment.broken"))
    return built.interpreter if contents else None
