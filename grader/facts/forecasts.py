"""Forecasts: models whose rows are points in time."""

from grader.facts.models import Model
from grader.facts.record import Record
from grader.facts.sources import Sources


def forecast_models(record: Record, sources: Sources) -> list[Model]:
    return []
