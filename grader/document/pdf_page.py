"""The lines and pictures on one page of a PDF, with where they stand. Distances are in points."""

import base64
import ctypes
import io
import math
import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from grader.document.labels import caption_label
from grader.document.screenshots import MOST_PIXELS
from grader.document.text import FIXED_WIDTH_FONT

_HYPHEN = "\x02\ufffe"  # PDFium's marks for a word that is broken at the end of a line
_WORD = re.compile(rf"[^\s{_HYPHEN}]*[{_HYPHEN}]|[^\s{_HYPHEN}]+")
_COMPOSED = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]")  # ligatures and mathematical letters
_TYPOGRAPHY = str.maketrans({"−": "-", "\ufffe": "\xad", "\x02": "\xad", "\uf0b7": "•", "\0": ""})
_CODE_TYPOGRAPHY = str.maketrans("‘’“”ˆ˜\xad", "''\"\"^~-")
_SMALLEST_PICTURE = 40
_GUTTER = 10
_WORDS_IN_A_COLUMN, _LINES_IN_A_COLUMN = 4, 5  # at the least
_COLUMN_GAP = 0.9  # of the font size


@dataclass(frozen=True)
class Box:
    left: float
    bottom: float
    right: float
    top: float

    def holds(self, other: "Box") -> bool:
        return (
            self.left - 5 <= other.left <= self.right
            and self.bottom <= other.top
            and other.bottom <= self.top
        )


@dataclass(frozen=True)
class _Word:
    text: str
    index: int  # of its first character
    box: Box
    baseline: float


@dataclass(frozen=True)
class PageLine:
    """A line of text, or a picture, which has none. A broken word ends in a soft hyphen."""

    text: str
    box: Box
    baseline: float = 0
    size: float = 0
    fixed_width: bool = False
    bold: bool = False
    picture: int = 0  # its number among the objects of the page


def read_page(page: Any) -> list[PageLine]:
    """A page's lines in reading order, without text inside drawn figures, such as axis ticks."""
    text_page = page.get_textpage()
    middle = page.get_width() / 2
    rows = _rows(_words(text_page.raw))
    columns = _by_column(rows, middle)
    lines = [_line(words, text_page.raw) for words in columns or rows]
    text_page.close()
    for box, is_drawn, picture in _pictures(page):
        lines = [line for line in lines if not (is_drawn and box.holds(line.box) and _is_lettering(line))]
        beside = (i for i, line in enumerate(lines) if not columns or line.box.right > box.left)
        position = next((i for i in beside if lines[i].box.top < box.bottom + 5), len(lines))
        lines.insert(position, PageLine("", box, picture=picture))
    return _as_one_column(lines, middle) if columns else lines


def _by_column(rows: list[list[_Word]], middle: float) -> list[list[_Word]]:
    """The rows of a page with two columns of prose, in reading order. Empty for any other page."""
    spanning: list[list[_Word]] = []
    sides: list[list[_Word]] = []
    for row in rows:
        left, right = ([word for word in row if (word.box.left < middle) == side] for side in (True, False))
        is_parted = not left or (
            left[-1].box.right < middle and (not right or right[0].box.left - left[-1].box.right > _GUTTER)
        )
        sides += filter(None, (left, right)) if is_parted else ()
        spanning += [] if is_parted else [row]
    prose = [row for row in sides if sum(word.text.isalpha() for word in row) >= _WORDS_IN_A_COLUMN]
    on_the_right = sum(row[0].box.left >= middle for row in prose)
    if min(on_the_right, len(prose) - on_the_right) < _LINES_IN_A_COLUMN:
        return []

    def order(row: list[_Word]) -> tuple[int, bool, bool, float]:
        above = sum(each[0].baseline > row[0].baseline for each in spanning)
        return above, row in spanning, row[0].box.left >= middle, -row[0].baseline

    return sorted(spanning + sides, key=order)


def _as_one_column(lines: list[PageLine], middle: float) -> list[PageLine]:
    """Move the lines of two columns, as if one column filled the page from margin to margin."""
    boxes = [line.box for line in lines if line.text]
    indent = min(box.left for box in boxes if box.left >= middle) - min(box.left for box in boxes)
    rest = max(box.right for box in boxes) - max(box.right for box in boxes if box.right < middle)
    moved = []
    for line in lines:
        left, right = (-indent, 0.0) if line.box.left >= middle else (0.0, rest * (line.box.right < middle))
        right = left if line.fixed_width else right
        moved.append(
            replace(line, box=replace(line.box, left=line.box.left + left, right=line.box.right + right))
        )
    return moved


def picture_address(page: Any, line: PageLine) -> str:
    """The picture as a `data:` address. Empty for a drawing, and for one that cannot be unpacked."""
    item = next(islice(page.get_objects(max_depth=1), line.picture, None), None)
    if not isinstance(item, pypdfium2.PdfImage) or math.prod(item.get_px_size()) > MOST_PIXELS:
        return ""
    saved = io.BytesIO()
    try:
        item.get_bitmap().to_pil().convert("RGB").save(saved, "jpeg", quality=90)
    except (pypdfium2.PdfiumError, OSError):
        return ""
    return f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"


def _is_lettering(line: PageLine) -> bool:
    """Whether a line inside a drawing belongs to it. A drawing may just frame a caption, code or prose."""
    is_sentence = len(re.findall(r"[^\W\d]{2,}", line.text)) > 6
    return bool(line.text) and not (is_sentence or line.fixed_width or caption_label(line.text))


def _pictures(page: Any) -> list[tuple[Box, bool, int]]:
    found = []
    width, height = page.get_size()
    for index in range(pdfium.FPDFPage_CountObjects(page.raw)):
        item = pdfium.FPDFPage_GetObject(page.raw, index)
        kind = pdfium.FPDFPageObj_GetType(item)
        if kind in (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM):
            edges = [ctypes.c_float() for _ in range(4)]
            pdfium.FPDFPageObj_GetBounds(item, *edges)
            box = Box(*(edge.value for edge in edges))
            sides = box.right - box.left, box.top - box.bottom
            if min(sides) >= _SMALLEST_PICTURE and sides[0] * sides[1] < 0.8 * width * height:
                found.append((box, kind == pdfium.FPDF_PAGEOBJ_FORM, index))
    return found[:100]


def _words(text_page: Any) -> list[_Word]:
    codes = (pdfium.FPDFText_GetUnicode(text_page, i) for i in range(pdfium.FPDFText_CountChars(text_page)))
    text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
    first, last = pdfium.FS_RECTF(), pdfium.FS_RECTF()
    x, y = ctypes.c_double(), ctypes.c_double()
    words = []
    for found in _WORD.finditer(text):
        pdfium.FPDFText_GetLooseCharBox(text_page, found.start(), first)
        pdfium.FPDFText_GetLooseCharBox(text_page, found.end() - 1, last)
        pdfium.FPDFText_GetCharOrigin(text_page, found.start(), x, y)
        word = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_TYPOGRAPHY)
        word = _COMPOSED.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), word)
        if word:
            words.append(
                _Word(word, found.start(), Box(x.value, first.bottom, last.right, first.top), y.value)
            )
    return words


def _rows(words: list[_Word]) -> list[list[_Word]]:
    """Group words into lines. A raised or lowered word stays in its line."""
    rows: list[list[_Word]] = []
    for word in words:
        start = rows[-1][0] if rows else None
        if start and abs(word.baseline - start.baseline) < 0.5 * max(start.box.top - start.box.bottom, 8):
            rows[-1].append(word)
        else:
            rows.append([word])
    return rows


def _font(text_page: Any, index: int) -> str:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), ctypes.c_int())
    return name.value.decode(errors="replace")


def _size(text_page: Any, index: int) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    return float(round(pdfium.FPDFText_GetFontSize(text_page, index) * abs(complex(matrix.c, matrix.d)), 1))


def _line(words: list[_Word], text_page: Any) -> PageLine:
    samples = (words[0], words[len(words) // 2], words[-1])
    fonts = [_font(text_page, word.index) for word in samples]
    size = sorted(_size(text_page, word.index) for word in samples)[1]
    fixed_width = all(FIXED_WIDTH_FONT.search(font) for font in fonts)
    bold = all(re.search(r"(?i)bold|black|BX\d", font) for font in fonts)
    box = Box(words[0].box.left, words[0].box.bottom, words[-1].box.right, words[0].box.top)
    text = _in_columns(words) if fixed_width else _spaced(words, size)
    return PageLine(text, box, words[0].baseline, size, fixed_width, bold)


def _in_columns(words: list[_Word]) -> str:
    """Join fixed-width words, restoring the runs of spaces that a PDF drops and printed tables need."""
    longest = max(words, key=lambda word: len(word.text))
    pitch = max((longest.box.right - longest.box.left) / len(longest.text), 1)
    text = words[0].text
    for before, word in pairwise(words):
        text += " " * min(max(round((word.box.left - before.box.right) / pitch), 1), 200) + word.text
    return text.translate(_CODE_TYPOGRAPHY)


def _spaced(words: list[_Word], size: float) -> str:
    """Join the words of a line, with two spaces for a gap between a table's columns."""
    text = words[0].text
    for before, word in pairwise(words):
        gap = word.box.left - before.box.right
        touches = abs(gap) < 0.12 * size and abs(word.baseline - before.baseline) > 0.1 * size
        text += ("" if touches else "  " if gap > _COLUMN_GAP * size else " ") + word.text
    return text
