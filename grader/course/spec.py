"""What every part of a rubric is built from: strict models, and values as people type them."""

import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter

from grader.language import LANGUAGES

T = TypeVar("T")


class Spec(BaseModel):
    """An unknown key is an error. A field's docstring is its entry in the rubric reference."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False, defer_build=True
    )


def read_amount(value: Any) -> Any:
    """Take a decimal comma, and refuse a number whose mark could also separate thousands."""
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d00|[1-9]\d{0,2},\d{3}", value):
        decimal = float(value.replace(",", "."))
        raise ValueError(f"`{value}` can be read in two ways; write {decimal * 1000:.0f} or {decimal:g}")
    return value.replace(",", ".")


def read_share(value: Any) -> Any:
    if isinstance(value, str) and value.endswith("%"):
        share = float(value[:-1].replace(",", ".")) / 100
        if not 0 <= share <= 1:
            raise ValueError(f"`{value}` is not between 0% and 100%")
        return share
    value = read_amount(value)
    if isinstance(value, str) and float(value) >= 1:
        raise ValueError(f"`{value}` is not a share below 1; for a percentage write {value}%")
    return value


def read_name(value: Any) -> Any:
    """Normalise a typed name: `Naive Bayes` and `naive-bayes` are `naive_bayes`."""
    return re.sub(r"[ -]+", "_", value.strip().lower()).replace("²", "2") if isinstance(value, str) else value


def _read_wording(value: Any) -> Any:
    if isinstance(value, dict):
        for language, text in value.items():
            if text is None and language not in LANGUAGES:
                raise ValueError(f'a comma cuts the text before `{language}`; put the text in "quotes"')
            if text is None:
                raise ValueError(f"`{language}` has no text; give it one, or remove it")
            if language not in LANGUAGES or not isinstance(text, str):
                languages = " or ".join(LANGUAGES)
                raise ValueError(
                    f'`{language}` is not {languages} with a text; put a text with `: ` in "quotes"'
                )
    if not value or not isinstance(value, str | dict):
        raise ValueError('this is not a text; put it in "quotes"')
    return value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Amount = Annotated[float, BeforeValidator(read_amount)]
Count = Annotated[int, BeforeValidator(read_amount)]
Share = Annotated[float, BeforeValidator(read_share)]  # `0.05`, `0,05` or `5%`
Named = Annotated[T, BeforeValidator(read_name)]
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_as_list)]
AtLeastOne = Annotated[OneOrMore[T], Field(min_length=1)]
Yes = Annotated[Literal[True], BeforeValidator(TypeAdapter(bool).validate_python)]
Wording = Annotated[str | dict[str, str], BeforeValidator(_read_wording)]  # one text, or one a language
