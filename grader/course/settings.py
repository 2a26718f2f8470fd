"""The course's `course.yaml`."""

from pathlib import Path

from pydantic import field_validator

from grader.course.environment import Environment
from grader.course.spec import Named, Spec
from grader.course.term import Term
from grader.course.typed_yaml import read_typed, suggestion
from grader.language import LANGUAGES


class CourseSettings(Spec):
    language: Named[str] = "en"
    """The language of the feedback: `en` or `id`."""
    python: str | None = None
    """The Python that runs students' work: a program, an environment's folder or a Jupyter kernel's name."""
    environment: Environment = Environment()
    """The libraries that `grade env` installs."""
    term: Term = Term()
    """How the labs add up to the term's grade."""

    @field_validator("language")
    @classmethod
    def _has_a_catalogue(cls, language: str) -> str:
        if language not in LANGUAGES:
            raise ValueError(f"there is no language `{language}`; {suggestion(language, LANGUAGES)}")
        return language


def load_settings(folder: Path) -> CourseSettings:
    if not (folder / "course.yaml").is_file():
        return CourseSettings()
    file = read_typed(folder / "course.yaml")
    return file.parse(CourseSettings, file.content)
