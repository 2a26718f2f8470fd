"""Writes YAML as a person would type it, so that `grader.course.typed_yaml` reads the same back."""

from typing import Any

import yaml


class _Dumper(yaml.SafeDumper):
    """Scalars are read as text, so only a word that YAML takes for no value needs quotes."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)  # type: ignore[no-untyped-call,unused-ignore]
        special = tag.endswith((":null", ":merge"))
        return tag if special or kind is not yaml.ScalarNode else self.DEFAULT_SCALAR_TAG


def as_typed(value: Any) -> Any:
    """With every scalar as text, and a list of one as that one."""
    match value:
        case dict():
            return {key: as_typed(item) for key, item in value.items()}
        case list() | tuple():
            return as_typed(value[0]) if len(value) == 1 else [as_typed(item) for item in value]
        case bool():
            return str(value).lower()
        case float() | int():
            return f"{value:.10g}"
    return value


def yaml_text(content: dict[str, Any]) -> str:
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)


def yaml_line(key: str, value: Any) -> str:
    line = yaml.dump(
        {key: as_typed(value)}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=True,
        width=10**6,
    )  # fmt: skip
    return line.strip()[1:-1]
