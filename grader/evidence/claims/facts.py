"""What the outputs show, arranged for looking up."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

from grader.document.model import Block, Document, Place
from grader.evidence.claims.code import Code
from grader.evidence.claims.models import is_model, may_have
from grader.evidence.claims.precision import are_same, matches
from grader.evidence.claims.runs import is_whole, measure_of
from grader.evidence.claims.sentences import Token, tokenise
from grader.evidence.statements import Number, Shown, Subject
from grader.evidence.vocabulary import Vocabulary, merged
from grader.evidence.shown.table import cell_number

SMALL_OUTPUT = 60  # numbers; a larger output is data, where any short number turns up by chance
RULE_MEASURES = ("support", "confidence", "lift")

_PRINTS = re.compile(r"\b(?:print|cat|display)\(")
_STRING_OR_COMMENT = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'""")


@dataclass(frozen=True)
class Fact:
    number: Number
    place: Place
    subject: Subject
    measure: str | None  # its metric, or a quantity such as `mean`
    names: frozenset[str]  # the variables, classes or rule that it is about
    output: tuple[int, int]  # its source and its output there
    label: str
    row: str
    is_small: bool  # whether its output is
    is_guess: bool = False  # its measure is read from the code that printed it
    is_repeat: bool = False  # it names no model, and another output shows the same value with one

    @property
    def model(self) -> tuple[object, ...]:
        return (self.subject.family, *sorted(self.subject.settings.items()))


class Facts:
    def __init__(
        self, sources: Sequence[tuple[Document, Sequence[Shown]]], code: Code, vocabulary: Vocabulary
    ) -> None:
        self.code, self.vocabulary = code, vocabulary
        self._tokens = cache(lambda text: tokenise(text, vocabulary))
        self.settings: dict[str, dict[float | str, Place]] = defaultdict(dict)
        self.outputs: list[list[Fact]] = []
        self.chosen: dict[str, list[Fact]] = defaultdict(list)  # settings printed as the ones chosen
        for source, (document, shown) in enumerate(sources):
            self._read(source, document, shown)
        distinct = {_identity(fact): fact for output in reversed(self.outputs) for fact in reversed(output)}
        self._by_measure: dict[str | None, list[Fact]] = defaultdict(list)
        self._by_name: dict[str, list[Fact]] = defaultdict(list)
        for fact in _with_repeats(list(distinct.values())[::-1]):
            self._by_measure[fact.measure].append(fact)
            for name in fact.names if fact.is_small else ():
                self._by_name[name].append(fact)
        open_facts = [fact for facts in self._by_measure.values() for fact in facts if _is_open(fact)]
        self._open = sorted(open_facts, key=lambda fact: fact.number.value)
        self._values = [fact.number.value for fact in self._open]

    def measuring(self, *measures: str) -> list[Fact]:
        return [fact for measure in measures for fact in self._by_measure.get(measure, ())]

    def named(self, names: Iterable[str]) -> list[Fact]:
        return [fact for name in sorted(names) for fact in self._by_name.get(name, ())]

    def unlabelled(self, number: Number, *, scaled: bool) -> Fact | None:
        """A value that agrees with `number`, and whose output does not say what it measures."""
        for value in (
            number.value,
            number.grouped,
            *((number.value / 100, number.value * 100) if scaled else ()),
        ):
            if value is None:
                continue
            at = bisect_left(self._values, value)
            for fact in self._open[max(at - 3, 0) : at + 3]:
                is_telling = fact.number.digits >= number.digits - 1 and (
                    number.digits >= 3 or not fact.names
                )
                if (is_telling or fact.number.value == number.value and not fact.names) and matches(
                    number, fact.number, scaled=scaled
                ):
                    return fact
        return None

    def whole_lists(self) -> Iterator[list[Fact]]:
        """The whole numbers of each small output, column by column and row by row."""
        for output in self.outputs:
            whole = [fact for fact in output if fact.is_small and is_whole(fact.number)]
            for key in ("label", "row"):
                lists = defaultdict(list)
                for fact in whole:
                    lists[getattr(fact, key)].append(fact)
                yield from lists.values()
            yield whole

    def _read(self, source: int, document: Document, shown: Sequence[Shown]) -> None:
        code = {block.place.cell: block for block in document.code}
        for output, group in groupby(shown, lambda each: each.output):
            values = list(group)
            for each in values:
                for setting, value in each.subject.settings.items():
                    self.settings[setting].setdefault(value, each.place)
            facts = [self._fact(each, (source, output), len(values) <= SMALL_OUTPUT) for each in values]
            block = code.get(values[0].place.cell)
            self._note_chosen(values, facts, block)
            facts = [fact for fact, each in zip(facts, values, strict=True) if not each.is_setting]
            facts = self._with_bare_settings(facts)
            self.outputs.append(_with_components(self._with_code(facts, block) if block else facts))

    def _fact(self, shown: Shown, output: tuple[int, int], is_small: bool) -> Fact:
        own, row = self._tokens(shown.label), self._tokens(shown.row)
        measure = (
            shown.subject.metric
            or _quantity(own)
            or (_quantity(row) if shown.row not in shown.label else None)
        )
        if measure is None and [token.key for token in own] == ["estimate"]:
            measure = "slope"
        words = [
            token.name("name") or token.key for token in row + own if token.is_unknown or token.name("name")
        ]
        if measure in RULE_MEASURES:
            words = [">".join(dict.fromkeys(word for word in words if word != "frozenset"))]
        is_score = measure is None and shown.subject.rows == "validation" and 0 <= shown.number.value <= 1
        is_score = is_score and all(
            token.meaning and not token.cues("foreign") for token in own
        )  # mean_test_score
        measure, names = "accuracy" if is_score else measure, frozenset(words)
        return Fact(
            shown.number,
            shown.place,
            shown.subject,
            measure,
            names,
            output,
            shown.label,
            shown.row,
            is_small,
            is_score,
        )

    def _with_bare_settings(self, facts: list[Fact]) -> list[Fact]:
        """Rows or columns named `3 5 7 9` stand for the setting that the code gives those values."""
        for side in ("row", "label"):
            numbers = [cell_number(getattr(fact, side)) for fact in facts]
            values = {number.value for number in numbers if number}
            setting = (
                self.code.setting_with(values)
                if len(values) > 1 and min(values) != 1 and all(numbers)
                else None
            )
            if setting:
                named = [Subject(settings={setting: number.value}) for number in numbers if number]
                return [
                    replace(f, subject=merged(f.subject, each)) for f, each in zip(facts, named, strict=True)
                ]
        return facts

    def _note_chosen(self, values: list[Shown], facts: list[Fact], block: Block | None) -> None:
        for each, fact in zip(values, facts, strict=True):
            is_bare = block is not None and len(values) == 1 and not each.label
            tokens = self._tokens(_last_line(block) if block and is_bare else each.label)
            named = [setting for token in tokens if (setting := token.name("setting"))]
            if len(named) == 1 and not fact.measure and any(token.cues("chosen", "best") for token in tokens):
                self.chosen[named[0]].append(fact)

    def _with_code(self, facts: list[Fact], block: Block) -> list[Fact]:
        """Add what the code says: the one family that it works with, and the name of a bare value."""
        code = _STRING_OR_COMMENT.sub("", block.text)
        families = {word.name("family") for word in self.vocabulary.words(code[:20_000])} - {None}
        family = self.vocabulary.subject(code).family if len(families) == 1 and len(code) < 20_000 else None
        if not any(fact.subject.family not in (None, family) for fact in facts):
            facts = [_of_family(fact, Subject(family=family)) for fact in facts]
        line = _last_line(block)
        is_only = sum(output.kind == "text" for output in block.outputs) == 1
        if not is_only or len(_PRINTS.findall(code)) > len(_PRINTS.findall(line)):
            return facts
        tokens = self._tokens(line)
        said = self.vocabulary.subject(line)
        metrics = [metric for token in tokens if (metric := token.name("metric"))]
        is_missing = any(token.name("quantity") == "missing" for token in tokens)
        measures = [said.metric or ("missing" if is_missing else None)] * len(facts)
        if len(set(metrics)) == len(facts) > 1:
            measures = list(dict.fromkeys(metrics))
        if any(fact.measure for fact in facts):
            return facts
        return [
            replace(
                fact,
                measure=measure,
                is_guess=True,
                subject=replace(fact.subject, rows=fact.subject.rows or said.rows),
            )
            for fact, measure in zip(facts, measures, strict=True)
        ]


def _last_line(block: Block) -> str:
    lines = [line.strip() for line in _STRING_OR_COMMENT.sub("", block.text).split("\n") if line.strip()]
    return lines[-1].rpartition(";")[2][:300] if lines else ""


def _quantity(tokens: list[Token]) -> str | None:
    named = {measure_of(token) for token in tokens} - {None}
    if "cumulative" in named:
        return "cumulative"
    return (
        tokens and next((token.name("quantity") for token in tokens if token.name("quantity")), None) or None
        if len(named) == 1
        else None
    )


def _of_family(fact: Fact, family: Subject) -> Fact:
    if fact.subject.family or not family.family or not may_have(family.family, fact.subject):
        return fact
    return replace(fact, subject=replace(fact.subject, family=family.family))


def _with_components(facts: list[Fact]) -> list[Fact]:
    """Shares of variance get the names PC1, PC2, ..., and values that are named so are such shares."""
    named = [
        fact
        for fact in facts
        if fact.measure is None and len(fact.names) == 1 and re.fullmatch(r"pc\d", *fact.names)
    ]
    total = sum(fact.number.value for fact in named)
    is_share = len(named) == len({fact.names for fact in named}) > 1 and (
        0.9 < total < 1.01 or 90 < total < 101
    )
    shares = [fact for fact in facts if fact.measure == "variance_share"] or (named if is_share else [])
    if not shares or any(a.number.value < b.number.value for a, b in zip(shares, shares[1:], strict=False)):
        return facts
    rank = {id(fact): at for at, fact in enumerate(shares, 1)}
    return [
        replace(fact, measure="variance_share", names=frozenset({f"pc{rank[id(fact)]}"}))
        if id(fact) in rank and len(shares) > 1
        else fact
        for fact in facts
    ]


def _identity(fact: Fact) -> tuple[object, ...]:
    return (fact.number.text, fact.measure, fact.label, fact.row, fact.is_small, fact.subject.rows, fact.model)


def _is_open(fact: Fact) -> bool:
    return fact.is_small and (fact.measure in (None, "mean") or fact.is_guess) and not fact.is_repeat


def _with_repeats(facts: list[Fact]) -> Iterator[Fact]:
    labelled = sorted(
        (fact for fact in facts if fact.measure and is_model(fact.subject)), key=lambda f: f.number.value
    )
    values = [fact.number.value for fact in labelled]
    for fact in facts:
        at = bisect_left(values, fact.number.value)
        is_repeat = fact.number.digits >= 3 and any(
            _repeats(fact, other) for other in labelled[max(at - 6, 0) : at + 6]
        )
        yield replace(fact, is_repeat=True) if is_repeat else fact


def _repeats(fact: Fact, other: Fact) -> bool:
    says_less = not fact.subject.settings and (not fact.subject.family or bool(other.subject.settings))
    same_rows = other.subject.rows == fact.subject.rows or {other.subject.rows, fact.subject.rows} == {
        None,
        "test",
    }
    is_same_thing = fact.measure in (None, other.measure) and fact.subject.family in (
        None,
        other.subject.family,
    )
    return (
        says_less
        and same_rows
        and is_same_thing
        and fact.output != other.output
        and are_same(fact.number, other.number)
    )
