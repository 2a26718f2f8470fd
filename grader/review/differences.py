"""What a resubmission changed in the work that was marked."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from grader.checks.model import Result
from grader.feedback.work import load_work
from grader.gradebook.book import Gradebook

MOST_DIFFERENCES = 20
_MOST_WORDS = 400  # of one difference
_CONTEXT = 8  # words

Difference = list[tuple[str, str]]  # runs of words, each `same`, `gone` or `new`


def keep_marked_texts(book: Gradebook, arriving: Collection[str]) -> None:
    """Keep the text of marked work that is about to be replaced. `arriving` holds the new hashes."""
    works = book.works.all()
    marked = book.works.marked_families(works)
    for work in works.values():
        head = works[work.family]
        is_leaving = head.is_current and work.content_hash == head.content_hash not in arriving
        is_wanted = is_leaving and head.id in marked and book.works.text(work.id) is None
        if is_wanted and (result := book.automatic_result(head.key)):
            book.works.keep_text(work.id, text_of(book.path.parent, result))


def text_of(out: Path, result: Result) -> str:
    from selectolax.lexbor import LexborHTMLParser

    return "\n".join(LexborHTMLParser(piece.html).text() for piece in load_work(out, result))


def differences(old: str, new: str) -> list[Difference]:
    before, after = ([line for line in text.splitlines() if line.strip()] for text in (old, new))
    changed = [each for each in SequenceMatcher(None, before, after).get_opcodes() if each[0] != "equal"]
    return [_by_word(before[a:b], after[c:d]) for _, a, b, c, d in changed[:MOST_DIFFERENCES]]


def _by_word(old: Sequence[str], new: Sequence[str]) -> Difference:
    before, after = (re.findall(r"\S+\s*", "\n".join([*lines, ""]))[:_MOST_WORDS] for lines in (old, new))
    runs = []
    for kind, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if kind == "equal":
            runs.append(("same", _shortened(before[a:b])))
        else:
            runs += [("gone", "".join(before[a:b])), ("new", "".join(after[c:d]))]
    return [run for run in runs if run[1]]


def _shortened(words: list[str]) -> str:
    return "".join([*words[:_CONTEXT], "… ", *words[-_CONTEXT:]] if len(words) > 2 * _CONTEXT else words)
