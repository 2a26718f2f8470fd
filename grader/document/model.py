"""The one model of a notebook or a report."""

from dataclasses import dataclass, field
from typing import Literal

from grader.language import Message, say

CodeLanguage = Literal["python", "r"]
Format = Literal["notebook", "rmarkdown", "script", "markdown", "html", "docx", "pdf", "text"]

# Stands in the prose for each piece of inline code until a run gives its value.
INLINE_VALUE = "⟨…⟩"


class UnreadableError(Exception):
    """The file is not what its name says, or is past a stated limit."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Place:
    """Where something stands, counted from 1.

    A notebook's blocks have a `cell` and no `line`. Elsewhere a block has its `line` (and, in a PDF,
    its `page`), and code also has a `cell`: its number among the document's code blocks.
    """

    file: str = ""
    cell: int | None = None
    line: int | None = None
    page: int | None = None

    def as_json(self) -> dict[str, str | int]:
        return {name: value for name, value in vars(self).items() if value}

    def message(self) -> Message:
        for unit, number in (("page", self.page), ("line", self.line), ("cell", self.cell)):
            if number is not None:
                return say(f"common.{unit}", number=number)
        return say("common.somewhere")


@dataclass(frozen=True)
class Output:
    """One output of a piece of code.

    `text` is stdout or a displayed value; `stderr` is warnings and messages.
    """

    kind: Literal["text", "stderr", "error", "image"]
    text: str = ""  # plain text, without colour codes or knitr's `##`
    html: str = ""  # the rich form of a displayed value, not yet sanitised
    image: str = ""  # a `data:` address
    line: int | None = None  # of its first line, in a report that prints its outputs


@dataclass(frozen=True)
class ChunkOptions:
    """knitr's options. A notebook's cells keep the defaults: a student's cell tags change nothing."""

    run: bool = True  # eval
    show_text: bool = True  # results, include
    show_figures: bool = True  # fig.show, include
    may_fail: bool = False  # error
    expects_error: bool = field(default=False, compare=False)  # the chunk sets `error` itself
    inline: bool = False  # inline code, whose value belongs in the prose block that follows
    other_engine: str = ""  # of a chunk that is not run because it is not in the document's language
    written: str | None = field(default=None, compare=False)  # a chunk's header after its engine, for knitr


@dataclass(frozen=True)
class Styled:
    """Words of a block that are set apart. Only the pages use it."""

    text: str
    start: int  # roughly: the block's text may since have gained a list's marker or an inline value
    tag: str  # strong, em, s, code or a
    address: str = ""  # of a link, not yet sanitised


@dataclass(frozen=True)
class Block:
    """A heading, paragraph, piece of code, table, picture, or caption of a figure or table.

    Prose keeps its line breaks, so the nth line of `text` is at `place.line + n`.
    """

    kind: Literal["heading", "prose", "code", "table", "figure", "caption"]
    text: str
    place: Place
    level: int = 0  # of a heading
    outputs: tuple[Output, ...] = ()  # of code; a figure's picture is its one output
    rows: tuple[tuple[str, ...], ...] = ()  # of a table, header first
    options: ChunkOptions = ChunkOptions()
    styled: tuple[Styled, ...] = ()
    saved_outputs: tuple[Output, ...] = ()  # the text that was handed in, where `outputs` are a re-run's
    execution_count: int | None = None  # of a notebook's cell, as it was saved


@dataclass(frozen=True)
class Document:
    name: str
    format: Format
    blocks: tuple[Block, ...]
    language: CodeLanguage | None = None  # None when it holds no code
    language_version: str = ""  # that a notebook was last run with

    @property
    def code(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "code"]

    @property
    def is_source(self) -> bool:
        """Whether the document holds all of its code, unlike a rendered report."""
        return self.format in ("notebook", "rmarkdown", "script")
