"""Everything in one piece of work that its prose can be checked against."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from grader.catalog.metrics import METRICS
from grader.document.model import Document, Place
from grader.facts.models import Model
from grader.language import Message
from grader.linking.claims.precision import HEDGE, matches, scaled
from grader.linking.claims.typed import has_typed_tables
from grader.linking.claims.values import Value, differs, likeness
from grader.reading.given import Givens
from grader.reading.mention import Mention, Number
from grader.reading.printed.extent import unread_parts
from grader.reading.prose.models import STEP, Owner
from grader.reading.vocabulary import Meaning, Vocabulary
from grader.terms import Metric

FEW = 3  # numbers in an output
LONGEST_COLUMN = 200  # of a training log, only the last values are rivals. Any of them may support
_COARSEST = 0.06  # the share by which a value of two digits may be off


@dataclass
class Work:
    documents: Sequence[Document]
    vocabulary: Vocabulary
    values: Sequence[Value]
    settings: Sequence[Mention] = ()  # those that outputs show
    typed: Sequence[Mention] = ()  # printed scores that were typed into the code
    shows_everything: bool = False  # no chunk is hidden, as one may be in a knitted report
    models: Sequence[Model] = ()  # that a run fitted
    steps: Mapping[str, str] = field(default_factory=dict)  # those that tell models apart, by each name
    inline: Collection[str] = ()  # what inline code put into the prose
    doubt: Message | None = None  # why a value that is nowhere may be true all the same
    has_screenshots: bool = False  # some of the values were read from pictures

    def __post_init__(self) -> None:
        self._by_size = sorted(self.values, key=lambda value: value.number.value)
        self._by_metric: dict[Metric | None, list[Value]] = defaultdict(list)
        self._likeness: dict[object, dict[object, int]] = {}
        self._finer: dict[object, list[Value]] = {}
        counts = Counter((value.output, value.metric) for value in self.values)
        for value in self.values:
            counts[value.output, value.metric] -= 1
            if counts[value.output, value.metric] < LONGEST_COLUMN or not value.is_seen:
                self._by_metric[value.metric].append(value)

    @cached_property
    def code(self) -> Givens:
        return Givens((block for document in self.documents for block in document.code), self.vocabulary)

    @cached_property
    def learned(self) -> dict[str, Meaning]:
        """The work's own names for what it measures, and for whose those values are."""
        known = self.vocabulary.prose.words
        names: dict[str, Meaning] = {
            value.owner.name: {"name": (value.owner.name,)} for value in self.values if value.metric
        }
        names |= {key: {**names.get(key, {}), STEP: (step,)} for key, step in self.steps.items()}
        if any(model.family == "naive" for model in self.models):  # elsewhere these words mean other things
            names |= {key: {"family": ("naive",)} for key in self.vocabulary.prose.cued("baseline")}
        metrics = (metric for metric in self._by_metric if metric and not known(metric)[0].meaning)
        measurements: dict[str, Meaning] = {metric: {"quantity": (metric,)} for metric in metrics}
        return {key: meaning for key, meaning in (measurements | names).items() if key}

    def is_own_label(self, metric: Metric) -> bool:
        """The work prints something under this word, which may be a variable's name as well as a score's."""
        return "quantity" in self.learned.get(metric, {})

    @cached_property
    def shows_code(self) -> bool:
        code = (block for each in self.documents for block in each.code)
        return self.has_screenshots or any(block.text.strip() and block.outputs for block in code)

    @cached_property
    def has_figures(self) -> bool:
        outputs = (out for each in self.documents for block in each.blocks for out in block.outputs)
        return any(output.kind == "image" for output in outputs)

    @cached_property
    def _unread(self) -> str:
        return "\n".join(text for document in self.documents for _, text in unread_parts(document))

    def is_in_unread_part(self, number: Number) -> bool:
        """Of a very long output only the ends are read as values."""
        digits = re.sub(r"\D", "", number.text).lstrip("0")[:-1]
        decimal = r"(?<![\d.])(?=\d*\.\d)(?:0\.0*)?" + r"\.?".join(digits)
        return len(digits) > 1 and bool(re.search(decimal, self._unread))

    @cached_property
    def bare(self) -> list[Value]:
        """Decimals that were printed with no label, and nearly alone."""
        return [v for v in self._by_metric[None] if v.crowd <= FEW and v.number.step < 1 and v.is_seen]

    @cached_property
    def shown_shares(self) -> tuple[Metric, ...]:
        """The scores between 0 and 1 that its outputs show, from the one with the most digits."""
        scores = (name for name, metric in METRICS.items() if metric.is_share and metric.better)
        shown = sorted((v for v in self.measuring(scores) if v.is_seen), key=lambda v: -v.number.digits)
        return tuple(dict.fromkeys(value.metric for value in shown if value.metric))

    @cached_property
    def variables(self) -> set[str]:
        """The names of the data's columns, and whatever else heads a printed number."""
        return {value.owner.name for value in self.values}

    def has_typed_tables(self, document: Document) -> bool:
        return has_typed_tables(document, self.documents)

    def place_of(self, cell: int) -> Place:
        sources = (block.place for each in self.documents if each.is_source for block in each.code)
        return next((place for place in sources if place.cell == cell), Place())

    def value_above(self, place: Place) -> Value | None:
        """One of the last output before `place`."""
        above = (v for v in self.values if v.is_seen and v.place.file == place.file)
        above = (value for value in above if position(value.place) <= position(place))
        return max(above, key=lambda value: (position(value.place), value.output[1]), default=None)

    def measuring(self, metrics: Iterable[Metric | None]) -> list[Value]:
        return [value for metric in metrics for value in self._by_metric.get(metric, ())]

    def equal_to(
        self, number: Number, factors: Iterable[float] = (1,), *, hedged: bool = False
    ) -> list[Value]:
        """The values that, multiplied by one of `factors`, may be written as `number`."""
        found = []
        for factor, (written, step) in product(factors, {(number.value, number.step), (number.grouped, 1)}):
            if written is not None:
                slack = 2 * step + abs(written) * HEDGE * hedged
                near = self._near(written / factor, slack / abs(factor))
                near = (value for value in near if abs(factor) != 100 or not value.number.percent)
                found += [v for v in near if matches(number, scaled(v.number, factor), hedged=hedged)]
        return found

    def in_more_digits(self, value: Value) -> list[Value]:
        """The seen values of its metric of which it may be a rounding."""
        number = value.number
        key = (number, value.metric, value.part)
        if key not in self._finer:
            finer = (each for each in self.equal_to(number) if each.number.digits > number.digits)
            self._finer[key] = [v for v in finer if v.is_seen and (v.metric, v.part) == key[1:]]
        return self._finer[key]

    def _near(self, centre: float, slack: float) -> Iterator[Value]:
        reach = abs(centre) * _COARSEST + slack
        low, high = (
            bisect_left(self._by_size, end, key=lambda value: value.number.value)
            for end in (centre - reach, centre + reach)
        )
        return (v for v in self._by_size[low:high] if abs(v.number.value - centre) <= slack + v.number.step)

    def is_anothers(self, value: Value, named: Owner) -> bool:
        """Its own words say so, or another value beside it fits the name better."""
        if differs(named, value.owner):
            return True
        is_its_data = value.owner.name and value.owner.name in named.name and not named.family
        if not value.metric or is_its_data or (named.name and named.name in value.owner.name):
            return False
        closest = self._closest(value.metric, named)
        return any(closest[group] > likeness(named, value.owner) for group in _groups(value))

    def _closest(self, metric: Metric, named: Owner) -> dict[object, int]:
        """For each group of values, the greatest likeness of one of them to `named`."""
        key = (metric, repr(named))
        if key not in self._likeness:
            closest = self._likeness[key] = defaultdict(int)
            for value in self._by_metric[metric]:
                for group in _groups(value):
                    closest[group] = max(closest[group], likeness(named, value.owner))
        return self._likeness[key]


def _groups(value: Value) -> list[object]:
    """A value stands beside the others of its output, and one of no family beside all others with a name."""
    is_only_named = value.owner.name and not value.owner.family
    return [value.output, *([value.is_seen] if is_only_named else [])]


def nearest_first(values: Iterable[Value], place: Place) -> list[Value]:
    """Seen before unseen, and above the sentence before below it. In another file, the last comes first."""

    def distance(value: Value) -> tuple[bool, bool, bool, int]:
        is_here = value.place.file == place.file
        gap = (position(place) if is_here else 0) - position(value.place)
        return not value.is_seen, not is_here, is_here and gap < 0, abs(gap) if is_here else gap

    return sorted(values, key=distance)


def position(place: Place) -> int:
    return place.line or place.cell or place.page or 0
