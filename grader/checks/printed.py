"""Remarks on method that printed code and outputs are enough for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.catalog.metrics import METRICS
from grader.checks.model import Finding
from grader.document.model import Document
from grader.document.words import pattern, words
from grader.language import say
from grader.reading.mention import Mention
from grader.reading.printed_code import first_unseeded_draw, greatest_rounds
from grader.reading.vocabulary import Vocabulary, load_vocabulary

_FEWEST_PREDICTIONS = 6
_NEAR_LIMIT = 0.99
_ROUNDS_TO_WHOLE = re.compile(r"\bdigits *= *0\b|\.round\(0?\)|\bround\([\w.$]+(?:, *0)?\)")


def printed_remarks(
    document: Document, shown: Sequence[Mention], vocabulary: Vocabulary | None = None
) -> list[Finding]:
    """Remarks that rest only on labels and on the text of the code; at most one of each kind."""
    vocabulary = vocabulary or load_vocabulary()
    columns: dict[tuple[int, str], list[Mention]] = defaultdict(list)
    for each in shown:
        columns[each.output, each.label].append(each)
    remarks = (
        _unseeded(document),
        _constant_predictions(list(columns.values())) or _no_better_than_mean(shown),
        _optimum_at_limit(document, shown, vocabulary),
        _rounded_away(document, list(columns.values()), vocabulary),
    )
    return [replace(remark, certain=False) for remark in remarks if remark]


def _remark(kind: str, key: str, at: Mention, **values: object) -> Finding:
    return Finding(kind, say(f"layout.{key}", value=at.number.text, **values), at.place, at.quote)


def _label_words(label: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold())


def _unseeded(document: Document) -> Finding | None:
    draw = first_unseeded_draw(document)
    if draw is None:
        return None
    return Finding("not_reproducible", say("layout.unseeded", function=draw.function), draw.place, draw.line)


def _constant_predictions(columns: list[list[Mention]]) -> Finding | None:
    """Find a column of equal predictions. Labels and sure probabilities may rightly repeat."""
    for column in columns:
        first = column[0]
        if (
            len({each.line for each in column}) >= _FEWEST_PREDICTIONS
            and first.subject.metric is None
            and first.number.digits >= 3
            and not first.number.value.is_integer()
            and all(each.number.value == first.number.value for each in column)
            and words("prediction").intersection(_label_words(first.label))
        ):
            return _remark("degenerate_model", "constant_model", first)
    return None


def _no_better_than_mean(shown: Sequence[Mention]) -> Finding | None:
    for each in shown:
        number = each.number
        is_nothing = number.value < 0 or (number.value == 0 and number.step <= 0.001)
        if each.subject.metric == "r2" and not each.is_setting and is_nothing:
            return _remark("degenerate_model", "no_better_than_mean", each)
    return None


def _optimum_at_limit(document: Document, shown: Sequence[Mention], vocabulary: Vocabulary) -> Finding | None:
    optimal, rounds = pattern("optimal"), pattern("rounds")
    chosen = re.compile(rf"\b(?:{optimal} (?:n |number of )?{rounds}|{rounds} {optimal}|best n)\b")
    limit = greatest_rounds(document, vocabulary)
    for each in shown:
        if limit and _NEAR_LIMIT * limit <= each.number.value <= limit:
            is_result = each.subject.metric == "trees" and "rate" in each.subject.settings
            if chosen.search(" ".join(_label_words(each.label))) or (is_result and _varies(each, shown)):
                return _remark("optimum_at_search_limit", "optimum_at_limit", each, limit=limit)
    return None


def _varies(count: Mention, shown: Sequence[Mention]) -> bool:
    """Whether the number of trees differs between rows. If not, it was set and not chosen."""
    return any(each.subject.metric == "trees" and each.number.value != count.number.value for each in shown)


def _rounded_away(document: Document, columns: list[list[Mention]], vocabulary: Vocabulary) -> Finding | None:
    for column in columns:
        first, values = column[0], {each.number.value for each in column}
        if len({each.line for each in column}) < 2 or not first.label:
            continue
        if 0 in values and vocabulary.setting_named(first.label) in ("rate", "radius"):  # neither can be 0
            zero = next(each for each in column if each.number.value == 0)
            return _remark("rounding_hides_values", "rounded_to_zero", zero, column=first.label)
        metric = METRICS.get(first.subject.metric or "")
        is_flat = metric and (
            len(values) == 1 if metric.better == "lower" else metric.is_share and values <= {0, 1}
        )
        if is_flat and first.number.step >= 1 and _rounds_to_whole(document, first):
            return _remark("rounding_hides_values", "rounded_alike", first, column=first.label)
    return None


def _rounds_to_whole(document: Document, value: Mention) -> bool:
    """Whether the code that printed `value` rounds to whole numbers."""
    if value.place.cell is not None:
        above = [block for block in document.code if block.place.cell == value.place.cell]
    else:
        above = [block for block in document.code if (block.place.line or 0) <= (value.place.line or 0)]
    return bool(above and _ROUNDS_TO_WHOLE.search(above[-1].text))
