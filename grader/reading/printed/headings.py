"""A heading as the label of the outputs below it, where they have none of their own."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from grader.document.code import without_text
from grader.document.model import Block
from grader.reading.mention import Subject
from grader.reading.printed.table import Entry
from grader.reading.vocabulary import Vocabulary
from grader.reading.vocabulary.label import Reading, merged

LONGEST_HEADING = 120

_NUMBERING = re.compile(r"^\W*(?:\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+|\d) ")  # but not the 25 of `25 replicates`
_LOOPS = re.compile(r"\b(?:for|while)\b|apply\(|\bmap\w*\(|Search|\btrain\(")


def under_heading(
    section: Sequence[Block], outputs: list[list[Entry]], vocabulary: Vocabulary
) -> list[list[Entry]]:
    """`section` runs from one heading to the next, and `outputs` holds the numbers of each of its outputs."""
    heading = section[0]
    if heading.kind != "heading" or len(heading.text) > LONGEST_HEADING or not any(outputs):
        return outputs
    reading = vocabulary.read(_NUMBERING.sub("", heading.text))
    results = [entry for output in outputs for entry in output if not entry.is_setting]
    said = _measure(reading, results) if sum(map(bool, outputs)) == 1 else Subject()
    model = _model(reading)
    if model != Subject() and _is_of_one_model(results, model):
        code = "\n".join(without_text(block.text) for block in section if block.kind == "code")
        said = merged(said, model) if _fits_only(code, model, vocabulary) else said
    if said == Subject():
        return outputs
    return [[_labelled(entry, said, heading.text) for entry in output] for output in outputs]


def _measure(heading: Reading, results: list[Entry]) -> Subject:
    """The metric of a heading that says little else, over bare values or one value for each variable."""
    metric = heading.subject.metric
    is_plain = {word.name("metric") for word in heading.words} <= {None, metric}
    if metric == "importance":
        is_bare = not any(entry.subject.metric for entry in results)
    else:
        is_bare = not any(entry.label or entry.context for entry in results)
        is_plain = is_plain and not heading.unknown and not heading.cues("best", "least", "most")
    return Subject(metric, heading.subject.rows) if metric and is_plain and is_bare else Subject()


def _model(heading: Reading) -> Subject:
    """Not that of `Comparison with a single tree`, nor a method that has no scores of its own."""
    lead = takewhile(lambda word: not word.meaning.keys() & {"family", "setting"}, heading.words)
    is_aside = len(heading.unknown) > 1 or any(word.cues("criterion") for word in lead)
    if is_aside or heading.subject.family in ("pca", "rules"):
        return Subject()
    return replace(heading.subject, metric=None, rows=None)


def _is_of_one_model(results: list[Entry], model: Subject) -> bool:
    """None of them names another model, and no score comes twice."""
    subjects = [entry.subject for entry in results]
    scores = [
        (entry.subject.metric, entry.subject.rows, entry.row) for entry in results if entry.subject.metric
    ]
    is_other = any(_differs(subject, model) for subject in subjects)
    return not is_other and len(scores) == len(set(scores))


def _fits_only(code: str, model: Subject, vocabulary: Vocabulary) -> bool:
    if model.family and vocabulary.families(code) - {model.family}:
        return False
    given = vocabulary.read(code).assignments if model.settings else ()
    is_other = any(model.settings.get(each.setting, each.value) != each.value for each in given)
    return not is_other and not (model.settings and _LOOPS.search(code))


def _differs(subject: Subject, model: Subject) -> bool:
    is_other_family = subject.family is not None and subject.family != model.family
    return is_other_family or any(
        subject.settings.get(name, value) != value for name, value in model.settings.items()
    )


def _labelled(entry: Entry, said: Subject, heading: str) -> Entry:
    if entry.is_setting:
        return entry
    if entry.number.step >= 1 and not entry.number.percent:  # it may be a key or an index
        said = replace(said, metric=None, rows=None)
    return replace(entry, subject=merged(entry.subject, said), context=entry.context or heading)
