"""How models, settings and metrics are named in messages. One with no words of ours keeps its own name."""

from collections.abc import Iterable

from grader.catalog.methods import METHODS
from grader.catalog.metrics import ANY_SCORE
from grader.course.specs import Bounds, Wanted
from grader.facts.models import Model
from grader.language import Message, catalogue, say, verbatim
from grader.linking.labels import AVERAGES
from grader.terms import Metric, Setting


def known_or(key: str, name: str) -> Message:
    """The message with this key or, if the catalogue has none, the name as it is."""
    return say(key) if key in catalogue("en") else verbatim(name)


def term(name: str) -> Message:
    return known_or(f"terms.{name}", name.replace("_", " "))


def one_of(names: list[Message]) -> Message:
    return names[0] if len(names) == 1 else say("terms.any_of", names=names)


def setting_name(name: str) -> Message:
    return known_or(f"terms.{name}_name", name)


def setting_is(name: str, value: Setting | Message) -> Message:
    if f"terms.{name}_is" in catalogue("en"):
        return say(f"terms.{name}_is", value=value)
    return say("terms.parameter_is", name=name, value=value)


def model_name(model: Model, also: Iterable[str] = ()) -> Message:
    """A model's name, with the settings that tell it from others of its family and those in `also`."""
    method = METHODS.get(model.family, METHODS["other"])
    name = verbatim(model.name) if method.name == "other" and model.name else term(model.family)
    settings = model.parameters | model.settings
    told = (each for each in dict.fromkeys([*method.telling, *also]) if each in settings)
    return _with(name, [setting_is(each, settings[each]) for each in told])


def wanted_name(wanted: Wanted, *, with_bounds: bool = False) -> Message:
    names = list(map(term, wanted.families))
    settings = [setting_is(name, value) for name, value in wanted.exact]
    settings += [setting_is(name, bounds_name(bounds)) for name, bounds in wanted.bounds if with_bounds]
    if wanted.count > 1:
        return _with(say("terms.some_of", count=wanted.count, names=names), settings)
    return _with(one_of(names), settings)


def bounds_name(bounds: Bounds) -> Message:
    if bounds.at_least is not None and bounds.at_least == bounds.at_most:
        return say("common.verbatim", text=bounds.at_least)
    if bounds.at_least is not None and bounds.at_most is not None:
        return say("terms.between", least=bounds.at_least, most=bounds.at_most)
    if bounds.at_most is None:
        return say("terms.at_least", value=bounds.at_least)
    return say("terms.at_most", value=bounds.at_most)


def _with(name: Message, settings: list[Message]) -> Message:
    return say("terms.with_settings", name=name, settings=settings) if settings else name


def metric_name(metric: Metric) -> Message:
    return say("terms.any_score") if metric == ANY_SCORE else term(metric)


def value_name(metric: Metric, rows: str | None, average: str | None = None) -> Message:
    name = metric_name(metric)
    if average in AVERAGES:
        name = say("terms.averaged", name=name, average=say(f"terms.average_{average}"))
    return say(f"terms.on_{rows}", name=name) if rows else name
