"""Shopping baskets, their association rules, and the rules that an output names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from grader import metrics
from grader.facts.events import FitEvent, ValuesEvent
from grader.facts.record import Record
from grader.facts.tables import Table
from grader.reading.mention import Mention
from grader.terms import Metric

Rule = tuple[frozenset[str], frozenset[str]]

_ARROW = re.compile(r"-+>|=+>|→|⇒|⟶|\b(?:maka|then)\b", re.IGNORECASE)
_WITHIN_SIDE = re.compile(r"""['"\s]*(?:[,&+;^_]|dan|and)['"\s]*""")


@dataclass(frozen=True, eq=False)
class Baskets:
    items: tuple[str, ...]
    bought: NDArray[np.bool_]  # a row a basket

    def __len__(self) -> int:
        return len(self.bought)

    @cached_property
    def contents(self) -> Counter[bytes]:
        return Counter(row.tobytes() for row in self.bought)

    def having(self, items: frozenset[str]) -> NDArray[np.bool_]:
        return np.asarray(self.bought[:, [self.items.index(item) for item in items]].all(axis=1))

    def measures(self, rule: Rule) -> dict[Metric, float]:
        return metrics.rule_measures(self.having(rule[0]), self.having(rule[1]))

    def slips(self, rule: Rule) -> Iterator[tuple[Metric, str, float]]:
        left, right = (float(self.having(side).mean()) for side in rule)
        both = self.measures(rule)["support"]
        yield "support", "left_support", left
        yield "support", "count_for_share", both * len(self)
        if left and right:
            yield "confidence", "reverse_rule", both / right
            yield "lift", "lift_by_left", both / left**2
            yield "lift", "lift_from_support", both / right
            yield "lift", "lift_from_reverse", both / right**2

    def rules(self, support: float, confidence: float) -> list[Rule]:
        found: list[Rule] = []
        level = [frozenset([item]) for item in self.items]
        while level := [s for s in level if self.having(s).mean() >= max(support - 1e-9, 1e-12)]:
            sides = [
                (frozenset(c), s) for s in level for n in range(1, len(s)) for c in combinations(sorted(s), n)
            ]
            rules = [(left, whole - left) for left, whole in sides]
            found += [rule for rule in rules if self.measures(rule)["confidence"] >= confidence - 1e-9]
            level = sorted({a | b for a, b in combinations(level, 2) if len(a | b) == len(a) + 1}, key=sorted)
        return found

    def rule_in(self, text: str) -> Rule | None:
        """The rule that a line names: its sides are parted by an arrow, or stand in separate cells."""
        pattern = "|".join(map(re.escape, sorted(self.items, key=len, reverse=True)))
        named = list(re.finditer(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", text, re.IGNORECASE))
        spelling = {item.lower(): item for item in self.items}
        if arrow := _ARROW.search(text):
            cuts = [sum(found.start() < arrow.start() for found in named)]
        else:
            gaps = [text[a.end() : b.start()] for a, b in pairwise(named)]
            cuts = [n + 1 for n, gap in enumerate(gaps) if not _WITHIN_SIDE.fullmatch(gap)][:1]
        if not cuts or cuts[0] == len(named):
            return None
        left = frozenset(spelling[found[0].lower()] for found in named[: cuts[0]])
        right = frozenset(spelling[found[0].lower()] for found in named[cuts[0] :]) - left
        return (left, right) if right else None


def course_baskets(table: Table) -> Baskets:
    columns = [
        j for j in range(table.width) if j not in table.levels and np.isin(table.values[:, j], (0, 1)).all()
    ]
    return Baskets(tuple(table.columns[j] for j in columns), table.values[:, columns] == 1)


def own_baskets(record: Record, like: Baskets) -> list[Baskets]:
    """The student's tables of the same items; those that rules were mined from, if any were."""
    mined = [record.table(fit.x) for fit in record.of(FitEvent) if fit.family == "rules"]
    events = record.of(ValuesEvent)
    tables = [*filter(None, mined)] or [
        t for e in events for a in e.arrays.values() if (t := record.table(a))
    ]
    tables += [table for event in events if (table := _from_vectors(event, record, like.items))]
    found = []
    for table in dict.fromkeys(tables):
        names = [name.lower() for name in table.columns]
        if all(item.lower() in names for item in like.items):
            values = table.values[:, [names.index(item.lower()) for item in like.items]]
        elif table.width == len(like.items) and not names:
            values = table.values
        elif len(table) == len(like.items) and table.width == len(like):  # a row an item
            values = table.values.T
        else:
            continue
        if np.isin(values, (0, 1)).all() and 2 * len(values) >= len(like):
            found.append(Baskets(like.items, values == 1))
    return found


def _from_vectors(event: ValuesEvent, record: Record, items: Sequence[str]) -> Table | None:
    """A variable, or a dictionary's entry, for each item."""
    by_name = {
        re.sub(r".*\[|\W", "", name).lower(): record.table(array) for name, array in event.arrays.items()
    }
    vectors = [table.vector for item in items if (table := by_name.get(item.lower()))]
    if len(vectors) == len(items) and len(set(map(len, vectors))) == 1:
        return Table(np.column_stack(vectors), tuple(items))
    return None


def rules_shown(shown: Sequence[Mention], baskets: Baskets) -> Iterator[tuple[Rule | None, Mention]]:
    """Each number with the rule that its own line, or the title above it, names."""
    for number in shown:
        texts = (number.label, number.quote, number.row, number.context)
        yield next(filter(None, map(baskets.rule_in, texts)), None), number


def rule_name(rule: Rule) -> str:
    return " -> ".join(", ".join(sorted(side)) or "{}" for side in rule)
