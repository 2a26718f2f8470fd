"""The claims of one piece of work, against the outputs that its student saw and what its run gave."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grader.catalog.metrics import metric_type
from grader.document.model import Document
from grader.document.screenshots import read_screenshots
from grader.facts.trouble import Trouble
from grader.language import Message, say
from grader.linking.claim import Claim
from grader.linking.claims import read_claims
from grader.linking.claims.precision import matches
from grader.linking.claims.printed import printed_values
from grader.linking.claims.question import MOST_EQUAL
from grader.linking.claims.steps import rival_steps, step_names, with_steps
from grader.linking.claims.typed import has_notebook, has_typed_tables, typed_in_code, without_tables
from grader.linking.claims.values import (
    Value,
    measured_values,
    running_totals,
    with_measured_names,
    with_measured_rows,
)
from grader.linking.claims.work import Work
from grader.linking.evidence import INLINE_APART, Evidence
from grader.reading.handout import Handout
from grader.reading.knitted import is_knitted_from
from grader.reading.mention import Mention, Number
from grader.reading.printed import read_printed
from grader.reading.vocabulary import Vocabulary


def claims_of(
    seen: Evidence, rerun: Evidence | None, trouble: Trouble, reports: Sequence[Document], handout: Handout
) -> list[Claim]:
    """A report and its R Markdown source have the same prose. It is read from the source if that ran."""
    work, documents = work_of(seen, rerun, trouble, reports), [seen.document, *reports]
    source = rerun.document if rerun else seen.document
    if rerun and "values" not in trouble.hidden and is_knitted_from(seen.document, source):
        documents[0] = source
    own = [each for each in documents if each is documents[0] or not is_knitted_from(each, source)]
    return claims_in(own, work, handout)


def claims_in(reports: Sequence[Document], work: Work, handout: Handout | None = None) -> list[Claim]:
    """Screenshots are slow to read, so they are read only for a score that no text bears on."""
    claims = [claim for report in reports for claim in read_claims(report, work, handout)]
    if not any(map(wants_screenshots, claims)):
        return claims
    pictures = [read_screenshots(document) for document in work.documents]
    values = [
        value
        for each in pictures
        for value in printed_values(each, read_printed(each, work.vocabulary), work.vocabulary)
    ]
    if not values:
        return claims
    work = replace(work, values=[*work.values, *values, *running_totals(values)], has_screenshots=True)
    return [claim for report in reports for claim in read_claims(report, work, handout)]


def wants_screenshots(claim: Claim) -> bool:
    return claim.kind == "number" and bool(claim.subject.metric) and claim.evidence is None


def work_of(
    seen: Evidence,
    rerun: Evidence | None = None,
    trouble: Trouble | None = None,
    reports: Sequence[Document] = (),
) -> Work:
    """`seen` holds the outputs that were handed in, or is `rerun` itself where there were none."""
    vocabulary, documents = seen.vocabulary, [seen.document, *reports]
    values, settings, typed = _on_the_page(seen, reports, is_rerun=seen is rerun)
    if rerun is None:
        values += running_totals(values[:])
        return Work(documents, vocabulary, values, settings, typed, has_notebook(documents))
    steps = rival_steps(rerun.models)
    places = {block.place.cell: block.place for block in rerun.document.code}
    measured = list(measured_values(rerun.measurements, steps, places, vocabulary))
    values = with_measured_rows(with_measured_names(values, measured), measured)
    if steps and rerun.repeats_exactly:
        values = with_steps(values, measured)
    values += _of_the_run(seen, rerun, measured, values)
    values += running_totals(values[:])
    is_whole = "values" not in (trouble or Trouble()).hidden and rerun.document.is_source
    return Work(
        documents if seen.document.name == rerun.document.name else [*documents, rerun.document],
        vocabulary, values, settings, typed,
        shows_everything=has_notebook(documents) or (is_whole and rerun.repeats_exactly),
        models=rerun.models,
        steps=step_names(set(steps.values())),
        inline={mention.number.text for mention in rerun.mentions if mention.output <= -INLINE_APART},
        doubt=_doubt(rerun, is_whole) if seen is rerun else None,
    )  # fmt: skip


def _on_the_page(
    seen: Evidence, reports: Sequence[Document], is_rerun: bool
) -> tuple[list[Value], list[Mention], list[Mention]]:
    """The values that outputs show, the settings among them, and the scores that were typed into code."""
    vocabulary, documents = seen.vocabulary, [seen.document, *reports]
    values: list[Value] = []
    shown: list[Mention] = []
    typed: list[Mention] = []
    for evidence in (seen, *(Evidence(report, vocabulary) for report in reports)):
        mentions = _outputs_of(evidence, documents)
        typed += typed_in_code(evidence.document, mentions)
        is_typed = set(map(id, typed))
        shown += (results := [mention for mention in mentions if id(mention) not in is_typed])
        found = printed_values(evidence.document, results, vocabulary)
        if evidence is seen:
            values += _marked(found, seen, is_seen=True) if is_rerun else found
        else:
            values += _beside_a_notebook(found, values) if seen.document.format == "notebook" else found
    return values, [each for each in shown if each.subject.settings and _is_of_a_model(each)], typed


def _is_of_a_model(mention: Mention) -> bool:
    """Unlike a column of the data that happens to be named `K` or `B`."""
    subject = mention.subject
    return bool(subject.metric or subject.family or (mention.is_setting and len(mention.label) > 2))


def _outputs_of(evidence: Evidence, documents: Sequence[Document]) -> list[Mention]:
    document = evidence.document
    if has_typed_tables(document, documents) and any(block.kind == "table" for block in document.blocks):
        return read_printed(without_tables(document), evidence.vocabulary)
    return evidence.read


def _beside_a_notebook(pasted: list[Value], saved: list[Value]) -> list[Value]:
    """A report's own outputs count only for the metrics that its notebook does not show."""
    metrics = {value.metric for value in saved} - {None}
    return [value for value in pasted if value.metric not in metrics]


def _of_the_run(
    seen: Evidence, rerun: Evidence, measured: Sequence[Value], saved: Sequence[Value]
) -> list[Value]:
    """What it measured, wrote on its plots, and printed anew or in hidden chunks."""
    vocabulary, unseen = rerun.vocabulary, list(measured)
    again = [] if seen is rerun else _apart("rerun", rerun.document, rerun.printed, vocabulary)
    hidden = _hidden_chunks(rerun)
    shown = _apart("hidden", hidden, read_printed(hidden, vocabulary), vocabulary)
    shown += _apart("plots", *rerun.drawn, vocabulary)
    (unseen if seen.document.is_source else shown).extend(again)
    unseen = _marked(unseen, rerun, is_seen=False)
    if seen.document.is_source and _gives_other_scores(again, saved):
        unseen = [replace(value, is_theirs=False) for value in unseen]
    return [*unseen, *_marked(shown, rerun, is_seen=True)]


def _gives_other_scores(again: Sequence[Value], saved: Sequence[Value]) -> bool:
    """Some cell prints none of the scores that were saved with it, so the student saw another run."""
    scores: dict[object, tuple[list[Number], list[Number]]] = defaultdict(lambda: ([], []))
    for side, values in enumerate((again, saved)):
        for value in values:
            if value.metric and metric_type(value.metric).better:
                scores[value.place.cell, value.metric][side].append(value.number)
    return any(
        new
        and old
        and not any(matches(each, other) for each in new[-MOST_EQUAL:] for other in old[-MOST_EQUAL:])
        for new, old in scores.values()
    )


def _apart(name: str, document: Document, mentions: Sequence[Mention], vocabulary: Vocabulary) -> list[Value]:
    """Under another name, so that their outputs are not taken for those that were handed in."""
    return printed_values(replace(document, name=name), mentions, vocabulary)


def _hidden_chunks(rerun: Evidence) -> Document:
    """The student saw their outputs while writing, though the report leaves them out."""
    cells = rerun.run.cells if rerun.run else {}
    hidden = (b for b in rerun.document.code if not b.options.show_text and b.place.cell in cells)
    blocks = tuple(replace(block, outputs=cells[block.place.cell or 0].outputs) for block in hidden)
    return replace(rerun.document, blocks=blocks)


def _marked(values: Iterable[Value], rerun: Evidence, *, is_seen: bool) -> list[Value]:
    """Up to its first unseeded draw, a re-run gives what the student got."""
    marked, first = [], rerun.first_by_chance
    for value in values:
        is_theirs = first is None or (value.place.cell or first) < first
        is_as_it_is = (value.is_seen, value.is_theirs) == (is_seen, is_theirs)
        marked.append(value if is_as_it_is else replace(value, is_seen=is_seen, is_theirs=is_theirs))
    return marked


def _doubt(rerun: Evidence, is_whole: bool) -> Message | None:
    if not rerun.repeats_exactly:
        return say("claims.unseeded")
    return None if is_whole else say("claims.cut_short")
