"""The number that stands for a text in a table. The probe and the grader must agree on it."""

import math
import re
import zlib

LABEL_LENGTH = 80  # as far as a text is sent
_NUMERAL = re.compile(r"-?(\d+\.?\d*|\.\d+)")
_AMOUNT = re.compile(
    r"""(?:(?:Rp\.?|IDR|USD|[$€£])\ ?)?
    (?P<digits>-?\d[\d.,]*?)(?:,-)?
    \ ?(?:%|[A-Za-z]{2,7}|[ck]?m[23²³])?""",
    re.VERBOSE,
)
_GROUPED = re.compile(r"(-?\d{1,3}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


def amount_in(text: str) -> float | None:
    """The value of `47`, `Rp 352.000`, `213 m2` or `1,5`. None for any other text."""
    if _NUMERAL.fullmatch(text):
        return float(text)
    if not (found := _AMOUNT.fullmatch(text.strip())):
        return None
    digits = found["digits"]
    is_decimal = text.lstrip().startswith(digits) and _NUMERAL.fullmatch(digits)  # as in `1.250 kg`
    if not is_decimal and (grouped := _GROUPED.fullmatch(digits)):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    digits = digits.replace(",", ".")
    return float(digits) if _NUMERAL.fullmatch(digits) else None


def number_for(text: str) -> float:
    """Its amount, or else its checksum. An empty text is a gap."""
    text = text[:LABEL_LENGTH]
    if (amount := amount_in(text)) is not None:
        return amount
    return math.nan if text.strip() in ("", "NA") else zlib.crc32(text.strip().encode(errors="replace"))
