"""The measurements that tests and the summaries of models give."""

from collections.abc import Sequence

from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.facts.record import Record


def summary_measurements(record: Record, models: Sequence[Model]) -> list[Measurement]:
    return []
