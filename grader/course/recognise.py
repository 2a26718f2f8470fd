"""Tells from its content which assignment a submission answers. In doubt, it says none."""

import re
from collections.abc import Sequence

from grader.course.course import Course
from grader.course.data_specs import Data
from grader.course.rubric import Rubric
from grader.course.specs import Rules
from grader.document.model import Document

LEAST_SHARE = 2 / 3  # of an assignment's methods


def likely_assignments(documents: Sequence[Document], course: Course) -> list[str]:
    """The assignments whose data and methods the work names. Code is searched before the prose."""
    blocks = [block for document in documents for block in document.blocks]
    everything = " ".join(block.text for block in blocks)
    letters, numbered = _squeezed(everything), _with_numbers(everything)
    rubrics = [course.rubric(name) for name in course.rubric_files]
    for kinds in (("code",), ("code", "heading"), ("code", "heading", "prose")):
        words = course.vocabulary.words("\n".join(block.text for block in blocks if block.kind in kinds))
        named = {
            name for word in words for kind in ("family", "metric") for name in word.meaning.get(kind, ())
        }
        if found := [rubric.name for rubric in rubrics if _fits(rubric, course, named, letters, numbered)]:
            return found
    return []


def _fits(rubric: Rubric, course: Course, named: set[str], letters: str, numbered: str) -> bool:
    if rubric.header.recognise:
        return all(_with_numbers(word) in numbered for word in rubric.header.recognise)
    methods: set[str] = {wanted.family for wanted in rubric.wanted}
    if rubric.specs(Rules):
        methods |= {"support", "confidence", "lift"}
    sets = [name for data in rubric.specs(Data) for name in data.set]
    has_methods = bool(methods) and len(methods & named) >= LEAST_SHARE * len(methods)
    return has_methods and any(_names_data(name, course, letters) for name in sets)


def _names_data(name: str, course: Course, text: str) -> bool:
    if name == "any":
        return True
    table = course.data.table(name)
    columns = [_squeezed(column) for column in table.columns if len(column) > 3] if table else []
    return _squeezed(name) in text or 2 * sum(column in text for column in columns) > max(len(columns), 2)


def _squeezed(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text.lower())


def _with_numbers(text: str) -> str:
    """Letters run together, and each number set apart, so that `Lab 1` is in neither `Lab 2` nor `Lab 12`."""
    parts = re.findall(r"\d+|[^\W\d_]+", text.lower())
    return "".join(f" {part.lstrip('0')} " if part.isdecimal() else part for part in parts)
