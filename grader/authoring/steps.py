"""Cuts a handout into steps, each with one verb, and says how firmly each word is asked for.

asked       it stands in an instruction
mentioned   it stands in a title, in theory or under a condition, so a person confirms any loss
open        it is optional, an example, or denied
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import pairwise

from grader.document.labels import heading_level, is_title
from grader.document.model import Block, Document
from grader.reading.vocabulary import Vocabulary, Word

LONGEST_SHORT_ITEM = 7  # words; a list of such items continues the sentence that ends in a colon
DEEPEST_HEADING = 9
LONGEST_SECTION_NAME = 3  # words
LONGEST_HEADING = 60  # characters; a longer line may only have been wrapped
_MARKER = re.compile(r"\s*(?:[•*+-]|\(?(?:\d{1,2}|[a-z])[.)])\s+")
_RUN_IN_MARKER = re.compile(r"(?<=[:;,.]) (?=\(\d\) )")  # as in `Do: (1) fit; (2) plot`
_LETTER = re.compile(r"(?:[A-Z]|[IVX]+)\. +")
_LETTERED_HEADING = re.compile(rf"{_LETTER.pattern}((?:\w+ ?){{1,3}})(?:\n|$)")
_COMMENT = re.compile(r"(?m)(?:^|\s)#+ *(.+)$")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_BEFORE_AN_ARTICLE = re.compile(r" (?=an? )")  # no phrase goes on here: `perform a` is not `performa`
_BRACKETS = re.compile(r"\([^()]*\)")
_CLOSING_QUOTE = re.compile(r"['\"`’”](?!\w)")
_OPENING_QUOTE = re.compile(r"(?<!\S)['\"`‘“]$")
_STOP = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bmis)(?<!\bvs)(?<!\bmaks)(?<!\bs\.d)[.?!;](?=\s)")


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
    is_percent: bool
    quote: str  # the mark that closes a quotation after it
    is_denied: bool = False
    bracket: range | None = None  # the brackets that it stands in
    step: "Step" = field(init=False, repr=False)

    def name(self, kind: str) -> str | None:
        """A method of no family, such as `LDA`, goes by the class that the solution uses."""
        name = self.word.name(kind)
        if kind == "family" and name in (None, "other"):
            name = self.word.name("class") or name
        return None if self.cues("everyday") else name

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
    def is_judged(self) -> bool:
        """The student is to judge it, not to state it: `which slopes matter`, `is the slope zero?`."""
        near = [*(each for each in self.before if each in self.step.terms), *self.after[:1]]
        is_yes_or_no = self.step.ending == "?" and self.step.sentence[0].cues("yes_or_no")
        return is_yes_or_no or any(each.cues("which") for each in near)

    @property
    def is_plain(self) -> bool:
        """It is a word of the lab's own subject, and no verb or link."""
        return self.word.meaning in ({}, {"cue": ("foreign",)}) and len(self.text) > 3 and not self.values

    @property
    def values(self) -> set[float]:
        """Every way to read it as a number: `1.000`, `0,5`, `3,5` in a list, `three`."""
        if number := self.name("number") or self.name("share"):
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
    is_title: bool
    ending: str  # the mark after its sentence
    is_optional: bool  # it stands in theory, or in a part that is marked so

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
    is_lettered: bool = False  # as in `B.` and `II.`


def read_steps(documents: Sequence[Document], vocabulary: Vocabulary) -> list[Step]:
    steps: list[Step] = []
    for document in documents:
        most, level = Force.ASKED, DEEPEST_HEADING  # how firm this part can be, and its heading's level
        is_lettered = False  # that heading is, so the next letter ends its part
        items = [item for block in _with_headings(document.blocks) for item in _items(block)]
        for item in _with_lists_joined(items, vocabulary):
            words = vocabulary.words(_BEFORE_AN_ARTICLE.sub("\t", item.text))
            if item.is_heading and (most == Force.ASKED or item.level <= level):
                most, level, is_lettered = _force_under(words), item.level, item.is_lettered
            elif item.is_lettered and is_lettered:
                most = Force.ASKED
            is_optional = _is_marked_optional(item.text, words)
            steps += _steps_of(item, words, Force.OPEN if is_optional else most)
            if is_optional and item.text.endswith(":"):
                most, level = Force.OPEN, DEEPEST_HEADING
    return steps


def _with_headings(blocks: Sequence[Block]) -> Iterator[Block]:
    """In a text with no styles, a short title on its own line starts a section as `Background` does."""
    has_styles = not all(heading_level(block.text) for block in blocks if block.kind == "heading")
    for block in blocks:
        first, _, rest = block.text.partition("\n")
        is_short = len(first) <= LONGEST_HEADING if rest else len(first.split()) <= LONGEST_SECTION_NAME
        heads = rest[:1].isupper() and rest.endswith(tuple(".:?)")) if rest else first.istitle()
        is_plain = block.kind == "prose" and is_title(first) and not _LETTER.match(first) and "=" not in first
        if is_plain and is_short and heads and not has_styles:
            yield replace(block, kind="heading", text=first, level=1)
            yield replace(block, text=rest)
        else:
            yield block


def _force_under(words: Sequence[Word]) -> Force:
    """A title, unlike a section's heading, may speak of theory and still have tasks under it."""
    is_short = len(words) <= LONGEST_SECTION_NAME
    is_extra = len(words) == 1 and words[0].cues("extra")
    if is_extra or any(word.cues("optional") or (is_short and word.cues("theory")) for word in words):
        return Force.OPEN
    return Force.MENTIONED if is_short and any(word.cues("aims") for word in words) else Force.ASKED


def _is_marked_optional(text: str, words: Sequence[Word]) -> bool:
    """As in `Bonus: plot the tree. Explain it.` and `Plot the tree. (Optional)`."""
    if any(word.cues("optional") for word in words[:3]) and text.endswith(":"):
        return True
    marks = (word for word in (*words[:1], *words[-1:]) if word.cues("optional", "extra"))
    return any(re.search(r"(^|[.:])\s*[(\[]?$", text[: word.start]) for word in marks)


def _items(block: Block) -> Iterator[_Item]:
    """Of a starter's code, only the comments are read."""
    if block.kind == "heading" and block.text.endswith("?") and (number := _MARKER.match(block.text)):
        yield _Item(block.text[number.end() :], is_listed=True)  # a numbered question is a task
    elif block.kind == "heading":
        yield _Item(block.text, is_heading=True, level=block.level)
    elif block.kind == "code":
        yield from (_Item(comment) for comment in _COMMENT.findall(block.text))
    elif block.kind == "table":
        for first, *rest in filter(None, block.rows):
            is_numbered = first.rstrip(".").isdecimal()
            yield _Item(", ".join(rest if is_numbered else [first, *rest]), is_listed=is_numbered)
    elif block.kind == "prose":
        text = _RUN_IN_MARKER.sub("\n", block.text) if "(1) " in block.text else block.text
        for part in re.split(rf"\n(?={_MARKER.pattern}|{_LETTER.pattern})", text):
            if heading := _LETTERED_HEADING.match(part):
                yield _Item(heading[1], is_heading=True, level=2, is_lettered=True)
                part = part[heading.end() :]
            marker = _MARKER.match(part)
            words = " ".join(part[marker.end() if marker else 0 :].split())
            yield _Item(words, is_listed=bool(marker), is_lettered=bool(_LETTER.match(part)))


def _with_lists_joined(items: Sequence[_Item], vocabulary: Vocabulary) -> list[_Item]:
    """After `one of these:`, even long items are members of its list."""
    joined: list[_Item] = []
    longest = 0.0
    for item in items:
        if item.is_listed and 0 < len(item.text.split()) <= longest:
            lead = joined[-1].text.rstrip(".;,")
            joined[-1] = _Item(f"{lead}{'' if lead.endswith(':') else ','} {item.text}", is_listed=True)
            continue
        joined.append(item)
        longest = 0
        if item.text.endswith(":") and not item.is_heading:
            offers = any(word.name("number") for word in vocabulary.words(item.text.rpartition(". ")[2]))
            longest = math.inf if offers else LONGEST_SHORT_ITEM
    return joined


def _steps_of(item: _Item, words: Sequence[Word], most: Force) -> Iterator[Step]:
    terms = _terms_of(item.text, words, most)
    for sentence in _sentences(item.text, terms):
        verbs = [at for at in range(len(sentence)) if _is_verb(sentence, at)]
        is_ordered = any(_can_open(sentence, at) or _asks_which(sentence, at) for at in verbs) or any(
            t.cues("must", "imperative", "addressed") for t in sentence
        )
        is_instruction = most == Force.ASKED and not item.is_heading and (item.is_listed or is_ordered)
        _soften(sentence, is_instruction)
        ending = item.text[sentence[-1].word.end :].lstrip(" )`*\"'")[:1]
        for first, last in pairwise([0, *verbs[1:], len(sentence)]):
            verb = _verb_of(sentence[first or verbs[0] : last]) if verbs else None
            own = sentence[first:last]
            step = Step(verb, own, sentence, terms, is_instruction, item.is_heading, ending, not most)
            for term in step.terms:
                term.step = step
            yield step


def _verb_of(terms: Sequence[Term]) -> str | None:
    """`Determine the R²` asks for a value, and `determine k` for a choice."""
    what = next((term for term in terms[1:] if not term.cues("filler") and not term.name("rows")), None)
    is_a_value = what and what.name("metric") and not (what.name("setting") or what.cues("of_anything"))
    return "show" if terms[0].cues("finding") and is_a_value else terms[0].name("verb")


def _terms_of(text: str, words: Sequence[Word], force: Force) -> list[Term]:
    brackets, terms, end = _brackets(text), [], 0
    for word in words:
        is_percent = text[word.end :].lstrip().startswith("%")
        bracket = next((each for each in brackets if word.start in each), None)
        written, gap = text[word.start : word.end], text[end : word.start]
        quote = closing[0] if (closing := _CLOSING_QUOTE.match(text, word.end)) else ""
        terms.append(Term(word, written, gap, force, is_percent, quote, bracket=bracket))
        end = word.end
    return terms


def _brackets(text: str) -> list[range]:
    return [range(*found.span()) for found in _BRACKETS.finditer(text)]


def _sentences(text: str, terms: Sequence[Term]) -> Iterator[list[Term]]:
    """A full stop inside brackets ends none."""
    brackets = _brackets(text)
    stops = [found.start() for found in _STOP.finditer(text) if not any(found.start() in b for b in brackets)]
    for start, end in pairwise([0, *stops, len(text)]):
        if sentence := [term for term in terms if start <= term.word.start < end]:
            yield sentence


def _can_open(sentence: Sequence[Term], at: int) -> bool:
    """An instruction can start here. In `training and test` it does not."""
    if at > 1 and sentence[at].name("rows") and sentence[at - 2].name("rows"):
        return False
    return not at or bool({*sentence[at].gap} & {*",:"}) or sentence[at - 1].cues("and", "must")


def _asks_which(sentence: Sequence[Term], at: int) -> bool:
    """As in `in the last cell say which model won`."""
    return sentence[at].name("verb") == "write" and any(
        t.cues("which_one") for t in sentence[at + 1 : at + 3]
    )


def _is_verb(sentence: Sequence[Term], at: int) -> bool:
    term, following = sentence[at], sentence[at + 1 : at + 2]
    if term.name("rows") and any(each.name("metric") for each in following):
        return False
    if term.name("verb") == "plot" and term.cues("noun") and any(each.word.is_digits for each in following):
        return False  # a caption
    return bool(term.name("verb")) and (not term.cues("noun") or _can_open(sentence, at))


def _soften(sentence: Sequence[Term], is_instruction: bool) -> None:
    """A hedge in brackets reaches no further than they do, unless it is all that they hold."""
    _limit([term for term in sentence if not is_instruction or term.cues("vague")], Force.MENTIONED)
    for term in _hedges(sentence):
        within = [each for each in sentence if term.bracket in (None, each.bracket)]
        start, rest = within[: within.index(term) + 1], within[within.index(term) :]
        if term.cues("optional"):
            _limit(within if len(within) > 1 else sentence, Force.OPEN)
        elif term.cues("may"):
            _limit([*_to_a_comma(start[::-1], backwards=True), *rest], Force.OPEN)
        elif term.cues("example"):  # most students give just the metrics that an instruction suggests
            _limit([each for each in rest if not (is_instruction and each.name("metric"))], Force.OPEN)
            _limit(rest, Force.MENTIONED)
        elif term.cues("etc"):
            _limit(start, Force.OPEN)
        elif term.cues("if"):
            _limit(within, Force.MENTIONED)
        else:
            for each in [*_denied_subject(start, rest), *_to_a_comma(rest)]:
                each.force, each.is_denied = Force.OPEN, True


def _denied_subject(start: Sequence[Term], rest: Sequence[Term]) -> Sequence[Term]:
    """As in `scaling is not needed`, but not in `drop the columns that are not needed`."""
    is_denied = any(term.cues("needed") for term in rest[1:2])
    is_relative = any(term.cues("link", "which") for term in start[-3:])
    return _to_a_comma(start[::-1], backwards=True) if is_denied and not is_relative else ()


def _hedges(sentence: Sequence[Term]) -> Iterator[Term]:
    """In `check if`, that word means `whether`."""
    for at, term in enumerate(sentence):
        is_whether = at and sentence[at - 1].cues("finding") and term.cues("if") and not term.gap.strip()
        is_last = at == len(sentence) - 1 or ")" in sentence[at + 1].gap
        is_a_verb = is_last and term.cues("getting")  # `angka yang Anda dapat`
        if term.cues("optional", "may", "example", "etc", "if", "not") and not (is_whether or is_a_verb):
            yield term


def _to_a_comma(terms: Sequence[Term], *, backwards: bool = False) -> Sequence[Term]:
    """Up to the next comma, semicolon or new instruction."""
    for at, (term, following) in enumerate(pairwise(terms), 1):
        later = term if backwards else following
        if {*later.gap} & {*",;"} or (not backwards and term.cues("and") and following.name("verb")):
            return terms[:at]
    return terms


def _limit(terms: Sequence[Term], force: Force) -> None:
    for term in terms:
        term.force = min(term.force, force)


def text_of(terms: Sequence[Term]) -> str:
    """With its quotation marks and brackets in pairs."""
    opening = "".join(_OPENING_QUOTE.findall(terms[0].gap))
    text = opening + terms[0].text + "".join(term.gap + term.text for term in terms[1:])
    text += "%" * terms[-1].is_percent + terms[-1].quote
    unclosed = text.count("(") - text.count(")")
    return "(" * -unclosed + text + ")" * unclosed
