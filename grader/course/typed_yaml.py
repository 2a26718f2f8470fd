"""Reads YAML that a person typed, and reports each fault as `file:LINE: what is wrong, what was meant`.

Scalars stay text until a model reads them, so YAML never turns `no` into false or `010` into 8.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import pairwise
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
_MERGE = "tag:yaml.org,2002:merge"
_NO_BREAK = "there are non-breaking spaces here, as in text copied from a page; type the spaces again"
_CURLY_QUOTES = re.compile(r"[“”]([^“”]*)[“”]|[‘’]([^‘’]*)[‘’]")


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
            faults = _causes(error.errors())
            lines = [self.fault((*location, *fault["loc"]), _explain(fault, model)) for fault in faults]
            raise UserError("\n".join(dict.fromkeys(lines))) from None


def _causes(faults: list[ErrorDetails]) -> Iterator[ErrorDetails]:
    """Keep only root causes: a mistyped key is also reported as missing, and a bad list as too short."""
    mistyped = {fault["loc"][:-1] for fault in faults if fault["type"] == "extra_forbidden"}
    holders = {fault["loc"][:end] for fault in faults for end in range(len(fault["loc"]))}
    for fault in faults:
        if fault["loc"] not in holders and not (fault["type"] == "missing" and fault["loc"][:-1] in mistyped):
            yield fault


def read_typed(path: Path) -> TypedFile:
    file = TypedFile(path)
    if path.stat().st_size > MOST_BYTES:
        raise UserError(file.fault_at(1, "the file is over 1 MB, which is too large for a rubric"))
    try:
        root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise UserError(file.fault_at(*_syntax_fault(error))) from None
    except (yaml.YAMLError, RecursionError):
        raise UserError(file.fault_at(1, "this is not YAML text; save the file as UTF-8")) from None
    file.content = _plain(root, (), file) if root else {}
    return file


def _syntax_fault(error: yaml.MarkedYAMLError) -> tuple[int, str]:
    problem, context = str(error.problem), str(error.context)
    # An unclosed bracket or quote is noticed only some lines after it was opened.
    opened_earlier = any(word in context for word in ("flow", "quoted", "simple key"))
    mark = error.context_mark if opened_earlier and "\\t" not in problem else error.problem_mark
    line = mark.line + 1 if mark else 1
    if mark and "\xa0" in "".join((mark.buffer or "").splitlines()[max(line - 2, 0) : line]):
        return line, _NO_BREAK
    if "'`'" in problem:
        return line, "YAML does not allow a backtick here; remove it, or put the text in quotes"
    if "\\t" in problem:
        return line, "YAML does not allow a tab here; use spaces"
    advice = (
        "close every bracket" if "flow" in context else "line up the keys, each with a space after its colon"
    )
    return (
        line,
        f'this is not valid YAML ({problem}); {advice}, and put text that holds `: ` or `#` in "quotes"',
    )


def _plain(node: yaml.Node, location: Location, file: TypedFile) -> Any:
    line = file.lines.setdefault(location, node.start_mark.line + 1)
    if len(file.lines) > MOST_NODES or len(location) > MOST_DEPTH:
        raise UserError(file.fault_at(line, "the file is too large or too deeply nested"))
    if isinstance(node, yaml.ScalarNode):
        quoted = _CURLY_QUOTES.fullmatch(text := node.value.strip())
        return None if node.tag.endswith(":null") else (quoted[1] or quoted[2]) if quoted else text
    if isinstance(node, yaml.SequenceNode):
        _refuse_split_decimals(node.value, file, in_list=True)
        return [_plain(item, (*location, index), file) for index, item in enumerate(node.value)]
    _refuse_split_decimals([part for pair in node.value for part in pair], file, in_list=False)
    return _mapping(node, location, file)


def _mapping(node: yaml.Node, location: Location, file: TypedFile) -> dict[str, Any]:
    own: dict[str, Any] = {}
    merged: dict[str, Any] = {}
    for key, value in node.value:
        name, line = str(key.value), key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise UserError(file.fault_at(line, "a key must be a word; check the brackets"))
        if name in own:
            raise UserError(
                file.fault_at(line, f"`{name}` is given twice; keep one, or start a new item with `-`")
            )
        file.lines[*location, name] = line
        content = _plain(value, (*location, name), file)
        if key.tag != _MERGE:
            own[name] = content
            continue
        for other in content if isinstance(content, list) else [content]:
            if not isinstance(other, dict):
                raise UserError(file.fault_at(line, "`<<` takes the name of some keys, such as `*defaults`"))
            merged = other | merged
    return merged | own


def _refuse_split_decimals(nodes: list[yaml.Node], file: TypedFile, in_list: bool) -> None:
    """Inside brackets YAML cuts `0,01` in two. `[25,50,100]` is a list all the same."""
    pairs = [(a, b) for a, b in pairwise(nodes) if isinstance(a.value, str) and isinstance(b.value, str)]
    touching = [(a, b) for a, b in pairs if a.end_mark.index + 1 == b.start_mark.index]
    for a, b in touching:
        text = f"{a.value},{b.value}"
        suspect = not in_list or len(touching) < len(pairs) or a.value == "0" or b.value.startswith("0")
        if suspect and re.fullmatch(r"-?\d+,\d+ ?%?", text):
            advice = f"`{text}` inside brackets reads as two values; write {text.replace(',', '.')}"
            raise UserError(file.fault_at(a.start_mark.line + 1, advice))


def suggestion(word: str, options: Iterable[str]) -> str:
    spelled = {option.lower(): option for option in sorted(options)}
    close = get_close_matches(word.lower(), spelled, n=1)
    return f"did you mean `{spelled[close[0]]}`?" if close else f"choose from {', '.join(spelled.values())}"


def _explain(fault: ErrorDetails, model: type[BaseModel]) -> str:
    # The branches of a setting's union are steps too, which nobody typed.
    keys = [step for step in fault["loc"] if isinstance(step, str) and step not in ("values", "bounds")]
    name = keys[-1] if keys else "this"
    match fault["type"]:
        case "extra_forbidden" if ":" in name:
            return f"`{name}` needs a space after its colon"
        case "extra_forbidden" if "\xa0" in name:
            return _NO_BREAK
        case "extra_forbidden":
            name = str(fault["loc"][-1])
            return f"unknown key `{name}`; {suggestion(name, _keys_at(model, fault['loc'][:-1]))}"
        case "missing":
            return f"`{name}` is missing; add it"
        case _ if fault["input"] is None or fault["input"] == "":
            return f"`{name}` has no value; give it one, indented if on the next line, or remove it"
        case "too_short":
            return f"`{name}` is empty; give at least one"
        case "bool_parsing" | "bool_type":
            return f"`{name}` is `true` or `false`, not `{fault['input']}`"
        case "literal_error" if fault.get("ctx", {}).get("expected") == "True":
            return f"`{name}` can only be `true`; remove the check to do without it"
        case "list_type":
            return f"`{name}` is a list; start each of its items with `- `"
        case "string_pattern_mismatch":
            return f"`{fault['input']}` is not in the form that `{name}` takes; see the rubric reference"
        case "literal_error":
            options = re.findall(r"'([^']+)'", fault.get("ctx", {}).get("expected", ""))
            return f"`{fault['input']}` is not known here; {suggestion(str(fault['input']), options)}"
        case "float_parsing" | "int_parsing" | "float_type" | "int_type":
            kind = "whole number" if fault["type"].startswith("int") else "number"
            return f"`{fault['input']}` is not a {kind}; write digits only, such as 10"
        case "model_type" | "dict_type":
            advice = suggestion("", _keys_at(model, fault["loc"]))
            return f"`{name}` needs keys with values, such as `{{key: value}}`; {advice}"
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
