"""A shown value with all that is known of it, from its label and from the code that printed it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from grader.document.code import without_text
from grader.document.model import Block, Place
from grader.linking.claims.code import Code
from grader.linking.claims.models import may_have
from grader.linking.claims.runs import measure_of
from grader.linking.claims.sentences import Token, names_in, tokenise
from grader.reading.mention import Mention, Number, Subject
from grader.reading.printed.table import cell_number
from grader.reading.vocabulary import Vocabulary, merged

SMALL_OUTPUT = 60  # numbers; a larger output is data, where any short number turns up by chance
LONGEST_CODE = 20_000  # characters; a longer cell is about too many things
RULE_MEASURES = ("support", "confidence", "lift")

_TELLS_APART = {"bagging": "trees", "boosting": "rate", "network": "neurons"}  # models fitted a cell each
_LOOPS = re.compile(r"\bfor\b|apply|map|Search|train\(")
_FOR = re.compile(r"(?m)^for\b.*(?:[:{]|\bprint\(.*)\s*$")
_PRINTS = re.compile(r"\b(?:print|cat|display)\(")


@dataclass(frozen=True)
class Fact:
    number: Number
    place: Place
    subject: Subject
    measure: str | None  # its metric, or a quantity such as `mean`
    names: frozenset[str]  # the variables, classes or rule that it is about
    label: str
    row: str
    context: str
    output: int  # its place among all outputs
    is_small: bool  # whether its output is
    is_guess: bool = False  # its measure is not in its label
    is_repeat: bool = False  # another output shows the same value and says more of its model

    @property
    def model(self) -> tuple[object, ...]:
        return (self.subject.family, *sorted(self.subject.settings.items()))


class FactReader:
    def __init__(self, code: Code, vocabulary: Vocabulary) -> None:
        self.code, self.vocabulary = code, vocabulary
        self.tokens = cache(lambda text: tokenise(text, vocabulary))

    def read(self, values: Sequence[Mention], output: int, block: Block | None) -> list[Fact]:
        """The results in one output of `block`."""
        is_small = len(values) <= SMALL_OUTPUT
        facts = [self._fact(each, output, is_small) for each in values if not each.is_setting]
        facts = self._with_bare_settings(facts)
        if block and len(block.text) <= LONGEST_CODE:
            facts = self._with_measure(self._with_model(facts, block), block)
        return _with_components(facts)

    def setting_chosen(self, shown: Mention, block: Block | None) -> str | None:
        """The setting of a value printed as `best K: 9`, or by the bare name `k_best`."""
        tokens = self.tokens(shown.label or (_last_line(block) if block else ""))
        named = [setting for token in tokens if (setting := token.name("setting"))]
        is_chosen = any(token.cues("chosen", "best") for token in tokens) and not any(map(measure_of, tokens))
        return named[0] if is_chosen and len(named) == 1 else None

    def _fact(self, shown: Mention, output: int, is_small: bool) -> Fact:
        own, row = self.tokens(shown.label), self.tokens(shown.row)
        measure = shown.subject.metric or _quantity(own) or _quantity([] if shown.row in shown.label else row)
        names = names_in(row + own)
        numbered = [b.number for a, b in pairwise(own) if a.cues("component") and b.number]
        names = [f"pc{numbered[0].text}"] if numbered else names
        if measure in RULE_MEASURES:
            names = [">".join(dict.fromkeys(name for name in names if name != "frozenset"))]
        guess = None if measure else _guess(shown, own, self.code.families)
        about = (shown.subject, measure or guess, frozenset(names), shown.label, shown.row, shown.context)
        return Fact(shown.number, shown.place, *about, output, is_small, is_guess=bool(guess))

    def _with_bare_settings(self, facts: list[Fact]) -> list[Fact]:
        """Rows or columns named `3 5 7 9` stand for the setting that the code gives just those values."""
        for side in ("row", "label"):
            values = [number.value for fact in facts if (number := cell_number(getattr(fact, side)))]
            is_grid = len(values) == len(facts) and len(set(values)) > 1 and min(values) != 1
            if is_grid and (setting := self.code.setting_with(set(values))):
                return [
                    replace(fact, subject=merged(fact.subject, Subject(settings={setting: value})))
                    for fact, value in zip(facts, values, strict=True)
                ]
        return facts

    def _with_model(self, facts: list[Fact], block: Block) -> list[Fact]:
        """Code that names just one model prints that model's results."""
        code = without_text(block.text)
        named = self.vocabulary.families(block.text)
        if _FOR.search(code) and not any(fact.subject.settings for fact in facts):
            return facts  # the loop may run over models whose names say nothing
        if len(named) != 1 or any(fact.subject.family not in (None, *named) for fact in facts):
            return facts
        reading = self.vocabulary.read(code)
        family = reading.subject.family
        if family is None:
            return facts
        setting = _TELLS_APART.get(family, "")
        is_single = not _LOOPS.search(code) and not any(fact.subject.settings for fact in facts)
        value = reading.subject.settings.get(setting) if is_single else None
        model = Subject(family=family, settings={setting: value} if value else {})
        return [
            replace(fact, subject=merged(fact.subject, model)) if may_have(family, fact.subject) else fact
            for fact in facts
        ]

    def _with_measure(self, facts: list[Fact], block: Block) -> list[Fact]:
        """The last line of code names the one thing that it prints."""
        code, line = without_text(block.text), _last_line(block)
        is_only = sum(output.kind == "text" for output in block.outputs) == 1
        is_only = is_only and len(_PRINTS.findall(code)) == len(_PRINTS.findall(line))
        if not is_only or any(fact.measure for fact in facts):
            return facts
        said, tokens = self.vocabulary.subject(line), self.tokens(line)
        measure: str | None = said.metric
        if any(token.name("quantity") == "missing" for token in tokens):
            measure = "missing"
        elif not measure and all(fact.names for fact in facts):
            measure = "importance" if self.vocabulary.subject(code).metric == "importance" else None
        listed = list(dict.fromkeys(token.name("metric") for token in tokens if token.name("metric")))
        measures = listed if len(listed) == len(facts) > 1 else [measure] * len(facts)
        return [
            replace(fact, measure=each, is_guess=True, subject=merged(fact.subject, Subject(rows=said.rows)))
            for fact, each in zip(facts, measures, strict=True)
        ]


def _last_line(block: Block) -> str:
    code = without_text(block.text[-2000:]).strip()
    return re.split("[\n;]", code)[-1].strip()[:300]


def _quantity(tokens: list[Token]) -> str | None:
    quantities = {token.name("quantity") for token in tokens} - {None}
    if "cumulative" in quantities:
        return "cumulative"
    is_plain = len(quantities) == 1 and not any("metric" in token.meaning for token in tokens)
    return quantities.pop() if is_plain else None


def _guess(shown: Mention, label: list[Token], families: set[str]) -> str | None:
    """R's `Estimate` is a coefficient, and scikit-learn's `mean_test_score` most often an accuracy."""
    if [token.key for token in label] == ["estimate"]:
        return "slope"
    if shown.number.percent and all(any(t.cues(cue) for t in label) for cue in ("component", "explains")):
        return "variance_share"
    is_of_k = set(shown.subject.settings) == {"k"} and "knn" in families and "kmeans" not in families
    is_score = (shown.subject.rows == "validation" or is_of_k) and 0.5 <= shown.number.value <= 1
    return (
        "accuracy"
        if is_score and not any(each.is_unknown or each.cues("foreign", "error") for each in label)
        else None
    )


def _with_components(facts: list[Fact]) -> list[Fact]:
    """Shares of variance get the names PC1, PC2, ..., and values that are named so and add up are shares."""
    shares = [fact for fact in facts if fact.measure == "variance_share"]
    if not shares:
        named = [fact for fact in facts if not fact.measure and re.fullmatch(r"pc\d", " ".join(fact.names))]
        total = sum(fact.number.value for fact in named)
        is_whole = 0.9 < total < 1.01 or 90 < total < 101
        shares = named if is_whole and len(named) == len({fact.names for fact in named}) else []
    if len(shares) < 2 or any(a.number.value < b.number.value for a, b in pairwise(shares)):
        return facts
    names = {id(fact): frozenset({f"pc{rank}"}) for rank, fact in enumerate(shares, 1)}
    return [
        replace(fact, measure="variance_share", names=names[id(fact)]) if id(fact) in names else fact
        for fact in facts
    ]
