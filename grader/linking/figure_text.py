"""Numbers that are written on plots, turned into outputs so that they are read like printed ones."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from html import escape

from grader.document.model import Document, Output
from grader.facts.events import PlotEvent
from grader.facts.record import Record


def with_figure_text(document: Document, record: Record) -> Document:
    """The document's code alone, each piece with the writing on its plots as its outputs."""
    outputs: dict[int | None, list[Output]] = defaultdict(list)
    for plot in record.of(PlotEvent):
        outputs[plot.cell] += _writing(plot)
    code = (block for block in document.code if block.options.run and outputs[block.place.cell])
    return replace(document, blocks=tuple(replace(b, outputs=tuple(outputs[b.place.cell])) for b in code))


def _writing(plot: PlotEvent) -> Iterator[Output]:
    yield from (Output("text", text) for text in plot.text if any(map(str.isdecimal, text)))
    if plot.table:
        head, *body = ([escape(cell) for cell in row] for row in plot.table)
        if sorted(row[0] for row in body if row) == sorted(head[1:]):  # one axis is often drawn in reverse
            body.sort(key=lambda row: head.index(row[0]))
        rows = "".join(
            f"<tr><th>{row[0]}</th><td>{'</td><td>'.join(row[1:])}</td></tr>" for row in body if row
        )
        html = (
            f"<table><thead><tr><th>{'</th><th>'.join(head)}</th></tr></thead><tbody>{rows}</tbody></table>"
        )
        yield Output("text", "\n".join(map("\t".join, plot.table)), html)
    elif plot.numbers:
        title = [text for text in plot.text[:1] if not any(map(str.isdecimal, text))]
        yield Output("text", "\n".join([*title, *plot.numbers]))
