"""The values that a reference computes."""

from dataclasses import dataclass, field

from grader.terms import Family, Metric, Rows, Settings


@dataclass(frozen=True)
class Value:
    """One result. A metric with several numbers (sizes, an interval, a matrix by rows) holds them all."""

    metric: Metric
    numbers: tuple[float, ...]
    model: Family
    settings: Settings = field(default_factory=dict)
    rows: Rows | None = None
    of: str = ""  # the rule (`Roti -> Susu`) or the positive class that it is about
    spread: tuple[float, float] | None = None  # least and greatest over many seeds and library variants


@dataclass(frozen=True)
class Expected:
    values: tuple[Value, ...] = ()  # on the course's seeds; empty when there is no reference

    def named(self, name: str) -> tuple[float, ...]:
        """The numbers stored under this name, for the `value` check."""
        return next((value.numbers for value in self.values if value.metric == name), ())
