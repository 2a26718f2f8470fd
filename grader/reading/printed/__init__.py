"""Every number that a document shows in an output or a table, with what it is about.

A wrong label is far worse than none, so whatever is in doubt is left unsaid.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise, zip_longest

from grader.document.displays import html_text
from grader.document.model import Block, Document, Output
from grader.reading.mention import Mention, Subject
from grader.reading.printed.extent import read_at_each_end
from grader.reading.printed.headings import under_heading
from grader.reading.printed.markup import html_tables
from grader.reading.printed.printout import Printout
from grader.reading.printed.table import Entry, Row, Table, scores_of
from grader.reading.vocabulary import Vocabulary
from grader.terms import Metric

LONGEST_HTML = 500_000  # characters; of a longer table the text form is read
MOST_ON_A_LINE = 12

_SCORES = scores_of("regression") | scores_of("classification")
_OF_A_CLASSIFIER = scores_of("classification")
_TABLE = re.compile(r"(<table\b(?:[^<]++|<(?!/?table\b))*+</table>)")
_WARNING = re.compile(r"(?im)^.*warn.*$(?:\n[ \t].*)*")  # with the indented code that Python quotes
_LR = re.compile(r"(?i)(?<![a-z])lr(?![a-z])")

# An output's block, the line that it starts on if that is known, and its numbers.
Printed = tuple[Block, int | None, list[Entry]]


def read_printed(document: Document, vocabulary: Vocabulary) -> list[Mention]:
    shown: list[Mention] = []
    line = 0
    for output, (block, first_line, entries) in enumerate(_outputs(document, vocabulary)):
        offset, place = None, block.place
        for entry in map(_with_family, _without_eigenvalues(_in_named_order(entries, vocabulary))):
            if entry.offset != offset:
                offset, line = entry.offset, line + 1
                place = replace(block.place, line=first_line + offset) if first_line else block.place
            words = (entry.label, entry.row, entry.context, entry.quote)
            where = (output, line, entry.is_setting)
            shown.append(Mention(entry.number, place, entry.subject, *words, *where, own=_own(entry)))
    return shown


def _own(entry: Entry) -> Subject:
    """A metric or a family that was withdrawn from the subject is not its own either."""
    own, subject = entry.own, entry.subject
    if own == subject:
        return own
    return replace(own, metric=own.metric and subject.metric, family=own.family and subject.family)


def _outputs(document: Document, vocabulary: Vocabulary) -> Iterator[Printed]:
    blocks, at_each_end = document.blocks, read_at_each_end(document)
    edges = sorted({0, len(blocks), *(at for at, block in enumerate(blocks) if block.kind == "heading")})
    for start, end in pairwise(edges):
        printed = [
            each
            for at in range(start, end)
            for each in _outputs_of(at, blocks, Printout(vocabulary, at_each_end))
        ]
        labelled = under_heading(blocks[start:end], [entries for _, _, entries in printed], vocabulary)
        yield from ((block, line, new) for (block, line, _), new in zip(printed, labelled, strict=True))


def _outputs_of(index: int, blocks: tuple[Block, ...], printout: Printout) -> Iterator[Printed]:
    block = blocks[index]
    if block.kind == "table" and len(block.rows) > 1:
        table = _table_of(block, _title_of(blocks[max(index - 1, 0) : index + 2]))
        yield block, block.place.line, printout.table(table)
    for output in block.outputs if block.kind == "code" and not block.options.inline else ():
        if output.kind == "text":
            yield block, output.line, _entries(output, printout)
        elif output.kind == "stderr" and (logged := _logged(output.text, printout)):
            yield block, output.line, logged


def _logged(text: str, printout: Printout) -> list[Entry]:
    """Results from R's message() or a logger. Warnings hold numbers too, so each needs its own label."""
    vocabulary = printout.vocabulary
    return [
        entry
        for entry in Printout(vocabulary, printout.at_each_end).text(_WARNING.sub("", text))
        if entry.number.step < 1 and vocabulary.subject(entry.label).metric
    ]


def _entries(output: Output, printout: Printout) -> list[Entry]:
    html = output.html or output.text  # kable() and xtable() print theirs as text
    is_table = "<table" in html and len(html) <= LONGEST_HTML
    # A series keeps its name, and a statsmodels summary its layout, only in the text form.
    # One table of such a summary has no text form.
    is_a_summary = "simpletable" in html and not output.text.startswith("<class 'statsmodels.iolib.table")
    is_table = is_table and "dtype: " not in output.text[-40:] and not is_a_summary
    pieces = _TABLE.split(html) if is_table else []
    tables = [html_tables(piece) for piece in pieces[1::2]]
    if not any(tables):
        has_no_text_form = is_table and output.text.startswith("<class ")
        return list(printout.text(html_text(html) if has_no_text_form else output.text))
    entries: list[Entry] = []
    for between, found in zip_longest(pieces[::2], tables):
        words = html_text(between) if output.html else between
        if words and words in output.text:  # the student's own, unlike the buttons around a data frame
            entries += printout.text(words)
        entries += [entry for table in found or () for entry in printout.table(table)]
    printout.end_output()
    return entries


def _in_named_order(entries: list[Entry], vocabulary: Vocabulary) -> list[Entry]:
    """A line that names several scores, but not before its first result, has the names elsewhere.

    In `8.9 (MSE), 3.0 (RMSE)` and `MSE, RMSE: 8.9, 3.0` the nth name goes with the nth result. If their
    numbers differ, the labels are dropped.
    """
    aligned: list[Entry] = []
    for quote, group in groupby(entries, key=lambda entry: entry.quote):
        line = list(group)
        results = [entry for entry in line if entry.number.step < 1 and not entry.is_setting]
        if 1 < len(results) <= MOST_ON_A_LINE and results[0].subject.metric not in _SCORES:
            reading = vocabulary.read(quote)
            names = [(name) for word in reading.words if (name := word.name("metric")) in _SCORES]
            if len(names) > 1 and not reading.cues("foreign"):
                order = iter(names if len(names) == len(results) else ())
                line = [_renamed(entry, next(order, None)) if entry in results else entry for entry in line]
        aligned += line
    return aligned


def _renamed(entry: Entry, metric: Metric | None) -> Entry:
    subject, own = (replace(each, metric=metric, rows=None) for each in (entry.subject, entry.own))
    return replace(entry, label="", subject=subject, own=own)


def _with_family(entry: Entry) -> Entry:
    """Beside a learning rate `pohon` is no single tree; beside a classifier's score `LR` is a model."""
    subject = entry.subject
    if subject.family == "tree" and "rate" in subject.settings:
        return replace(entry, subject=replace(subject, family=None))
    if subject.metric not in _OF_A_CLASSIFIER or subject.family or subject.settings:
        return entry
    is_named = _LR.search(entry.label) or (len(entry.row) <= 3 and _LR.search(entry.row))
    return replace(entry, subject=replace(subject, family="logistic")) if is_named else entry


def _without_eigenvalues(entries: list[Entry]) -> list[Entry]:
    """`Explained variance` may head variances: too large for fractions, too small for percentages."""
    shares = [entry.number for entry in entries if entry.subject.metric == "variance_share"]
    if not 1.001 < max((each.value for each in shares if not each.percent), default=0) < 15:
        return entries
    plain = (replace(entry, subject=replace(entry.subject, metric=None)) for entry in entries)
    return [
        new if old.subject.metric == "variance_share" else old
        for old, new in zip(entries, plain, strict=True)
    ]


def _table_of(block: Block, title: str) -> Table:
    width = max(map(len, block.rows))
    header, *body = ([*cells, *[""] * (width - len(cells))] for cells in block.rows)
    # Counted from the end, since a Markdown table has a rule below its header.
    first = max(block.text.count("\n") + 1 - len(body), 1)
    rows = [Row(cells, " ".join(cells).strip(), first + index) for index, cells in enumerate(body)]
    return Table(header, rows, title)


def _title_of(neighbours: tuple[Block, ...]) -> str:
    """A table's caption, or the short line just above it."""
    above, below = neighbours[0], neighbours[-1]
    is_short = "\n" not in above.text and len(above.text) <= 120 and not above.text.endswith(".")
    if above.kind == "caption" or (above.kind in ("prose", "heading") and is_short):
        return above.text
    return below.text if below.kind == "caption" else ""
