"""How models and values are named in messages."""

from grader.course.specs import Bounds, Wanted
from grader.language import Message, say
from grader.terms import Family, Metric, Settings

# The settings that tell two models of a family apart.
_TELLING = {
    "knn": ("k",), "kmeans": ("k",), "hierarchical": ("linkage", "k"), "bagging": ("trees",),
    "boosting": ("rate",), "network": ("neurons", "iterations"),
}  # fmt: skip


def model_name(family: Family, settings: Settings) -> Message:
    return _with(
        family, [say(f"terms.{n}_is", value=settings[n]) for n in _TELLING.get(family, ()) if n in settings]
    )


def wanted_name(wanted: Wanted, *, with_bounds: bool = False) -> Message:
    parts = [say(f"terms.{name}_is", value=value) for name, value in wanted.exact]
    parts += [say(f"terms.{name}_is", value=bounds_name(b)) for name, b in wanted.bounds if with_bounds]
    return _with(wanted.family, parts)


def bounds_name(bounds: Bounds) -> Message:
    if bounds.at_least is not None and bounds.at_most is not None:
        return say("terms.between", least=bounds.at_least, most=bounds.at_most)
    if bounds.at_most is None:
        return say("terms.at_least", value=bounds.at_least)
    return say("terms.at_most", value=bounds.at_most)


def _with(family: Family, settings: list[Message]) -> Message:
    name = say(f"terms.{family}")
    return say("terms.with_settings", name=name, settings=settings) if settings else name


def value_name(metric: Metric, rows: str | None) -> Message:
    name = say(f"terms.{metric}")
    return say(f"terms.on_{rows}", name=name) if rows else name
