"""The JSON Schema that gives editors completion. It takes a rubric in every form that the loader does."""

import json
import re
from typing import Any

from grader.course.rubric import Entry, Header

SCHEMA_FILE = "rubric.schema.json"  # in `rubrics/`
SCHEMA_COMMENT = f"# yaml-language-server: $schema={SCHEMA_FILE}\n"

_NUMBER = {"type": "string", "pattern": r"^-?[\d.,]+([eE]-?\d+)? ?%?$"}
_YES_OR_NO = ("true", "false", "yes", "no", "on", "off")


def schema_text(entry: type[Entry]) -> str:
    header, check = (_as_typed(model.model_json_schema()) for model in (Header, entry))
    definitions = header.pop("$defs") | check.pop("$defs")
    types = sorted(entry.model_fields.keys() - Entry.model_fields.keys())
    check["oneOf"] = [{"required": [name]} for name in types]
    tolerance = check["properties"]["tolerance"]
    tolerance["anyOf"] = [{"$ref": tolerance.pop("$ref")}, {"type": "string", "pattern": "%$"}]
    include = {"type": "string", "description": "The checks of `rubrics/fragments/NAME.yaml`."}
    included = {"properties": {"include": include}, "required": ["include"], "additionalProperties": False}
    listed = {"type": "array", "minItems": 1, "items": {"anyOf": [check, {"type": "object", **included}]}}
    header["properties"]["checks"] = {"description": Header.model_fields["checks"].description, **listed}
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **header, "$defs": definitions}
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


def _as_typed(schema: Any) -> Any:
    """Pydantic describes values as they are after reading; this widens each to what may be typed."""
    if not isinstance(schema, dict):
        return schema
    schema = {key: value for key, value in schema.items() if key not in ("title", "default", "format")}
    for key in schema.keys() & {"properties", "$defs"}:
        schema[key] = {name: _as_typed(part) for name, part in schema[key].items()}
    for key in schema.keys() & {"items", "additionalProperties"}:
        schema[key] = _as_typed(schema[key])
    for key in schema.keys() & {"anyOf", "oneOf"}:
        schema["anyOf"] = [_as_typed(part) for part in schema.pop(key)]
    if other := _other_form(schema):
        about = {"description": schema.pop("description")} if "description" in schema else {}
        return {**about, "anyOf": [schema, other]}
    return schema


def _other_form(schema: dict[str, Any]) -> Any:
    if "enum" in schema:
        return _in_any_case(schema["enum"])
    match schema.get("type"):
        case "array":
            return schema.get("items")
        case "number" | "integer":
            return _NUMBER
        case "boolean":
            return _in_any_case(_YES_OR_NO[::2] if schema.get("const") else _YES_OR_NO)
        case "string":
            return {"type": "number"}
    return None


def _in_any_case(names: Any) -> dict[str, str]:
    spellings = {"_": "[ _-]+", "2": "[2²]"}
    words = "|".join(
        "".join(spellings.get(c) or (f"[{c}{c.upper()}]" if c.isalpha() else re.escape(c)) for c in str(name))
        for name in names
    )
    return {"type": "string", "pattern": f"^({words})$"}
