"""The language and the templates that pages are written with."""

from dataclasses import dataclass
from pathlib import Path

from grader.files import BUNDLED_COURSE


@dataclass(frozen=True)
class Style:
    language: str
    course: Path = BUNDLED_COURSE

    @property
    def template_folders(self) -> list[Path]:
        """A course's own template takes the place of the bundled one of the same name."""
        return [self.course / "templates", BUNDLED_COURSE / "templates"]
