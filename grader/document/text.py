"""Plain text, and the lines of a PDF: code, outputs and tables are told from prose by how they look."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from grader.document.code import code_likeness, is_program, open_brackets, runs_on, without_text
from grader.document.labels import caption_label, heading_level
from grader.document.model import Block, Place
from grader.document.printed import OUTPUT_PREFIX, attach, plain, printed_output, table_block
from grader.document.text_tables import table_at

Role = Literal["blank", "prose", "code", "output"]

FIXED_WIDTH_FONT = re.compile(
    r"(?i)mono(?!type)|courier|consol|menlo|monaco|(?:cm|sf|tx)[a-z]{0,2}tt|typewriter|code"
)

_PROMPT = re.compile(r"(?:>>>|>|In ?\[[\d ]*\]:) ")
_MORE = re.compile(r"(?:\+|\.\.\.)(?: |$)")
_BARE_OUTPUT = re.compile(r" *\[1\] +(?:[-\d\"]|TRUE|FALSE)|Out ?\[\d+\]:")
_LONGEST_DOCSTRING = 30  # lines
_SENTENCE = re.compile(r"(?:[^\W\d]+,? ){6}")


@dataclass(frozen=True)
class Line:
    text: str
    place: Place
    fixed_width: bool = False  # set in a typewriter font, where the format tells
    starts_paragraph: bool = False  # in formats that put no empty line between paragraphs


def read_text(text: str, name: str) -> list[Block]:
    return read_lines([Line(line, Place(name, line=n)) for n, line in enumerate(plain(text).split("\n"), 1)])


def read_lines(items: Sequence[Line | Block]) -> list[Block]:
    """Sort lines into prose, code, outputs and tables. A `Block` among `items` stays as it is."""
    blocks: list[Block] = []
    for _, group in groupby(items, type):
        run = list(group)
        _add_lines(blocks, [item for item in run if isinstance(item, Line)])
        blocks += [item for item in run if isinstance(item, Block)]
    code = [block for block in blocks if block.kind == "code"]
    is_typed = any(isinstance(item, Line) and item.fixed_width for item in items)
    if (
        is_typed
        or any(block.outputs for block in code)
        or is_program("\n".join(block.text for block in code))
    ):
        return blocks
    return [replace(block, kind="prose") if block.kind == "code" else block for block in blocks]


def _add_lines(blocks: list[Block], lines: list[Line]) -> None:
    lines = [replace(line, text=line.text.replace("\xa0", " ").rstrip(" ")) for line in lines]
    roles = _Roles(lines).assign()
    start = 0
    while start < len(lines):
        end = _end_of_run(roles, start)
        place, texts = lines[start].place, [line.text for line in lines[start:end]]
        if roles[start] == "code":
            blocks.append(Block("code", _without_prompts(texts), place))
        elif roles[start] == "output":
            attach(blocks, printed_output("\n".join(texts), place.line), place)
        elif roles[start] == "prose":
            blocks += _prose_and_tables(lines[start:end])
        start = end


def _end_of_run(roles: list[Role], start: int) -> int:
    """Where the lines of one role end. Only code runs on across empty lines."""
    end = start + 1
    for index in range(start + 1, len(roles)):
        if roles[index] == roles[start]:
            end = index + 1
        elif (roles[start], roles[index]) != ("code", "blank"):
            break
    return end


def _without_prompts(lines: list[str]) -> str:
    if not _PROMPT.match(lines[0]):
        return "\n".join(lines)
    return "\n".join(
        line[f.end() :] if (f := _PROMPT.match(line) or _MORE.match(line)) else line for line in lines
    )


def _prose_and_tables(lines: list[Line]) -> Iterator[Block]:
    texts = [line.text for line in lines]
    start = index = 0
    while index < len(lines):
        rows = table_at(texts, index)
        if index > start and (rows or lines[index].starts_paragraph):
            yield _paragraph(lines[start:index], above_table=bool(rows))
            start = index
        if rows:
            # A rule under the header takes a line, and the nth row must be at the nth line.
            yield table_block([row for row in rows if row], lines[index + (not rows[1])].place)
            start = index + len(rows)
        index += len(rows) or 1
    if start < len(lines):
        yield _paragraph(lines[start:], above_table=False)


def _paragraph(lines: list[Line], above_table: bool) -> Block:
    """One line straight above a table, and not a sentence, is the table's title."""
    text = "\n".join(line.text for line in lines).strip()
    is_title = above_table and len(lines) == 1 and len(text) < 160 and not text.endswith((".", ":"))
    return Block("caption" if is_title and not heading_level(text) else "prose", text, lines[0].place)


class _Roles:
    """Decides what each line is, from the top down."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = [line.text for line in lines]
        self.fixed_width = [line.fixed_width for line in lines]
        self.roles: list[Role] = []
        self.depth = 0  # of the brackets that the code above left open
        self.unfinished = False
        self.in_console = False
        self.docstring_left = 0  # lines that an open triple quote may still take
        self.marks_outputs = any(line.fixed_width and line.text.startswith("## ") for line in lines)
        self.last: Role = "blank"  # the last role that was not blank

    def assign(self) -> list[Role]:
        for index, line in enumerate(self.lines):
            role = self._role(index) if line.strip() else "blank"
            self.roles.append(role)
            if role == "code" and (self.docstring_left or line.count('"""') == 1):
                toggled = 0 if self.docstring_left else _LONGEST_DOCSTRING
                self.docstring_left = toggled if '"""' in line else self.docstring_left - 1
                self.depth = 0
            elif role == "code":
                bare = without_text(_without_prompts([line]))
                self.depth = max(0, self.depth + open_brackets(bare))
                self.unfinished = runs_on(bare) if bare.strip() else self.unfinished
                self.in_console = bool(_PROMPT.match(line) or (self.in_console and _MORE.match(line)))
            elif role != "blank":
                self.depth, self.unfinished = 0, False
                self.in_console &= role == "output"
            self.last = self.last if role == "blank" else role
        return self.roles

    def _role(self, index: int) -> Role:
        line = self.lines[index]
        above = self.roles[-1] if self.roles else "blank"
        if self.docstring_left or (self.last == "code" and line.lstrip().startswith('"""')):
            return "code"
        if OUTPUT_PREFIX.match(line):
            return "code" if self._is_comment(index, above) else "output"
        if self.in_console and above == "code" and _MORE.match(line):
            return "code"
        if (prompt := _PROMPT.match(line)) and code_likeness(line[prompt.end() :]) != "prose":
            return "code"
        if _BARE_OUTPUT.match(line) and not _SENTENCE.search(line[:300]):
            return "output"
        if self._continues_code(line) or (not self.in_console and self._starts_code(index, above)):
            return "code"
        if self._is_typed_as_code(index, above):
            return "code"
        return "output" if self._is_unmarked_output(index, above) else "prose"

    def _is_comment(self, index: int, above: Role) -> bool:
        """`## fit the model`, with code straight below it, is not an output."""
        if self.depth:
            return self.lines[index].startswith(" ")
        following = self.lines[index + 1] if index + 1 < len(self.lines) else ""
        return above in ("blank", "prose") and code_likeness(following) == "code" and self._is_wording(index)

    def _is_wording(self, index: int) -> bool:
        return not re.search(r"\[1\]|\d\.\d|[:=] *\d+$", self.lines[index])

    def _continues_code(self, line: str) -> bool:
        if self.last != "code" or self.in_console:
            return False
        bare = without_text(line[:300])
        if _SENTENCE.search(bare) and not line.startswith("  "):
            return False
        if self.depth or self.unfinished:
            return not caption_label(line) and not heading_level(line)
        return bool(
            re.match(r"\s+(?:return\b|pass$|break$|continue$|else:|except\b|\.\w+\()|except\b.*:$", bare)
        )

    def _starts_code(self, index: int, above: Role) -> bool:
        line = self.lines[index]
        likeness = code_likeness(line)
        if likeness != "maybe":
            return likeness == "code"
        if line.lstrip().startswith("#"):
            return True
        if caption_label(line) or heading_level(line):
            return False
        following = [each for each in self.lines[index + 1 : index + 3] if each.strip()][:1]
        if following and OUTPUT_PREFIX.match(following[0]) and "=" not in line:
            return True
        if above == "code" and not re.match(r"\s*(?:print|cat)\(", self.lines[index - 1]):
            return "=" in line or line.islower()
        return above != "prose" and self._leads_to_code(index)

    def _leads_to_code(self, index: int) -> bool:
        for line in self.lines[index + 1 : index + 12]:
            if not line.strip() or code_likeness(line) != "maybe":
                return code_likeness(line) == "code" and "=" in self.lines[index]
        return False

    def _is_typed_as_code(self, index: int, above: Role) -> bool:
        """Whether a typewriter-font line is a wrapped comment, or lacks the `##` that outputs have."""
        if not self.fixed_width[index] or self.in_console:
            return False
        wraps = above == "code" and "#" in self.lines[index - 1] and not re.search(r"\d", self.lines[index])
        return wraps or (self.marks_outputs and above == "code")

    def _is_unmarked_output(self, index: int, above: Role) -> bool:
        """Whether a line is an output with no `##`, such as a console's answer or a Python print."""
        line = self.lines[index]
        if self.fixed_width[index]:
            return self.last in ("code", "output")
        if index and self.fixed_width[index - 1]:
            return False
        if above == "output" and not OUTPUT_PREFIX.match(self.lines[index - 1]):
            follows = True
        else:
            follows = above == "code" and (self.in_console or "print(" in self.lines[index - 1])
        is_sentence = line.endswith(".") and bool(_SENTENCE.search(line[:300]))
        return follows and not is_sentence and not caption_label(line) and not heading_level(line)
