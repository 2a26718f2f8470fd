"""Models that differ only in a step before them, such as the vectoriser. Prose names them by that step."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from grader.facts.models import Model
from grader.linking.claims.precision import matches, scaled
from grader.linking.claims.values import Value
from grader.reading.prose.models import STEP, Owner
from grader.terms import Family, Setting

_ALSO_CALLED = {"CountVectorizer": ("bagofwords", "bow")}
_Giver = tuple[Family | None, Setting | None]  # the family and the step of a model that gave a value


def rival_steps(models: Sequence[Model]) -> dict[Model, str]:
    """Each model's step, where another model of its class has a different one in its place."""
    ways = {(model.name, model.preparation) for model in models}
    rivals = {
        step
        for (name, steps), (other_name, others) in permutations(ways, 2)
        if name == other_name and others - steps
        for step in steps - others
    }
    return {model: min(own) for model in models if len(own := model.preparation & rivals) == 1}


def step_names(steps: Collection[str]) -> dict[str, str]:
    """`TfidfVectorizer` is also called `TF-IDF`: its name without the last word."""
    short = {re.sub(r"[A-Z][a-z]+$", "", step).lower(): step for step in steps}
    short |= {name: step for step in steps for name in (step.lower(), *_ALSO_CALLED.get(step, ()))}
    return {name: step for name, step in short.items() if name}


def with_steps(printed: Sequence[Value], measured: Sequence[Value]) -> list[Value]:
    """A printed score takes the step of the model that gave it, whatever its label says.

    A rounded score may be that of several. Then it is of the one that gave all of its output, if any did.
    """
    by_metric: dict[str | None, list[Value]] = defaultdict(list)
    for value in measured:
        by_metric[value.metric].append(value)
    givers = {value: _givers(value, by_metric[value.metric]) for value in printed}
    of_output: dict[object, set[_Giver]] = {}
    for value, own in givers.items():
        if own:
            of_output[value.output] = of_output.get(value.output, own) & own
    return [_with_step(value, own and (of_output[value.output] or own)) for value, own in givers.items()]


def _givers(value: Value, measured: Sequence[Value]) -> set[_Giver]:
    factor = 100 if value.number.percent else 1
    owners = (each.owner for each in measured if matches(value.number, scaled(each.number, factor)))
    return {(owner.family, owner.settings.get(STEP)) for owner in owners}


def _with_step(value: Value, givers: set[_Giver]) -> Value:
    family, step = next(iter(givers)) if len(givers) == 1 else (None, None)
    own = value.owner
    if step is None:
        return value
    return replace(value, owner=Owner(own.family or family, {**own.settings, STEP: step}, own.name))


def with_named_step(owner: Owner, names: Mapping[str, str]) -> Owner:
    """The owner of a typed cell, whose row may name a step."""
    steps = {step for name, step in names.items() if name in owner.name}
    return replace(owner, settings={**owner.settings, STEP: steps.pop()}) if len(steps) == 1 else owner
