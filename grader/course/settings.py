"""The course's `course.yaml`."""

from ipaddress import ip_address
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from grader.course.environment import Environment
from grader.course.spec import Amount, Named, Spec
from grader.course.term import Term
from grader.course.typed_yaml import read_typed, suggestion
from grader.language import LANGUAGES

KEY_VARIABLE = "GRADER_MODEL_KEY"


class SecondReader(Spec):
    model: Annotated[str, Field(min_length=1)]
    """The model's name, as its server knows it."""
    address: str
    """Of any OpenAI-compatible server, such as `http://localhost:11434/v1`."""
    seconds: Annotated[Amount, Field(gt=0)] = 180
    """How long to wait for the answer about one submission."""

    @field_validator("address")
    @classmethod
    def _is_a_plain_address(cls, address: str) -> str:
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write the whole address, such as http://localhost:11434/v1")
        if "@" in parts.netloc or parts.query:
            raise ValueError(f"an address holds no password or `?`; put the key in {KEY_VARIABLE}")
        return address

    @property
    def is_on_this_machine(self) -> bool:
        """Told from the address alone, with no look-up."""
        host = urlsplit(self.address).hostname or ""
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"


class CourseSettings(Spec):
    language: Named[str] = "en"
    """The language of the feedback: `en` or `id`."""
    python: str | None = None
    """The Python that runs students' work: a program, an environment's folder or a Jupyter kernel's name."""
    environment: Environment = Environment()
    """The libraries that `grade env` installs."""
    term: Term = Term()
    """How the labs add up to the term's grade."""
    second_reader: SecondReader | None = None
    """A language model that `grade suggest` asks. It only suggests."""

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
