"""Checks the claims that a model points to. The verdict is the grader's own."""

from collections.abc import Sequence

from grader.checks.case import Case
from grader.document.model import Document, Place
from grader.linking.claim import Claim
from grader.linking.claims import check_claim
from grader.linking.work_claims import work_of
from grader.second_reader.answer import Stated


def missed_claims(
    stated: Sequence[tuple[Stated, Place]], case: Case, reports: Sequence[Document]
) -> list[Claim]:
    """Check the claims that the model points to, apart from those that the grader has judged."""
    rerun = case.evidence if case.evidence.run else None
    work = work_of(case.handed_in or case.evidence, rerun, case.trouble, reports)
    judged = {claim.text for claim in case.claims if claim.verdict != "unverified"}
    claims = (check_claim(work, it.quote, it.model, it.metric, it.value, place) for it, place in stated)
    return list({(each.text, each.place): each for each in claims if each.text not in judged}.values())
