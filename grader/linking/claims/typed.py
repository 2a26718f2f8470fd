"""Tables that the student typed. Beside real outputs their cells are claims, not evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.document.model import Document
from grader.linking.claims.models import ANY_MODEL, is_model
from grader.linking.claims.statement import Statement
from grader.reading.mention import Mention
from grader.reading.outline import section_of
from grader.reading.printed import read_printed
from grader.reading.vocabulary import Vocabulary


def typed_tables(report: Document, sources: Sequence[Document]) -> list[int]:
    """Their places among the blocks. In a rendered report, a table under code is that code's output."""
    tables = [index for index, block in enumerate(report.blocks) if block.kind == "table"]
    if report.format in ("notebook", "rmarkdown"):
        return tables
    if not any(block.outputs for each in sources if each.name != report.name for block in each.code):
        return []
    return [
        at for at in tables if not any(block.kind == "code" for block in report.blocks[max(at - 2, 0) : at])
    ]


def without_typed(
    source: Document, shown: Sequence[Mention], report: Document, typed: list[int]
) -> Sequence[Mention]:
    if source.name != report.name or not typed:
        return shown
    blocks = [report.blocks[index] for index in typed]
    places = {
        replace(block.place, line=block.place.line and block.place.line + offset)
        for block in blocks
        for offset in range(max(block.text.count("\n"), len(block.rows)) + 1)
    }
    return [each for each in shown if each.place not in places]


def typed_cells(
    report: Document, typed: list[int], vocabulary: Vocabulary
) -> Iterator[tuple[int, Mention, Statement]]:
    sections = section_of(report) if typed else []
    for index in typed:
        if sections[index] in ("introduction", "literature"):
            continue
        around = [
            block for block in report.blocks[max(index - 1, 0) : index] if block.kind in ("caption", "prose")
        ]
        for shown in read_printed(replace(report, blocks=(*around, report.blocks[index])), vocabulary):
            subject = shown.subject
            if subject.metric and not shown.is_setting:
                model = replace(subject, metric=None, rows=None)
                names = frozenset(vocabulary.read(f"{shown.row} {shown.label}").unknown)
                models = (model if is_model(model) else ANY_MODEL,)
                yield (
                    index,
                    shown,
                    Statement(shown.number, subject.metric, True, models, subject.rows, names=(names,)),
                )
