"""Read one printed output from top to bottom, keeping track of the titles that stand over each value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from grader.reading.mention import Subject
from grader.reading.printed.extent import LONGEST_LINE
from grader.reading.printed.grid import find_tables, is_rule
from grader.reading.printed.line import Line, read_line
from grader.reading.printed.table import OF_A_WHOLE_MODEL, Entry, Table, table_entries
from grader.reading.vocabulary import Vocabulary
from grader.reading.vocabulary.label import Reading, merged

_NO_TITLE = re.compile(r"\s*(?:# A tibble|\[+\d+,?\]+\s*$|\[\d+ rows x|<[\w.]+ |Name: .*dtype|dtype: )")
_VECTOR_GOES_ON = re.compile(r"\s*\[(?!1\])\d+\] ")


@dataclass
class Scope:
    """The titles in force."""

    title: str = ""
    subject: Subject = field(default_factory=Subject)
    is_fresh: bool = False  # no value has followed the title yet
    names_choice: bool = False  # `best: K = 5`, or the dictionary of a grid search
    indent: int = 0  # of the first value below the title
    seen: set[tuple[str, str]] = field(default_factory=set)


class Printout:
    """Reads the outputs of one piece of code in turn, since a title may be printed before its table."""

    def __init__(self, vocabulary: Vocabulary, at_each_end: int) -> None:
        self.vocabulary, self.at_each_end = vocabulary, at_each_end
        self.scope = Scope()

    def text(self, text: str) -> Iterator[Entry]:
        if len(text) > 2 * self.at_each_end:
            head = _lines(text[: self.at_each_end])
            yield from self._part(head[:-1] or head)
            self.scope, tail = Scope(), text[-self.at_each_end :].partition("\n")[2]
            skipped = text.count("\n", 0, len(text) - len(tail))
            yield from (replace(entry, offset=entry.offset + skipped) for entry in self._part(_lines(tail)))
        else:
            yield from self._part(_lines(text))
        self.end_output()

    def _part(self, lines: list[str]) -> Iterator[Entry]:
        tables = find_tables(lines)
        at, open_list = 0, None
        while at < len(lines):
            if at in tables:
                table, at = tables[at]
                yield from self.table(table)
                continue
            line = read_line(lines[at], at, self.vocabulary, self.scope.subject.settings)
            goes_on = open_list is not None and not any(
                map(str.isalpha, re.sub(r"\de[-+]|dtype.*", "", lines[at]))
            )
            if open_list and goes_on and (_is_open(open_list.quote) or _VECTOR_GOES_ON.match(lines[at])):
                entries = [
                    replace(open_list, number=e.number, quote=e.quote, offset=at) for e in line.entries
                ]
                open_list = open_list if lines[at].count("]") <= lines[at].count("[") else None
            else:
                entries = self._line(lines[at], line)
                open_list = entries[-1] if entries else None
            yield from entries
            at += 1

    def table(self, table: Table) -> list[Entry]:
        if table.title:
            self.title(table.title)
        scope = self.scope
        around = scope.subject if scope.is_fresh else replace(scope.subject, metric=None)
        if scope.names_choice and len(table.rows) > 1 and self._has_scores(table):
            around = Subject(rows=around.rows)  # the choice was made from these rows, and is only one of them
        entries = [replace(e, context=scope.title) for e in table_entries(table, around, self.vocabulary)]
        scope.subject, scope.is_fresh = replace(around, metric=None), False
        if any(entry.subject.family != around.family for entry in entries):
            self.scope = Scope()
        return entries

    def _has_scores(self, table: Table) -> bool:
        subjects = map(self.vocabulary.subject, table.header)
        return any(each.metric in OF_A_WHOLE_MODEL or each.rows == "validation" for each in subjects)

    def title(self, text: str) -> None:
        reading, scope = self.vocabulary.read(text), self.scope
        said, kept = _title_subject(reading), replace(scope.subject, metric=None)
        names_model = reading.names("family") or bool(reading.assignments)
        if scope.is_fresh and not (reading.unknown and said == Subject()):
            subject = merged(said, kept)
        elif (
            names_model or reading.unknown[bool(said.metric) :] or reading.cues("best") or reading.has_digits
        ):
            subject = said
        else:
            subject = merged(said, kept)  # `Recall:` or `Test data` under a model's name
        names_choice = reading.cues("best", "least", "most") or text.lstrip().startswith("{")
        names_choice = names_choice or (scope.names_choice and not names_model)
        self.scope = Scope(text.strip(), subject, is_fresh=True, names_choice=names_choice)

    def end_output(self) -> None:
        if not self.scope.is_fresh:
            self.scope = Scope()

    def _line(self, text: str, line: Line) -> list[Entry]:
        self._end_at_a_break(text)
        if _NO_TITLE.match(text):
            return []
        if not line.results:
            if any(map(str.isalpha, text)):
                self.title(text)
            return [replace(entry, context=self.scope.title) for entry in line.entries]
        indent = len(text) - len(text.lstrip())
        self._leave_if_outside(line, indent)
        scope = self.scope
        if scope.is_fresh:
            scope.is_fresh, scope.indent = False, indent
        if any(entry.subject.metric for entry in line.results) or len({e.label for e in line.results}) > 1:
            scope.subject = replace(scope.subject, metric=None)
        entries = [self._within(entry, line) for entry in line.entries]
        self._open_model(text, line.results[0].subject, indent)
        return entries

    def _end_at_a_break(self, text: str) -> None:
        """After a title's first value, a rule ends the title and a blank line ends its metric."""
        if self.scope.is_fresh:
            return
        if is_rule(text):
            self.scope = Scope()
        elif not text.strip():
            self.scope.subject = replace(self.scope.subject, metric=None)

    def _open_model(self, text: str, own: Subject, indent: int) -> None:
        """A line that names a model is the title of the more deeply indented lines below it."""
        scope, around = self.scope, self.scope.subject
        is_same = around.family and own.family in (None, around.family) and not around.settings
        is_under_its_title = is_same and scope.title and scope.indent <= indent
        if (own.family or own.settings) and not is_under_its_title:
            model = replace(merged(own, around), metric=None, rows=around.rows)
            self.scope = Scope(text.strip(), model, indent=indent + 1)

    def _leave_if_outside(self, line: Line, indent: int) -> None:
        """A title ends at a line that is indented less, sums up, or repeats a label."""
        scope, first = self.scope, line.results[0]
        label = self.vocabulary.read(first.label)
        is_outside = indent < scope.indent and bool(first.label) and not scope.is_fresh
        sums_up = (
            label.cues("best", "least", "most") and first.subject.metric != "trees" and not scope.is_fresh
        )
        repeats = bool(first.label) and (first.label, first.row) in scope.seen
        is_next_item = "{" in first.quote and "{" in scope.title  # of a dictionary of dictionaries
        if is_outside or sums_up or repeats or is_next_item:
            self.scope = Scope()
        self.scope.seen.add((first.label, first.row))

    def _within(self, entry: Entry, line: Line) -> Entry:
        around = self.scope.subject
        is_other = around.metric in OF_A_WHOLE_MODEL and self.vocabulary.read(entry.label).unknown
        if entry.is_setting or is_other or entry.number.start in line.foreign:
            around = replace(around, metric=None)
        if entry.subject.family and not around.family and entry.subject.family == "tree":
            around = replace(around, settings={})
        subject = merged(entry.subject, around)
        return replace(entry, subject=subject, own=entry.subject, context=self.scope.title)


def _lines(text: str) -> list[str]:
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return [line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE].rpartition(" ")[0] for line in lines]


def _is_open(line: str) -> bool:
    return line.count("[") > line.count("]") or bool(re.match(r"\[\d+\] ", line))


def _title_subject(reading: Reading) -> Subject:
    """What a title says of the values below it. `Training MLP` and `Best by CV` name no rows."""
    subject = reading.subject
    if reading.cues("best", "least", "most"):
        return replace(
            subject, metric=None, rows=subject.rows if subject.rows == "test" and not subject.metric else None
        )
    if len(reading.unknown) > 2 or subject.metric == "trees":
        subject = replace(subject, metric=None)
    is_verb = subject.rows == "train" and "rows" in reading.words[0].meaning and len(reading.words) > 1
    is_verb = is_verb and (reading.names("family") or any(word.key == "model" for word in reading.words))
    is_unsure = bool(reading.unknown) or (subject.rows != "oob" and bool(subject.settings))
    if subject.rows != "test" and (is_verb or is_unsure):
        subject = replace(subject, rows=None)
    return subject
