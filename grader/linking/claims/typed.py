"""Results that the student typed into a table or into the code. They are claims, not evidence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.document.code import without_comments
from grader.document.model import Block, Document
from grader.reading.mention import Mention
from grader.reading.printed import read_printed
from grader.reading.prose.settings import THRESHOLDS
from grader.reading.vocabulary import Vocabulary

FEWEST_WORDS = 6  # of a printed sentence
OWN_WORDS = 3  # in a row that stand in the code, unlike those of a library's message
MOST_LINES = 200  # of an output that may hold sentences

_DECIMAL = re.compile(r"(?<![\w.])\d+[.,]\d\d+")
_WORD = re.compile(r"[^\W\d]{2,}")


def has_typed_tables(report: Document, documents: Sequence[Document]) -> bool:
    """A rendered report's tables are its evidence, unless it was written from a notebook."""
    is_knitted = any(block.outputs and block.text.strip() for block in report.code)
    return report.is_source or (has_notebook(documents) and not is_knitted)


def has_notebook(documents: Sequence[Document]) -> bool:
    return any(each.format == "notebook" and any(block.outputs for block in each.code) for each in documents)


def cells_of(report: Document, at: int, vocabulary: Vocabulary) -> list[Mention]:
    above = [block for block in report.blocks[max(at - 1, 0) : at] if block.kind in ("caption", "prose")]
    return read_printed(replace(report, blocks=(*above, report.blocks[at])), vocabulary)


def without_tables(document: Document) -> Document:
    return replace(document, blocks=tuple(block for block in document.blocks if block.kind != "table"))


def typed_in_code(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    """Printed scores whose digits stand in the code that printed them."""
    literals = {
        block.place.cell: {
            float(each.replace(",", ".")) for each in _DECIMAL.findall(without_comments(block.text))
        }
        for block in document.code
        if block.outputs
    }
    scores = (
        each for each in mentions if each.subject.metric not in (None, *THRESHOLDS) and not each.is_setting
    )
    return [
        each
        for each in scores
        if each.number.step < 0.1 and each.number.value in literals.get(each.place.cell, ())
    ]


def printed_sentences(block: Block) -> Iterator[str]:
    """The lines of prose that the student's own code printed."""
    code = " ".join(_WORD.findall(block.text))
    for output in block.outputs:
        lines = output.text.splitlines() if output.kind == "text" and not output.html else []
        for line in lines if len(lines) <= MOST_LINES else ():
            words = _WORD.findall(line)
            runs = (" ".join(words[at : at + OWN_WORDS]) for at in range(len(words) - OWN_WORDS + 1))
            if (
                min(len(words), len(line.split())) >= FEWEST_WORDS
                and "  " not in line.strip()
                and any(run in code for run in runs)
            ):
                yield line
