"""Marks quoted words in the HTML of a piece: a line of code or output, a table's row, or a sentence."""

import re
from html import escape, unescape

_TAG = re.compile(r"""(<(?:"[^"]*"|[^>"])*>)""")
_NOT_COMPARED = re.compile(r"[\s|]+")  # a table's row is quoted with spaces or bars between its cells
MOST_PLACES = 50


def with_quote_marked(html: str, quote: str, anchor: str, line: int | None = None) -> str | None:
    """Mark a quote, or give None if it is not there. `line`, from 0, chooses among equal lines."""
    parts = _TAG.split(html)
    texts = [unescape(part) for part in parts[::2]]
    # A formula is no longer shown as it was typed, so the mark ends before it.
    bounds = _find(quote.partition("$")[0] if "<math" in html else quote, "".join(texts), line)
    if bounds is None or (bounds[0] == 0 and html.startswith("<pre") and "\n" in quote.strip()):
        return None  # the start of a cell names the cell, and none of its lines
    (start, end), opening = bounds, f'<mark class="quoted" id="{anchor}">'
    for number, text in enumerate(texts):
        before, words, after = text[: max(start, 0)], text[max(start, 0) : max(end, 0)], text[max(end, 0) :]
        if words.strip() or (words and "\n" not in words):
            parts[2 * number] = f"{escape(before)}{opening}{escape(words)}</mark>{escape(after)}"
            opening = '<mark class="quoted">'
        start, end = start - len(text), end - len(text)
    return "".join(parts)


def _find(quote: str, text: str, line: int | None) -> tuple[int, int] | None:
    """The quote's bounds in the text, preferring a match on `line`, then one that fills its line."""
    letters = _NOT_COMPARED.sub("", quote.strip("…"))
    if not letters:
        return None
    # The positions of the letters that are compared, so that a plain search can stand in for a pattern.
    positions = [position for position, char in enumerate(text) if not (char.isspace() or char == "|")]
    kept = "".join(text[position] for position in positions)
    places, at = list[tuple[int, int]](), kept.find(letters)
    while at >= 0 and len(places) < MOST_PLACES:
        places.append((positions[at], positions[at + len(letters) - 1] + 1))
        at = kept.find(letters, at + len(letters))
    return min(
        places,
        key=lambda place: (text.count("\n", 0, place[0]) != line, not _fills_line(text, *place)),
        default=None,
    )


def _fills_line(text: str, start: int, end: int) -> bool:
    before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
    return not (before + after).strip()
