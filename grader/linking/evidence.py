"""Everything that one document and its run show, gathered for the checks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np

from grader.document.code import without_comments
from grader.document.model import Block, CodeLanguage, Document, Place
from grader.execution.model import Run
from grader.facts.calls import called_measurements
from grader.facts.events import FitEvent, MetricEvent, PlotEvent, RandomEvent, ValuesEvent
from grader.facts.forecasting.forecasts import forecast_models, is_in_time
from grader.facts.lineage.roles import assign_roles, find_test_rows
from grader.facts.lineage.sources import Sources
from grader.facts.lineage.tracing import Source, Trace
from grader.facts.measurement import Measurement
from grader.facts.measuring import is_usable, measure, recomputed_measurements
from grader.facts.models import Model
from grader.facts.observed import observed_models, predictions_from_coefficients
from grader.facts.record import Record
from grader.facts.statistics.summary_measurements import summary_measurements
from grader.facts.tables import Floats, Table
from grader.facts.thresholds import cut_by_hand
from grader.facts.validation import hand_validations, library_validations, stages_in_use
from grader.facts.voting import votes_by_hand
from grader.linking.density import with_counts
from grader.linking.figure_text import with_figure_text
from grader.reading.code import Code
from grader.reading.mention import Mention, Subject
from grader.reading.numbers import agrees, read_numbers
from grader.reading.printed import read_printed
from grader.reading.printed.extent import unread_parts
from grader.reading.vocabulary import Vocabulary
from grader.terms import Family

MOST_MEASURED = 200  # models; of any more, only those that a rubric asks for are measured
MOST_TREES = 60  # in one cell; more are the parts of an ensemble
MOST_STAGE_NUMBERS = 60
MOST_SHARES = 12  # of each sort, that are tried as thresholds
_WORKS_OUT = re.compile(r"""(?:=|<-|["']:) *[\w.(]+ *[(/*+-]""")
INLINE_APART = 10**6  # numbers the inline values apart from every output


@dataclass
class Evidence:
    """With `run`, the document holds that run's outputs; without, the ones that were handed in."""

    document: Document
    vocabulary: Vocabulary
    course_data: Sequence[tuple[str, Table]] = ()
    run: Run | None = None
    record: Record = field(default_factory=Record)
    inline_cells: Sequence[int] = ()
    _measured: dict[Model, list[Measurement]] = field(default_factory=dict, init=False)

    @property
    def language(self) -> CodeLanguage | None:
        return self.document.language

    @cached_property
    def code(self) -> Code:
        return Code(self.document, self.vocabulary)

    @cached_property
    def read(self) -> list[Mention]:
        """Every number in the document's outputs and tables."""
        return read_printed(self.document, self.vocabulary)

    @cached_property
    def unread(self) -> list[tuple[Block, str]]:
        return unread_parts(self.document)

    @cached_property
    def printed(self) -> list[Mention]:
        """In a notebook or an Rmd, a table typed among the prose is not an output."""
        if not self.document.is_source:
            return self.read
        cells = set(self.code.cells)
        return [number for number in self.read if number.place.cell in cells]

    @cached_property
    def mentions(self) -> list[Mention]:
        """Printed numbers, then those written on plots or computed inside the prose."""
        shown = with_counts(self.printed, self.record.of(FitEvent), self.vocabulary)
        drawn = [
            replace(number, output=-1 - number.output, line=-1 - number.line) for number in self.drawn[1]
        ]
        return [*shown, *drawn, *self._inline_values()]

    @cached_property
    def drawn(self) -> tuple[Document, list[Mention]]:
        """The numbers written on plots, and the document that they were read from."""
        document = with_figure_text(self.document, self.record)
        return document, read_printed(document, self.vocabulary)

    def _inline_values(self) -> Iterator[Mention]:
        for cell in self.inline_cells:
            outputs = self.run.cells[cell].outputs if self.run and cell in self.run.cells else ()
            text, apart = (
                " ".join(output.text for output in outputs if output.kind == "text"),
                -INLINE_APART - cell,
            )
            for number in read_numbers(text):
                yield Mention(number, self.code.place(cell), Subject(), "", "", "", text, apart, apart)

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.record, self.course_data)

    @cached_property
    def _observed(self) -> list[Model]:
        models = [model for model in observed_models(self.record, self.sources) if not is_in_time(model)]
        for model in models:
            # A line's predictions are often worked out by hand; they count once one of their scores is held.
            made = predictions_from_coefficients(model, self.sources.own)
            scores = ((p, value) for p in made for _, value, _ in measure(model, p))
            model.predictions += dict.fromkeys(
                prediction for prediction, value in scores if self.holds(value)
            )
            model.predictions += list(cut_by_hand(model, self._shares, self.holds))
        return models

    @cached_property
    def _shares(self) -> list[float]:
        """The values between 0 and 1 that variables held as a cell ended, the latest first; then literals."""
        events = (event for event in reversed(self.record.of(ValuesEvent)) if event.scope == "cell")
        values = (value for event in events for value in event.scalars.values() if isinstance(value, float))
        typed = (value for cell in reversed(self.code.cells) for value in sorted(self.code.literals(cell)))
        held, written = ([value for value in each if 0 < value < 1] for each in (values, typed))
        return list(dict.fromkeys([*held[:MOST_SHARES], *written[:MOST_SHARES]]))

    @cached_property
    def test_rows(self) -> dict[Source, Trace]:
        return find_test_rows(self._observed)

    @cached_property
    def models(self) -> list[Model]:
        """What libraries fitted or validated."""
        models = self.complete(self._observed) + list(library_validations(self.record, self.sources))
        models += list(votes_by_hand(self._observed, self.sources.held))
        models += forecast_models(self.record, self.sources, self.holds, self._observed)
        by_fit = {model.fit: model for model in self._observed}
        for call in self.record.of(MetricEvent):
            if call.metric == "importance" and call.fit in by_fit:
                by_fit[call.fit].learned.importance.append(call.values)
        return models

    @cached_property
    def whole_models(self) -> list[Model]:
        """Without the trees that are parts of a hand-written ensemble."""
        trees = {model for model in self.models if model.family == "tree" and not model.validation}
        by_cell = Counter(tree.cell for tree in trees)
        return [m for m in self.models if m not in trees or not _is_part(m, by_cell[m.cell])]

    @cached_property
    def measurements(self) -> list[Measurement]:
        """Every value that the run gave for those models, and for its statistical tests."""
        reported = [model for model in self._reported if model.name]
        models = dict.fromkeys([*self.whole_models[:MOST_MEASURED], *reported])
        return [measurement for model in models for measurement in self.measurements_of(model)]

    def measurements_of(self, model: Model) -> list[Measurement]:
        """Those recomputed from its predictions, then any others that a library gave."""
        if model not in self._measured:
            found: dict[tuple[object, ...], Measurement] = {}
            given = (each for each in self._reported.get(model, ()) if is_usable(each) and not each.mistake)
            for each in [*recomputed_measurements(model), *given]:
                found.setdefault(
                    (
                        each.metric,
                        each.rows,
                        each.of.removeprefix("logarithm"),
                        *(f"{n:.9g}" for n in each.numbers),
                    ),
                    each,
                )
            self._measured[model] = list(found.values())
        return self._measured[model]

    def mistaken_calls(self, model: Model) -> list[Measurement]:
        """What a library returned for arguments that were swapped, or of the wrong kind."""

        def value(each: Measurement) -> tuple[str, ...]:
            return each.metric, *(f"{number:.9g}" for number in each.numbers)

        right = set(map(value, self.measurements_of(model)))
        return [each for each in self._reported.get(model, ()) if each.mistake and value(each) not in right]

    @cached_property
    def untied(self) -> list[Measurement]:
        """What a library's metrics gave for predictions of no known model, such as a baseline's."""
        return [each for model, given in self._reported.items() if not model.name for each in given]

    @cached_property
    def _reported(self) -> dict[Model, list[Measurement]]:
        by_model = defaultdict(list)
        called = called_measurements(self.record, self.whole_models)
        for each in [*called, *summary_measurements(self.record, self.models)]:
            by_model[each.model].append(each)
        return by_model

    def complete(self, models: list[Model]) -> list[Model]:
        """Give each prediction its role, and add a model for each validation that the student wrote."""
        test_rows = find_test_rows(models) | self.test_rows
        for model in models:
            assign_roles(model, test_rows)
            if any(prediction.kind == "stages" for prediction in model.predictions):
                model.predictions += stages_in_use(model, self._whole_numbers)
        return models + list(hand_validations(models))

    @cached_property
    def _whole_numbers(self) -> set[int]:
        numbers = [mention.number.value for mention in self.printed if mention.number.value.is_integer()]
        return {int(value) for value in sorted(set(numbers), reverse=True)[:MOST_STAGE_NUMBERS]}

    def names_in(self, cell: int | None) -> set[str]:
        """The metrics and families that a cell names, or asks a library for."""
        return self.code.names(cell) | {
            call.metric for call in self.record.of(MetricEvent) if call.cell == cell
        }

    def computing(self, metric: str, mention: Mention) -> tuple[Place, str] | None:
        """The line of code that works out a shown value: the latest that assigns it, or else names it."""
        cells = [cell for cell in reversed(self.code.cells) if cell <= (mention.place.cell or cell)]
        lines = [(c, line) for c in cells for line in without_comments(self.code.source(c)).splitlines()]
        named = ((c, line, _WORKS_OUT.split(line)[0]) for c, line in lines if _WORKS_OUT.search(line))
        calls = ((c, line, line) for c, line in lines if "(" in line and "import" not in line)
        for cell, line, words in chain(named, calls):
            if self.vocabulary.subject(words).metric == metric:
                return self.code.place(cell), line.strip()
        return None

    @cached_property
    def _small_values(self) -> Floats:
        events = self.record.of(ValuesEvent)
        scalars = [value for event in events for value in event.scalars.values() if isinstance(value, float)]
        small = [table.values.ravel() for table in self.record.tables.values() if table.values.size <= 100]
        return np.concatenate([scalars, *small, *(call.values for call in self.record.of(MetricEvent))])

    @cached_property
    def bars(self) -> list[tuple[int, Floats]]:
        """For each panel that has bars, its cell and their heights."""
        found = []
        for plot in self.record.of(PlotEvent):
            tables = (self.record.table(layer.y) for layer in plot.layers if layer.kind == "bars")
            if heights := [table.vector for table in tables if table]:
                found.append((plot.cell, np.concatenate(heights)))
        return found

    def computed(self, value: float) -> bool:
        """Whether the code held this value in full, as no typed-in copy does."""
        return bool((np.abs(self._small_values - value) <= 1e-7 * abs(value)).any())

    def holds(self, value: float) -> bool:
        """Whether the student's code arrived at this value: in a variable, or shown to three digits."""
        numbers = (mention.number for mention in self.mentions if mention.number.digits >= 3)
        return self.computed(value) or any(agrees(n, value) or agrees(n, 100 * value) for n in numbers)

    def values_of_setting(self, setting: str) -> set[float]:
        """What the student's variables held that are named for it."""
        held = {item for event in self.record.of(ValuesEvent) for item in event.scalars.items()}
        names = {
            name for name, _ in held if self.vocabulary.setting_named(name.rpartition(".")[2]) == setting
        }
        return {value for name, value in held if name in names and isinstance(value, float)}

    def names_family(self, family: Family) -> bool:
        named = any(family in self.code.names(cell) for cell in self.code.cells)
        return named or any(mention.subject.family == family for mention in self.printed)

    @cached_property
    def defines_functions(self) -> bool:
        return any(event.scope == "call" for event in self.record.of(ValuesEvent))

    def breaks_ties_by_chance(self, model: Model) -> bool:
        """With no seed, scikit-learn's trees take either of two equally good splits."""
        draws = self.record.of(RandomEvent) if self.language == "python" and model.family == "tree" else ()
        return any(draw.cell == model.cell and not draw.seeded for draw in draws)

    @property
    def repeats_exactly(self) -> bool:
        return self.first_by_chance is None

    @cached_property
    def first_by_chance(self) -> int | None:
        """The first cell whose results differ from run to run."""
        draws = [self.first_unseeded.cell] if self.first_unseeded else []
        return min([*draws, *(m.cell for m in self.models if self.breaks_ties_by_chance(m))], default=None)

    @cached_property
    def first_unseeded(self) -> RandomEvent | None:
        return next(
            (event for event in self.record.of(RandomEvent) if event.decisive and not event.seeded), None
        )


def _is_part(tree: Model, trees_in_its_cell: int) -> bool:
    """One of several on bootstrap samples, or one of very many that are not fitted to the response."""
    response = tree.response
    fits_the_response = response and (not response.scaling or response.scaling.raw)
    if trees_in_its_cell > MOST_TREES and not fits_the_response:
        return True
    return trees_in_its_cell > 2 and tree.is_bootstrapped
