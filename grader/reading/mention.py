"""Numbers as a student shows or states them."""

from dataclasses import dataclass, field

from grader.document.model import Place
from grader.terms import Family, Metric, Rows, Settings


@dataclass(frozen=True)
class Number:
    """A number as written. `value` ignores a percent sign: `93.3%` is 93.3."""

    text: str
    value: float
    step: float  # one unit of its last digit: 0.01 for `7.16`, 1 for `42`
    digits: int  # significant digits
    percent: bool = False
    start: int = 0  # of `text` in what was read
    grouped: float | None = None  # its other reading, when the one mark may part thousands: 5924 for `5.924`
    is_in_words: bool = False  # `1.5 million`, whose `value` is the whole amount

    @property
    def unpadded_step(self) -> float:
        """A table pads a rounded value: `0.780000` may be 0.78. `0.9500` and `1.000000` are just that."""
        digits = f"{abs(self.value) / self.step:.0f}"
        zeros = len(digits) - len(digits.rstrip("0"))
        is_padded = self.step < 1 and zeros >= 3 and len(digits) - zeros >= 2
        return min(self.step * 10.0**zeros, 0.1) if is_padded else self.step

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Subject:
    """What the words around a number say it is about. None and empty mean that they do not say."""

    metric: Metric | None = None
    rows: Rows | None = None
    family: Family | None = None
    settings: Settings = field(default_factory=dict)
    average: str | None = None  # over the classes: `macro`, `weighted` or `micro`


@dataclass(frozen=True)
class Mention:
    """One number in an output or a table."""

    number: Number
    place: Place
    subject: Subject
    label: str  # its own words: the column header, or the text just before it
    row: str  # the row's name and its text cells, or the start of its line
    context: str  # the nearest title above it in the same output, such as `--- 10 neurons ---`
    quote: str  # the whole line
    output: int  # numbers from one output share this, counted through the document
    line: int  # numbers on one line or table row share this, counted through the document
    is_setting: bool = False  # a setting, row index or part of a name (`K = 5`, `[1]`, `PC1`), not a result
    # The part of `subject` that its own label and row say. The rest is from a title or a heading.
    own: Subject = field(default_factory=Subject)
