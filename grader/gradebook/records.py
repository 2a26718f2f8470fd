"""Dataclasses as JSON, and back."""

import hashlib
import json
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")


def dump(value: object) -> bytes:
    return json.dumps(value, default=_plain, ensure_ascii=False).encode(errors="replace")


def load(kind: type[T], data: bytes) -> T:
    return cast(T, _adapter(cast(Any, kind)).validate_json(data))


def digest(*values: object) -> str:
    return hashlib.sha256(dump(values)).hexdigest()[:32]


def _plain(value: Any) -> object:
    # A message's values may be numpy's numbers.
    return value.tolist() if hasattr(value, "tolist") else vars(value)


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
