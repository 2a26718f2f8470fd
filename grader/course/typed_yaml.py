"""Reads YAML that a person typed, and reports each fault as `file:LINE: what is wrong, what was meant`.

Scalars stay text until a model reads them, so YAML never turns `no` into false or `010` into 8.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from grader.errors import UserError

M = TypeVar("M", bound=BaseModel)
Location = tuple[str | int, ...]
MOST_BYTES = 1_000_000
MOST_NODES = 50_000  # aliases can repeat a small file into a huge tree
MOST_DEPTH = 20


@dataclass
class TypedFile:
    path: Path
    content: Any = None
    lines: dict[Location, int] = field(default_factory=dict)

    def fault(self, location: Location, text: str) -> str:
        known: Location = ()
        for step in location:  # a model's location has steps of its own, such as a union's branch
            known = (*known, step) if (*known, step) in self.lines else known
        return self.fault_at(self.lines.get(known, 1), text)

    def fault_at(self, line: int, text: str) -> str:
        shown = self.path.relative_to(Path.cwd()) if self.path.is_relative_to(Path.cwd()) else self.path
        return f"{shown}:{line}: {text}"

    def parse(self, model: type[M], content: Any, location: Location = ()) -> M:
        try:
            return model.model_validate(content)
        except ValidationError as error:
            faults = error.errors()
            faults = [fault for fault in faults if fault["type"] == "extra_forbidden"] or faults[:1]
            lines = [self.fault((*location, *fault["loc"]), _explain(fault, model)) for fault in faults]
            raise UserError("\n".join(lines)) from None


def read_typed(path: Path) -> TypedFile:
    file = TypedFile(path)
    if path.stat().st_size > MOST_BYTES:
        raise UserError(file.fault_at(1, "the file is over 1 MB, which is too large for a rubric"))
    try:
        root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "indent with spaces, close every bracket, and put text that holds `: ` or `#` in quotes"
        raise UserError(file.fault_at(line, f"this is not valid YAML ({error.problem}); {advice}")) from None
    except (yaml.YAMLError, RecursionError):
        raise UserError(file.fault_at(1, "this is not YAML text; save the file as UTF-8")) from None
    file.content = _plain(root, (), file) if root else {}
    return file


def _plain(node: yaml.Node, location: Location, file: TypedFile) -> Any:
    line = file.lines.setdefault(location, node.start_mark.line + 1)
    if len(file.lines) > MOST_NODES or len(location) > MOST_DEPTH:
        raise UserError(file.fault_at(line, "the file is too large or too deeply nested"))
    if isinstance(node, yaml.ScalarNode):
        return None if node.tag.endswith(":null") else node.value.strip()
    if isinstance(node, yaml.SequenceNode):
        _refuse_split_decimals(node.value, file, in_list=True)
        return [_plain(item, (*location, index), file) for index, item in enumerate(node.value)]
    _refuse_split_decimals([part for pair in node.value for part in pair], file, in_list=False)
    mapping = {}
    for key, value in node.value:
        name = str(key.value)
        if name in mapping:
            raise UserError(file.fault_at(key.start_mark.line + 1, f"`{name}` is given twice; keep one"))
        file.lines[*location, name] = key.start_mark.line + 1
        mapping[name] = _plain(value, (*location, name), file)
    return mapping


def _refuse_split_decimals(nodes: list[yaml.Node], file: TypedFile, in_list: bool) -> None:
    """Inside brackets YAML cuts `0,01` in two. `[25,50,100]` is a list all the same."""
    pairs = [
        (a, b)
        for a, b in zip(nodes, nodes[1:], strict=False)
        if isinstance(a.value, str) and isinstance(b.value, str)
    ]
    touching = [(a, b) for a, b in pairs if a.end_mark.index + 1 == b.start_mark.index]
    for a, b in touching:
        text = f"{a.value},{b.value}"
        suspect = not in_list or len(touching) < len(pairs) or a.value == "0" or b.value.startswith("0")
        if suspect and re.fullmatch(r"-?\d+,\d+ ?%?", text):
            advice = f"`{text}` inside brackets reads as two values; write {text.replace(',', '.')}"
            raise UserError(file.fault_at(a.start_mark.line + 1, advice))


def suggestion(word: str, options: Iterable[str]) -> str:
    options = sorted(options)
    close = get_close_matches(word.lower(), options, n=1)
    return f"did you mean `{close[0]}`?" if close else f"choose from {', '.join(options)}"


def _explain(fault: ErrorDetails, model: type[BaseModel]) -> str:
    name = next((step for step in reversed(fault["loc"]) if isinstance(step, str)), "this")
    match fault["type"]:
        case "extra_forbidden":
            return f"unknown key `{name}`; {suggestion(name, _keys_at(model, fault['loc'][:-1]))}"
        case "missing":
            return f"`{name}` is missing; add it"
        case "literal_error":
            options = re.findall(r"'([^']+)'", fault.get("ctx", {}).get("expected", "")) or ["true"]
            return f"`{fault['input']}` is not known here; {suggestion(str(fault['input']), options)}"
        case "float_parsing" | "int_parsing" | "float_type" | "int_type":
            kind = "whole number" if fault["type"].startswith("int") else "number"
            return f"`{fault['input']}` is not a {kind}; write digits only, such as 10"
        case "model_type" | "dict_type":
            return f"`{name}` needs keys with values; {suggestion('', _keys_at(model, fault['loc']))}"
        case "value_error":
            return (
                fault["msg"]
                .removeprefix("Value error, ")
                .replace("could not convert string to float", "not a number")
            )
    return f"`{name}`: {fault['msg'].removeprefix('Input ')}"


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    for step in location:
        if step in model.model_fields:
            model = _model_in(model.model_fields[str(step)].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, getattr(annotation, "__args__", ()))), None)
