"""Finds the parts of a work that answer a criterion. They only show a person where to look."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from grader.checks.model import Passage
from grader.document.model import Block, Document
from grader.document.words import any_of
from grader.language import FOLDER
from grader.reading.handout import Handout
from grader.reading.outline import section_of

MOST_PASSAGES = 6
LONGEST_PASSAGE = 1500  # characters
_STEM = 5  # letters, so that "interprets" finds "interpretation"
_FULL_PARAGRAPH = 40  # words
_LEAST_SHARE = 0.3  # of the best passage's score
_CODE_WEIGHT = 0.7
_DISCUSSING = ("results", "conclusion")


@dataclass(frozen=True)
class _Candidate:
    passage: Passage
    stems: frozenset[str]  # its own and its heading's
    is_discussion: bool


def passages_for(criterion: str, documents: Sequence[Document], handout: Handout) -> tuple[Passage, ...]:
    """Passages with the criterion's rarer words, or that discuss the results; the likeliest first."""
    candidates = [each for document in documents for each in _candidates(document, handout)]
    if _asks_for_writing().search(criterion):
        candidates = [each for each in candidates if not each.passage.is_code]
    holders = Counter(stem for each in candidates for stem in each.stems)
    wanted = stems_of(criterion)

    def score(each: _Candidate) -> float:
        shared = sum(math.log(1 + len(candidates) / holders[stem]) for stem in sorted(each.stems & wanted))
        if each.passage.is_code:
            return _CODE_WEIGHT * shared
        fullness = min(len(each.passage.text.split()) / _FULL_PARAGRAPH, 1)
        return (1 + shared + 2 * each.is_discussion) * math.sqrt(fullness)

    scores = {each.passage.text: (score(each), each.passage) for each in reversed(candidates)}
    best = sorted(scores.values(), key=lambda scored: -scored[0])[:MOST_PASSAGES]
    return tuple(passage for value, passage in best if value > _LEAST_SHARE * best[0][0])


def stems_of(text: str) -> frozenset[str]:
    return frozenset(word[:_STEM] for word in re.findall(r"[^\W\d_]{4,}", text.casefold()))


@cache
def _asks_for_writing() -> re.Pattern[str]:
    files = (tomllib.loads(path.read_text(encoding="utf-8")) for path in FOLDER.glob("*/marking.toml"))
    return re.compile(r"\b" + any_of(word for file in files for word in file["writing"].split()))


def _candidates(document: Document, handout: Handout) -> Iterator[_Candidate]:
    heading = ""
    for block, section in zip(document.blocks, section_of(document), strict=True):
        if block.kind == "heading":
            heading = block.text
        elif section != "bibliography" and _is_own(block, handout):
            passage = Passage(block.text, replace(block.place, file=document.name), block.kind == "code")
            stems = stems_of(f"{heading} {block.text}")
            yield _Candidate(passage, stems, section in _DISCUSSING)


def _is_own(block: Block, handout: Handout) -> bool:
    if block.kind == "code":
        return not handout.gave_code(block.text)
    return block.kind == "prose" and not handout.gave_text(block.text)
