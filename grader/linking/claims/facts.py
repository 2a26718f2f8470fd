"""What the outputs show, arranged for looking up."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from grader.document.model import Document, Place
from grader.linking.claims.code import Code
from grader.linking.claims.fact import Fact, FactReader
from grader.linking.claims.models import is_model
from grader.linking.claims.precision import are_same, matches
from grader.linking.claims.runs import is_whole
from grader.reading.mention import Mention, Number
from grader.reading.vocabulary import Vocabulary
from grader.terms import Setting

# Values of one measure or name that a claim is weighed against. More are a log, or many reports in one,
# and would make the time grow with claims times values.
MOST_WEIGHED = 300
_NEIGHBOURS = 6  # values on each side, in sorted order, that may round to the same number


class Facts:
    def __init__(
        self, sources: Sequence[tuple[Document, Sequence[Mention]]], code: Code, vocabulary: Vocabulary
    ) -> None:
        self.code, self.vocabulary = code, vocabulary
        self.outputs: list[list[Fact]] = []
        self.settings: dict[str, dict[Setting, Place]] = defaultdict(dict)  # that the outputs name
        self.chosen: dict[str, list[Mention]] = defaultdict(list)  # settings printed as the ones chosen
        reader = FactReader(code, vocabulary)
        for document, shown in sources:
            self._read(document, shown, reader)
        self._by_measure: dict[str | None, list[Fact]] = defaultdict(list)
        self._by_name: dict[str, list[Fact]] = defaultdict(list)
        distinct = list(_with_repeats(_distinct(self.outputs)))
        for fact in distinct:
            self._by_measure[fact.measure].append(fact)
            for name in fact.names if fact.is_small else ():
                self._by_name[name].append(fact)
        self.crowded = {
            name for name, facts in self._by_measure.items() if name and len(facts) > MOST_WEIGHED
        }
        self._all = _sorted(distinct)
        self._unlabelled = list(filter(_is_unlabelled, self._all))

    def measuring(self, *measures: str) -> list[Fact]:
        kept = (measure for measure in measures if measure not in self.crowded)
        return [fact for measure in kept for fact in self._by_measure.get(measure, ())]

    def named(self, names: Iterable[str]) -> list[Fact]:
        lists = (self._by_name.get(name, []) for name in sorted(names))
        return [fact for facts in lists if len(facts) <= MOST_WEIGHED for fact in facts]

    def unlabelled(self, number: Number, *, scaled: bool) -> Fact | None:
        """A value that agrees with `number` beyond chance, and is not said to measure anything."""
        values = [number.value, number.grouped, *([number.value / 100, number.value * 100] if scaled else [])]
        for fact in (
            fact for value in values if value is not None for fact in _near(self._unlabelled, value)
        ):
            is_as_precise = (
                fact.number.digits >= number.digits - 1 and fact.number.step < 1
            ) or fact.number.value == number.value
            is_telling = is_as_precise and (number.digits >= 3 or not fact.names)
            if is_telling and matches(number, fact.number, scaled=scaled):
                return fact
        return None

    def agreeing(self, number: Number) -> Iterator[Fact]:
        """The values of any output that lie near `number` and would agree with it beyond chance."""
        for value in (number.value, number.value / 100, number.value * 100) if number.digits >= 3 else ():
            for fact in _near(self._all, value):
                fewest_digits = 3 if fact.is_small else 4
                if min(number.digits, fact.number.digits) >= fewest_digits:
                    yield fact

    def near(self, value: float) -> list[Fact]:
        """The values of small outputs that lie nearest on each side."""
        return [fact for fact in _near(self._all, value) if fact.is_small]

    def between(self, low: float, high: float) -> list[Fact]:
        start, stop = (bisect_left(self._all, end, key=lambda fact: fact.number.value) for end in (low, high))
        return [fact for fact in self._all[start : min(stop, start + MOST_WEIGHED)] if fact.is_small]

    def count_lists(self) -> Iterator[list[Fact]]:
        """The counts in each small output: column by column, row by row, and all together."""
        for output in self.outputs:
            counts = [fact for fact in output if fact.is_small and is_whole(fact.number)]
            counts = [f for f in counts if f.subject.metric in (None, "cluster_sizes", "confusion_matrix")]
            lists = defaultdict(list)
            for fact in counts:
                for key in (("label", fact.label), ("row", fact.row), ("all", "")):
                    lists[key].append(fact)
            yield from lists.values()

    def title(self, fact: Fact) -> str:
        """What the output calls the model, rule or variable that a value is of."""
        for text in (fact.row, fact.label, fact.context):
            subject = self.vocabulary.subject(text)
            if not subject.metric and (is_model(subject) or (fact.names and any(map(str.isalpha, text)))):
                return text
        settings = [
            f"{name} = {value:g}" for name, value in fact.subject.settings.items() if isinstance(value, float)
        ]
        return ", ".join(settings) or fact.subject.family or fact.row

    def _read(self, document: Document, shown: Sequence[Mention], reader: FactReader) -> None:
        code = {block.place.cell: block for block in document.code}
        for _, group in groupby(shown, lambda each: each.output):
            values = list(group)
            block = code.get(values[0].place.cell)
            self.outputs.append(reader.read(values, len(self.outputs), block))
            for each in values:
                for setting, value in each.subject.settings.items():
                    self.settings[setting].setdefault(value, each.place)
                if chosen := reader.setting_chosen(each, block if len(values) == 1 else None):
                    self.chosen[chosen].append(each)


def _distinct(outputs: list[list[Fact]]) -> list[Fact]:
    distinct: dict[object, Fact] = {}
    for fact in (fact for output in outputs for fact in output):
        identity = (fact.number.text, fact.measure, fact.label, fact.row, fact.is_small, fact.subject.rows)
        distinct.setdefault((identity, fact.model), fact)
    return list(distinct.values())


def _sorted(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: fact.number.value)


def _near(facts: list[Fact], value: float) -> list[Fact]:
    at = bisect_left(facts, value, key=lambda fact: fact.number.value)
    return facts[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]


def _is_unlabelled(fact: Fact) -> bool:
    return fact.is_small and (fact.measure in (None, "mean") or fact.is_guess) and not fact.is_repeat


def _with_repeats(facts: list[Fact]) -> Iterator[Fact]:
    labelled = _sorted(fact for fact in facts if fact.measure and is_model(fact.subject))
    for fact in facts:
        may_repeat = labelled and fact.number.digits >= 3 and not fact.subject.settings
        is_repeat = may_repeat and any(_repeats(fact, other) for other in _near(labelled, fact.number.value))
        yield replace(fact, is_repeat=True) if is_repeat else fact


def _repeats(fact: Fact, other: Fact) -> bool:
    own, its = fact.subject, other.subject
    says_less = own.family is None or (own.family == its.family and bool(its.settings))
    is_same_thing = fact.measure in (None, other.measure) and (own.rows or "test") == (its.rows or "test")
    is_equal = are_same(fact.number, other.number) and other.number.digits >= (2 if fact.measure else 3)
    return says_less and is_same_thing and fact.output != other.output and is_equal
