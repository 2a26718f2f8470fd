"""How much of a piece of work was seen."""

from grader.facts.trouble import Trouble
from grader.language import Message, say
from grader.linking.evidence import Evidence


def why_not_run(evidence: Evidence) -> Message:
    return say("checks.not_run" if evidence.document.code else "checks.no_code")


def why_unseen(evidence: Evidence, trouble: Trouble, missed: str) -> Message | None:
    """Why the absence of something proves nothing here, if it does not."""
    if evidence.run is None:
        return why_not_run(evidence)
    if cell := trouble.first_cell:
        return say("checks.after_trouble", place=evidence.code.place(cell).message())
    if trouble.stops or evidence.record.missed(missed):
        return say("checks.not_all_seen")
    if evidence.unread and missed != "plots":
        return say("checks.too_long", place=evidence.unread[0][0].place.message())
    return None
