"""A paragraph's text as HTML, with its bold, italics, links and formulas, and its claims marked."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from grader.document.model import Styled
from grader.feedback.formulas import mathml
from grader.linking.claim import Claim

CELL = "\x1f"  # stands before each cell when a table is taken as one text
MOST_STYLED = 200  # in one paragraph

_STYLES = ("strong", "em", "s", "code")
_LIST_MARKER = re.compile(r"(•|\d+[.)]) ")
# Neither "$5 and $6" nor R's "data$x and data$y" is a formula.
_FORMULA = re.compile(r"\$\$([^$]{1,2000})\$\$|(?<!\w)\$([^\s$][^$]{0,2000})(?<![\s\\])\$(?!\w)")


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    tag: str
    attributes: str = ""  # escaped already


def with_spans(text: str, spans: Sequence[Span], formulas: Mapping[tuple[int, int], str]) -> str:
    """Wrap each span's text in its tag. Spans may overlap, and one that enters a formula covers it all."""
    inside = {position for start, end in formulas for position in range(start + 1, end)}
    bounds = {0, len(text), *(edge for span in spans for edge in (span.start, span.end))}
    cuts = sorted(bounds.union(*formulas) - inside)
    waiting, active = sorted(spans, key=lambda span: -span.start), list[Span]()
    parts = []
    for start, end in pairwise(cuts):
        while waiting and waiting[-1].start < end:
            active.append(waiting.pop())
        active = [span for span in active if span.end > start]
        html = formulas.get((start, end)) or escape(text[start:end])
        for span in reversed(active):
            html = f"<{span.tag}{span.attributes}>{html}</{span.tag}>"
        parts.append(html)
    return "".join(parts)


def formula_spans(text: str, clean: Callable[[str], str]) -> dict[tuple[int, int], str]:
    """The MathML of each formula, by its position. LaTeX that cannot be drawn is left out."""
    drawn = {
        found.span(): mathml(found[1] or found[2], block=bool(found[1])) for found in _FORMULA.finditer(text)
    }
    return {bounds: clean(html) for bounds, html in drawn.items() if html}


def style_spans(text: str, styled: Sequence[Styled]) -> Iterator[Span]:
    shift = marker.end() if (marker := _LIST_MARKER.match(text)) else 0
    for words in styled[:MOST_STYLED]:
        start = _nearest(text, words.text.strip(), words.start + shift)
        if start is None:
            continue
        end = start + len(words.text.strip())
        if words.tag in _STYLES:
            yield Span(start, end, words.tag)
        elif words.address.startswith(("https://", "http://")):
            yield Span(start, end, "a", f' href="{escape(words.address)}" target="_blank" rel="noreferrer"')


def _nearest(text: str, words: str, near: int) -> int | None:
    starts = text.find(words, near), text.rfind(words, 0, near + len(words))
    return min((start for start in starts if start >= 0), key=lambda start: abs(start - near), default=None)


def claim_spans(text: str, claims: Sequence[Claim]) -> Iterator[Span]:
    """A span for each claim that is found in the text. `claims` must be in the text's order."""
    done = 0
    for number, claim in enumerate(claims):
        start = _position(claim, text, done)
        if start is not None:
            done = start + len(claim.text)
            yield Span(start, done, "mark", claim_attributes(claim.verdict, number))


def claim_attributes(verdict: str, number: int) -> str:
    """The HTML attributes of a claim. Its number lets a page restyle it once a person has decided."""
    return f' class="{verdict}" data-claim="{number}"'


def _position(claim: Claim, text: str, done: int) -> int | None:
    sentence = text.find(claim.sentence, max(done - claim.start, 0))
    if sentence >= 0 and text.startswith(claim.text, sentence + claim.start):
        return sentence + claim.start
    cell = text.find(f"{CELL}{claim.text}", done)  # a table has no sentences
    return cell + 1 if cell >= 0 else None
