"""Looks for a value among the numbers that a student shows.

A long number needs no name. A short one matches by chance, so it needs a label, in the output or in
the code that printed it. A label that names something else rules a number out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import permutations

import numpy as np

from grader.course.specs import Tolerance, same_setting
from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.linking.evidence import Evidence
from grader.reading.mention import Mention, Subject
from grader.reading.numbers import agrees
from grader.terms import OF_A_CLASSIFIER, OF_A_REGRESSION, Metric

Match = tuple[Mention, ...]

ERRORS = set(OF_A_REGRESSION)
RATES = set(OF_A_CLASSIFIER)
AS_PERCENT = RATES | {"mape", "r2", "variance_share", "silhouette", "support", "confidence"}
COUNTS = {"trees", "cluster_sizes", "clusters", "noise_points", "confusion_matrix"}
ALIKE_FAMILIES = ({"bagging", "forest"}, {"linear", "logistic"})
ARITHMETIC_NOISE = 2e-6  # of a value: another order of sums, or single precision
TELLING_DIGITS = 3
TELLING_GROUP_DIGITS = 6
FEW_NUMBERS = 12


@dataclass
class Matcher:
    evidence: Evidence
    tolerance: Tolerance
    used: set[int] = field(default_factory=set)  # one shown number serves one value

    def __post_init__(self) -> None:
        self.showing = cache(lambda *asked: list(self._showing(*asked)))  # the models of a grid share values

    def find(self, quantities: Iterable[Measurement]) -> tuple[Measurement, Match] | None:
        """The best-labelled, then the earliest, place where one of the quantities is surely shown."""
        return max(
            self.options(quantities),
            key=lambda pair: (binding(pair[1][0], pair[0]), -abs(pair[1][0].line)),
            default=None,
        )

    def options(self, quantities: Iterable[Measurement]) -> list[tuple[Measurement, Match]]:
        return [(q, match) for q in quantities for match in self.matches(q) if self.is_telling(q, match)]

    def find_despite_titles(self, quantities: Iterable[Measurement]) -> tuple[Measurement, Match] | None:
        """A title or an earlier label may be about something else, so here only its own words rule it out."""
        for quantity in (quantity for quantity in quantities if quantity.metric not in COUNTS):
            for match in self.matches(quantity, any_label=True):
                is_long = sum(map(telling_digits, match)) >= TELLING_DIGITS
                if is_long and not any(self.own_words_conflict(shown, quantity) for shown in match):
                    return quantity, match
        return None

    def own_words_conflict(self, shown: Mention, quantity: Measurement) -> bool:
        label, row = map(self.evidence.vocabulary.subject, (shown.label, shown.row))
        row = replace(row, metric=None, rows=None) if label.metric else row
        return any(conflict(replace(shown, subject=subject), quantity) for subject in (label, row))

    def take(self, match: Match) -> None:
        self.used.update(map(id, match))

    def is_plainly_shown(self, quantity: Measurement) -> bool:
        return any(self.is_telling(quantity, match) for match in self.matches(quantity))

    def matches(self, quantity: Measurement, *, any_label: bool = False) -> Iterator[Match]:
        def is_open(shown: Mention) -> bool:
            # A number of trees is chosen, and may be shown, before the model is fitted.
            in_time = quantity.metric == "trees" or can_follow(shown, quantity.model)
            is_free = in_time and id(shown) not in self.used
            return is_free and (any_label or not conflict(shown, quantity))

        if quantity.metric == "confusion_matrix":
            yield from (match for match in self._matrices(quantity) if is_open(match[0]))
            return
        in_group = len(quantity.numbers) > 1
        for factor in (1, 100) if quantity.metric in AS_PERCENT else (1,):
            places = []
            for number in quantity.numbers:
                places.append(
                    [*filter(is_open, self.showing(number * factor, quantity.metric, factor, in_group))]
                )
                if not places[-1]:
                    break
            else:
                yield from _together(places, quantity) if in_group else ((shown,) for shown in places[0])
        if quantity.metric == "slope" and not in_group and quantity.numbers[0] < 0:
            terms = filter(is_open, self.showing(-quantity.numbers[0], "slope", 1, False))
            yield from ((shown,) for shown in terms if _is_subtracted(shown))

    def _showing(
        self, value: float, metric: Metric, factor: float = 1, in_group: bool = False
    ) -> Iterator[Mention]:
        """The shown numbers that can be read as `value`."""
        values, steps = self.evidence.shown_values
        slack = max(self.tolerance.absolute * factor, self.tolerance.relative * abs(value))
        noise = ARITHMETIC_NOISE * abs(value)
        for index in np.flatnonzero(np.abs(values - value) <= np.maximum(steps, slack) + noise):
            shown = self.evidence.shown[index]
            number, labelled = shown.number, shown.subject.metric == metric
            error = abs(number.value - value)
            if metric in COUNTS:
                fits = error <= self.tolerance.absolute and not number.percent
            elif (shown.is_setting and number.digits < TELLING_DIGITS + 1) or (
                number.percent and factor == 1 and metric in AS_PERCENT
            ):
                fits = False
            elif number.digits < 2:  # one digit is enough only for a small part of a list, or under its name
                sensible = (in_group and (number.step < 1 or number.percent or error < abs(value) / 20)) or (
                    labelled and number.step <= max(abs(value) / 3, 1e-3)
                )
                fits = error <= (number.step / 2 if sensible else 1e-9)
            else:
                leeway = max(slack, number.unpadded_step / 2) if labelled else 0
                fits = error <= noise + leeway or agrees(number, value)
            if fits:
                yield shown

    def is_telling(self, quantity: Measurement, match: Match) -> bool:
        if (
            any(shown.subject.metric == quantity.metric for shown in match)
            or quantity.metric == "confusion_matrix"
        ):
            return True
        if quantity.metric == "specificity" and all(shown.subject.metric == "recall" for shown in match):
            return True
        if quantity.metric in COUNTS and len(match) == 1:
            return self._is_named_count(quantity, match[0])
        if quantity.metric == "cluster_sizes" and len(match) > 2 and len({s.line for s in match}) == 1:
            return True
        digits = sum(map(telling_digits, match))
        if digits >= (TELLING_DIGITS if len(match) == 1 else TELLING_GROUP_DIGITS):
            return True
        shown = match[0]
        if shown.subject.metric:
            return digits >= 2 and {shown.subject.metric, quantity.metric} == {"intercept", "slope"}
        beside_it = binding(shown, quantity) > 0 or self._is_among_few(shown, quantity)
        return (digits >= 2 and beside_it) or self.is_named_in_code(quantity.metric, shown)

    def _is_among_few(self, shown: Mention, quantity: Measurement) -> bool:
        """In the cell that made the value, or computed inside the prose, where chance has few tries."""
        made_in = quantity.prediction.cell if quantity.prediction else quantity.model.cell
        cell = shown.place.cell
        return cell in (made_in, None) and self._decimals_by_cell[cell] <= FEW_NUMBERS

    @cached_property
    def _decimals_by_cell(self) -> Counter[int | None]:
        return Counter(shown.place.cell for shown in self.evidence.shown if shown.number.step < 1)

    def _is_named_count(self, quantity: Measurement, shown: Mention) -> bool:
        if quantity.metric == "trees":
            return shown.number.value >= 20
        return not shown.is_setting and self.is_named_in_code(quantity.metric, shown)

    def is_named_in_code(self, metric: Metric, shown: Mention) -> bool:
        return metric in self.evidence.names_in(shown.place.cell)

    @cached_property
    def _outputs(self) -> list[list[Mention]]:
        by_output = defaultdict(list)
        for shown in self.evidence.shown:
            by_output[shown.output].append(shown)
        return list(by_output.values())

    def _matrices(self, quantity: Measurement) -> Iterator[Match]:
        """Its rows in order, with room for margins between; classes in any order, on either axis."""
        size = round(len(quantity.numbers) ** 0.5)
        matrix = np.reshape(quantity.numbers, (size, size))
        orders = list(permutations(range(size))) if size <= 3 else [tuple(range(size))]
        forms = {
            tuple(map(tuple, table[np.ix_(order, order)].tolist()))
            for order in orders
            for table in (matrix, matrix.T)
        }
        for everything in self._outputs:
            output = [shown for shown in everything if not shown.number.percent]  # as in `14 (93%)`
            values = [shown.number.value for shown in output]
            if not set(quantity.numbers) <= set(values):
                continue
            for form in sorted(forms):
                for start in (index for index, value in enumerate(values) if value == form[0][0]):
                    if places := _rows_from(start, values, form):
                        yield tuple(output[index] for index in places)


def _is_subtracted(shown: Mention) -> bool:
    """As in `mpg = 38.29 - 5.64 wt`."""
    return bool(re.search(rf"[-−–] *{re.escape(shown.number.text)}", shown.quote))


def _rows_from(start: int, values: Sequence[float], rows: Sequence[tuple[float, ...]]) -> list[int]:
    places: list[int] = []
    for row in rows:
        starts = range(start, start + (6 if places else 1))
        found = next((at for at in starts if tuple(values[at : at + len(row)]) == row), None)
        if found is None:
            return []
        places += range(found, start := found + len(row))
    return places


def _together(places: list[list[Mention]], quantity: Measurement) -> Iterator[Match]:
    """Ways to take a different shown number for each value, all from one cell."""

    def home(shown: Mention) -> int:
        return shown.place.cell or -shown.output

    for cell in dict.fromkeys(map(home, places[0])):
        match: list[Mention] = []
        for options in places:
            free = [s for s in options if home(s) == cell and not any(s is other for other in match)]
            if free:
                match.append(
                    max(free, key=lambda s: (binding(s, quantity), not s.is_setting, -s.number.step))
                )
        if len(match) == len(places):
            yield tuple(match)
    # Long numbers may also be spread over cells, as an interval's limits or each cluster's means may be.
    apart = [max(options, key=telling_digits) for options in places]
    is_long = sum(map(telling_digits, apart)) >= TELLING_DIGITS * len(apart)
    if is_long and len(set(map(home, apart))) > 1 and len(set(map(id, apart))) == len(apart):
        yield tuple(apart)


def telling_digits(shown: Mention) -> int:
    """`1.000` and `0.50` say no more than 1 and 0.5; nor does a whole percentage."""
    digits = f"{abs(shown.number.value):.10g}".replace(".", "").strip("0")
    plain = shown.number.step >= 1
    return min(shown.number.digits, len(digits) + (len(digits) > 1 or (plain and shown.number.value < 100)))


def can_follow(shown: Mention, model: Model) -> bool:
    return shown.place.cell is None or shown.place.cell >= model.cell


def conflict(shown: Mention, quantity: Measurement) -> str | None:
    """What the number's label names differently: the `metric`, the `rows` or the `model`."""
    label, wanted = shown.subject.metric, quantity.metric
    same_kind = {label, wanted} <= ERRORS or {label, wanted} <= RATES
    # A report with a row for each class shows specificity as the other class's recall.
    per_class = (label, wanted) == ("recall", "specificity") and bool(shown.row) and not shown.subject.family
    if same_kind and label != wanted and not per_class:
        return "metric"
    said = shown.subject.rows
    if said and quantity.rows and said != quantity.rows and {said, quantity.rows} != {"validation", "test"}:
        return "rows"
    return "model" if names_other_model(shown.subject, quantity.model) else None


def names_other_model(subject: Subject, model: Model) -> bool:
    family, settings = subject.family, subject.settings
    # An ensemble's lines often speak of its trees.
    of_trees = family == "tree" and model.family in ("bagging", "forest", "boosting")
    if family and family != model.family and {family, model.family} not in ALIKE_FAMILIES and not of_trees:
        return True
    compared = settings.keys() & model.settings.keys() - {"depth", "leaves"}
    if model.family == "boosting":
        compared -= {"trees", "iterations"}  # the cap and the chosen number go by the same names
    return any(not same_setting(settings[name], model.settings[name]) for name in compared)


def binding(shown: Mention, quantity: Measurement) -> int:
    """How many things a label says in agreement with the quantity."""
    subject, model = shown.subject, quantity.model
    agreeing = [same_setting(value, model.settings.get(name)) for name, value in subject.settings.items()]
    named = [subject.rows is not None and subject.rows == quantity.rows, subject.family == model.family]
    return 2 * (subject.metric == quantity.metric) + sum(named) + sum(agreeing)
