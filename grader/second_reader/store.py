"""Answers on disk, each named after the model and the exact text that it was sent."""

from dataclasses import dataclass
from pathlib import Path

from grader.course.settings import SecondReader
from grader.files import write_whole
from grader.gradebook.records import digest
from grader.second_reader.answer import Answer, read_answer
from grader.second_reader.prompt import Prompt


@dataclass(frozen=True)
class Store:
    folder: Path
    reader: SecondReader

    def load(self, prompt: Prompt) -> Answer | None:
        try:
            return read_answer(self._path(prompt).read_text(encoding="utf-8"), prompt)
        except (OSError, ValueError):  # absent or damaged
            return None

    def save(self, prompt: Prompt, text: str) -> None:
        write_whole(self._path(prompt), text)

    def _path(self, prompt: Prompt) -> Path:
        return self.folder / f"{digest(self.reader.model, prompt.text)}.txt"
