"""Cuts a handout into steps, each with one verb, and says how firmly each word is asked for.

asked       it stands in an instruction
mentioned   it stands in a title, in theory or under a condition, so a person confirms any loss
open        it is optional, an example, or denied
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise

from grader.document.model import Block, Document
from grader.reading.vocabulary import Vocabulary, Word

LONGEST_SHORT_ITEM = 7  # words; a list of such items continues the sentence that ends in a colon
_MARKER = re.compile(r"\s*(?:[•*+-]|\(?(?:\d{1,2}|[a-z])[.)])\s+")
_COMMENT = re.compile(r"(?m)(?:^|\s)#+ *(.+)$")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_BRACKETS = re.compile(r"\([^()]*\)")
_STOP = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bmis)(?<!\bvs)(?<!\bmaks)[.?!;](?=\s)")


class Force(IntEnum):
    OPEN = 0
    MENTIONED = 1
    ASKED = 2


@dataclass(eq=False)
class Term:
    """One word or known phrase of a handout."""

    word: Word
    text: str
    gap: str  # the marks between it and the word before
    force: Force
    is_denied: bool = False
    step: "Step" = field(init=False, repr=False)

    def name(self, kind: str) -> str | None:
        return None if self.cues("everyday") else self.word.name(kind)

    def cues(self, *names: str) -> bool:
        return self.word.cues(*names)

    @property
    def after(self) -> list["Term"]:
        """The rest of its sentence."""
        return self.step.sentence[self.step.sentence.index(self) + 1 :]

    @property
    def before(self) -> list["Term"]:
        """The start of its sentence, the nearest first."""
        return self.step.sentence[: self.step.sentence.index(self)][::-1]

    @property
    def values(self) -> set[float]:
        """Every way to read it as a number: `1.000`, `0,5`, `3,5` in a list, `three`."""
        if number := self.name("number"):
            return {float(number)}
        if not self.word.is_digits:
            return set()
        digits = self.word.key.replace("{,}", ",")
        readings = [digits.replace(",", "."), *digits.split(",")]
        return set(
            map(float, [*readings, re.sub(r"\D", "", digits)] if _THOUSANDS.fullmatch(digits) else readings)
        )


@dataclass(eq=False)
class Step:
    verb: str | None  # as in `words/handout.toml`
    terms: list[Term]
    sentence: list[Term]
    item: list[Term]  # the paragraph or the list's item
    is_instruction: bool

    def cues(self, *names: str) -> list[Term]:
        return [term for term in self.terms if term.force and term.cues(*names)]

    def named(self, kind: str) -> list[Term]:
        return [term for term in self.terms if term.force and term.name(kind)]


@dataclass(frozen=True)
class _Item:
    text: str
    is_listed: bool = False
    is_heading: bool = False
    level: int = 0


def read_steps(documents: Sequence[Document], vocabulary: Vocabulary) -> list[Step]:
    steps: list[Step] = []
    for document in documents:
        optional_from: int | None = None  # the level of the heading that made this part optional
        for item in _with_lists_joined([item for block in document.blocks for item in _items(block)]):
            words = vocabulary.words(item.text)
            starts_optional = any(word.cues("optional") for word in words[: None if item.is_heading else 3])
            if item.is_heading and (optional_from is None or item.level <= optional_from):
                optional_from = item.level if starts_optional else None
            is_open = optional_from is not None or (starts_optional and ":" in item.text)
            steps += _steps_of(item, words, is_open or _ends_optional(item.text, words))
            if starts_optional and item.text.endswith(":"):
                optional_from = optional_from or 9
    return steps


def _ends_optional(text: str, words: Sequence[Word]) -> bool:
    """As in `Plot the tree. (Optional)` or `(Optional) Plot the tree. Explain it.`"""
    marks = (word for word in (*words[:1], *words[-1:]) if word.cues("optional"))
    return any(re.search(r"(^|[.:])\s*[(\[]?$", text[: word.start]) for word in marks)


def _items(block: Block) -> Iterator[_Item]:
    """Of a starter's code, only the comments are read."""
    if block.kind == "heading":
        yield _Item(block.text, is_heading=True, level=block.level)
    elif block.kind == "code":
        yield from (_Item(comment) for comment in _COMMENT.findall(block.text))
    elif block.kind == "table":
        yield from (_Item(", ".join(row)) for row in block.rows)
    elif block.kind == "prose":
        for part in re.split(rf"\n(?={_MARKER.pattern})", block.text):
            marker = _MARKER.match(part)
            yield _Item(" ".join(part[marker.end() if marker else 0 :].split()), is_listed=bool(marker))


def _with_lists_joined(items: Sequence[_Item]) -> list[_Item]:
    joined: list[_Item] = []
    is_collecting = False
    for item in items:
        if is_collecting and item.is_listed and len(item.text.split()) <= LONGEST_SHORT_ITEM:
            lead = joined[-1].text.rstrip(".;,")
            joined[-1] = _Item(f"{lead}{'' if lead.endswith(':') else ','} {item.text}", is_listed=True)
        else:
            joined.append(item)
            is_collecting = item.text.endswith(":") and not item.is_heading
    return joined


def _steps_of(item: _Item, words: Sequence[Word], is_open: bool) -> Iterator[Step]:
    text, ends = item.text, [0, *(word.end for word in words)]
    terms = [
        Term(
            word, text[word.start : word.end], text[end : word.start], Force.OPEN if is_open else Force.ASKED
        )
        for word, end in zip(words, ends, strict=False)
    ]
    brackets = [range(*found.span()) for found in _BRACKETS.finditer(text)]
    stops = [found.start() for found in _STOP.finditer(text) if not any(found.start() in b for b in brackets)]
    for start, end in pairwise([0, *stops, len(text)]):
        sentence = [term for term in terms if start <= term.word.start < end]
        verbs = [at for at in range(len(sentence)) if _is_verb(sentence, at)]
        is_ordered = any(_can_open(sentence, at) for at in verbs) or any(t.cues("must") for t in sentence)
        is_instruction = not item.is_heading and (item.is_listed or is_ordered)
        _soften(sentence, brackets, is_instruction)
        for first, last in pairwise([0, *verbs[1:], len(sentence)]) if sentence else ():
            verb = sentence[first or verbs[0]].name("verb") if verbs else None
            step = Step(verb, sentence[first:last], sentence, terms, is_instruction)
            for term in step.terms:
                term.step = step
            yield step


def _can_open(sentence: Sequence[Term], at: int) -> bool:
    """An instruction can start here. In `training and test` it does not."""
    if at > 1 and sentence[at].name("rows") and sentence[at - 2].name("rows"):
        return False
    return not at or bool({*sentence[at].gap} & {*",:"}) or sentence[at - 1].cues("and", "must")


def _is_verb(sentence: Sequence[Term], at: int) -> bool:
    term, following = sentence[at], sentence[at + 1 : at + 2]
    if term.name("rows") and any(each.name("metric") for each in following):
        return False
    return bool(term.name("verb")) and (not term.cues("noun") or _can_open(sentence, at))


def _soften(sentence: Sequence[Term], brackets: Sequence[range], is_instruction: bool) -> None:
    for at, term in enumerate(sentence):
        if not is_instruction or term.cues("vague"):
            term.force = min(term.force, Force.MENTIONED)
        bracket = next((each for each in brackets if term.word.start in each), None)
        within = [each for each in sentence if bracket is None or each.word.start in bracket]
        rest = within[within.index(term) :]
        if term.cues("optional"):
            _limit(within if len(within) > 1 else sentence, Force.OPEN)
        elif term.cues("may"):
            _limit([*_to_a_comma(within[: within.index(term) + 1][::-1], backwards=True), *rest], Force.OPEN)
        elif term.cues("example"):
            _limit(rest, Force.OPEN)
        elif term.cues("if"):
            _limit(within, Force.MENTIONED)
        elif term.cues("not") and at + 1 < len(sentence):
            for each in _to_a_comma(rest):
                each.force, each.is_denied = Force.OPEN, True


def _to_a_comma(terms: Sequence[Term], *, backwards: bool = False) -> Sequence[Term]:
    """Up to the next comma or new instruction."""
    for at, (term, following) in enumerate(pairwise(terms), 1):
        later = term if backwards else following
        if "," in later.gap or (not backwards and term.cues("and") and following.name("verb")):
            return terms[:at]
    return terms


def _limit(terms: Sequence[Term], force: Force) -> None:
    for term in terms:
        term.force = min(term.force, force)


def text_of(terms: Sequence[Term]) -> str:
    text = terms[0].text + "".join(term.gap + term.text for term in terms[1:])
    return text + ")" * (text.count("(") - text.count(")"))
