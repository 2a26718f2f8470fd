"""The claims of one piece of work, against the outputs that its student saw."""

from collections.abc import Sequence
from functools import partial

from grader.document.model import Document
from grader.facts.trouble import Trouble
from grader.linking.claim import Claim
from grader.linking.claims import read_claims
from grader.linking.claims.vouching import vouched
from grader.linking.evidence import Evidence
from grader.reading.handout import Handout
from grader.reading.mention import Mention


def claims_of(
    seen: Evidence, rerun: Evidence | None, trouble: Trouble, reports: Sequence[Document], handout: Handout
) -> list[Claim]:
    claims = _claims(seen, rerun, trouble, reports)
    return vouched(claims, rerun) if rerun else claims


def _claims(
    seen: Evidence, rerun: Evidence | None, trouble: Trouble, reports: Sequence[Document]
) -> list[Claim]:
    """The prose against the outputs that the student saw.

    A re-run stands in for those where none were saved, and for the numbers inside plots. It can contradict
    the prose only where it ran to its end and must equal the student's own run.
    """
    documents = [seen, *(Evidence(report, seen.vocabulary) for report in reports)]
    sources = [(each.document, each.read) for each in documents]

    def read(sources: list[tuple[Document, list[Mention]]], may_contradict: bool) -> list[Claim]:
        check = partial(
            read_claims, sources=sources, vocabulary=seen.vocabulary, may_contradict=may_contradict
        )
        return [claim for each in documents for claim in check(each.document)]

    printed = {(shown.subject.metric, shown.subject.family) for shown in seen.read if shown.subject.metric}
    # A legend only repeats a printed score, with fewer digits.
    new = [s for s in rerun.drawn[1] if (s.subject.metric, s.subject.family) not in printed] if rerun else []
    drawn = [(rerun.drawn[0], new)] if rerun and new else []
    is_their_run = rerun is not None and trouble == Trouble() and rerun.repeats_exactly
    if rerun is None or (seen is not rerun and not (drawn and is_their_run)):
        return read(sources, True)
    claims = read(sources + drawn, is_their_run)
    # A seeded network can still differ between machines; then most of its quoted results are off, not one.
    verdicts = [claim.verdict for claim in claims if claim.kind == "number" and claim.subject.metric]
    is_chaotic = any(model.family == "network" for model in rerun.models)
    if is_chaotic and verdicts.count("contradicted") > verdicts.count("supported"):
        return read(sources, seen is not rerun)
    return claims
