"""Writes docs/rubrics.md and docs/commands.md from the code: `python docs/generate.py`."""

import argparse
import types
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from grader.catalog.methods import METHODS
from grader.catalog.metrics import METRICS
from grader.checks.registry import BUILT_IN
from grader.cli import COMMANDS, parser_for
from grader.course.rubric import Entry, Header
from grader.course.settings import CourseSettings
from grader.course.specs import Bounds, Grid

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by `python docs/generate.py`. Edit the code's docstrings, not this page. -->"
_KINDS = {
    str: "text",
    float: "number",
    int: "whole number",
    bool: "true or false",
    timedelta: "length of time",
}

RUBRICS = """\
# Rubric reference

A rubric is `rubrics/NAME.yaml`. [The instructor's guide](instructor.md) shows how to draft and check one.

- A list of one may be written as that one: `metrics: rmse`.
- A share is `0.05`, `0,05` or `5%`. Inside `[ ]` and `{ }` use the decimal point, as a comma parts the items.
- A number that can be read in two ways, such as `1.000`, is refused.
- Keys are in lower case. Names of models and metrics may be in any case: `Naive Bayes` is `naive_bayes`.
- A text may be given for each language: `{en: Test errors, id: Galat uji}`."""

TOLERANCE = """\
A shown value is compared with what the student's own model gives on the student's own rows, at the digits
shown. Other seeds therefore need no tolerance; it only forgives rounding on the way, for which `0.1%` is
enough. The reference's values stand in only for work that was not run.
`tolerance: 0.1%` is short for `{relative: 0.1%}`."""

MODELS = """\
```yaml
fit: {model: knn, k: [3, 5, 7]}                    # three models of a family, from any library or by hand
fit: {model: Ridge, parameters: {alpha: 10}}       # a library's class or function, by its name
fit: {model: [arima, smoothing], at_least: 1}      # either will do
fit: {model: classifier, at_least: 2}              # any two methods
```

Every combination of the listed models and settings is wanted. `Ridge` also takes `RidgeCV` and
`RidgeClassifier`. Prefer a family where there is one, since it holds for Python and R alike."""

METRICS_TEXT = """\
Any other metric of a library goes by its function's name, such as `fbeta` or `median_absolute_error`.
It counts when the library computed it. The scores below also count when they are worked out by hand.
A course can [define its own](api.md#a-metric-of-your-own)."""
_METRIC_TASKS = {
    "regression": "numeric predictions",
    "classification": "predicted classes",
    None: "other things",
}


def pages() -> dict[Path, str]:
    parts = {"rubrics.md": _rubrics(), "commands.md": _commands()}
    return {FOLDER / name: "\n\n".join([NOTICE, *sections]) + "\n" for name, sections in parts.items()}


def _rubrics() -> Iterator[str]:
    yield from (RUBRICS, "## The file", *_with_parts(Header))
    yield from ("## Every check", *_with_parts(Entry), TOLERANCE, "## Check types")
    yield _table(
        ["type", "group", "passes when", "takes"],
        [[f"`{kind.name}`", kind.group, kind.summary, _kind(kind.spec)] for kind in BUILT_IN],
    )
    for kind in BUILT_IN:
        for spec in _models_in(kind.spec):
            yield f"### `{kind.name}`"
            yield from ["Takes `model` and its [settings](#models)."] if issubclass(spec, Grid) else []
            yield from _with_parts(spec, f"{kind.name}.") if _own_fields(spec) else []
    yield from ("## Models", MODELS, _keys(Grid.model_fields))
    rows = [[f"`{m.name}`", m.task, _listed(m.settings), _listed(m.measures)] for m in METHODS.values()]
    yield _table(["family", "task", "settings", "gives, besides the metrics of its task"], rows)
    yield from ("## Metrics", METRICS_TEXT)
    tasks = {task: [m.name for m in METRICS.values() if m.task == task] for task in _METRIC_TASKS}
    yield _table(["of", "metrics"], [[_METRIC_TASKS[task], _listed(names)] for task, names in tasks.items()])
    yield from ("## `course.yaml`", *_with_parts(CourseSettings))


def _with_parts(model: type[BaseModel], prefix: str = "") -> Iterator[str]:
    """Its keys, and then those of each key that has keys of its own."""
    fields = _own_fields(model)
    yield _keys(fields)
    described: set[type[BaseModel]] = {Bounds}
    for name, field in fields.items():
        for part in (part for part in _models_in(field.annotation) if part not in described):
            described.add(part)
            yield from (f"### `{prefix}{name}`", *_with_parts(part, f"{prefix}{name}."))


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for argument in get_args(annotation) for model in _models_in(argument)]


def _own_fields(model: type[BaseModel]) -> dict[str, FieldInfo]:
    inherited = Grid.model_fields if issubclass(model, Grid) else {}
    return {name: field for name, field in model.model_fields.items() if name not in inherited}


def _keys(fields: dict[str, FieldInfo]) -> str:
    rows = [
        [f"`{name}`", _kind(field.annotation), _default(field), field.description or ""]
        for name, field in fields.items()
    ]
    return _table(["key", "takes", "default", "meaning"], rows)


def _kind(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _kind(arguments[0])
    if origin is Literal:
        return _listed(str(value).lower() for value in arguments)
    if origin in (Union, types.UnionType):
        parts = [part for part in arguments if part is not type(None)]
        return ", or ".join(dict.fromkeys(_kind(part) for part in parts if part != dict[str, str]))
    if origin is tuple:
        return f"one or more: {_kind(arguments[0])}"
    if annotation is Bounds:
        return "bounds"
    return (
        _KINDS.get(annotation)
        or {list: "list", dict: "names with values"}.get(origin)
        or ("keys, below" if issubclass(annotation, BaseModel) else "date and time")
    )


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return f"`{str(field.default).lower()}`" if isinstance(field.default, str | int | float) else ""


def _commands() -> Iterator[str]:
    yield "# Commands"
    yield "The course is the working directory if that has a `rubrics/`, and else the bundled one."
    for command in (None, *COMMANDS):
        yield from _command(parser_for(command))


def _command(parser: argparse.ArgumentParser) -> Iterator[str]:
    about = (parser.description or "").rstrip(".")
    yield from (f"## `{parser.prog}`", *([f"{about[0].upper()}{about[1:]}."] if about else []))
    rows = []
    for action in parser._actions:
        if action.dest != "help" and action.help != argparse.SUPPRESS:
            value = "|".join(action.choices) if action.choices else str(action.metavar or action.dest.upper())
            value = {0: "", "*": f"[{value}...]", "+": f"{value}...", "?": f"[{value}]"}.get(
                action.nargs, value
            )
            rows.append([f"`{' '.join([*action.option_strings[-1:], value]).strip()}`", action.help or ""])
    if rows:
        yield _table(["argument", "meaning"], rows)


def _listed(names: Any) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(c.split()).replace("|", "\\|") for c in line) + " |" for line in lines
    )


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
