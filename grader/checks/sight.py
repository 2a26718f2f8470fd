"""How much of a piece of work was seen. One failure hides only what depends on it."""

from grader.facts.trouble import Trouble
from grader.language import Message, say
from grader.linking.evidence import Evidence


def why_not_run(evidence: Evidence) -> Message:
    return say("checks.not_run" if evidence.document.code else "checks.no_code")


def why_unseen(evidence: Evidence, trouble: Trouble, scope: str) -> Message | None:
    """Why finding nothing among the `models`, `values` or `plots` proves nothing here, if it does not."""
    if evidence.run is None:
        return why_not_run(evidence)
    if place := trouble.hidden.get(scope):
        return say("checks.after_trouble", place=place.message())
    if engine := _engine_left_out(evidence):
        return say("obstacles.other_engine", name=engine)
    if evidence.record.missed(scope) or any(stop.reason == "output_limit" for stop in evidence.run.stops):
        return say("checks.not_all_seen")
    if evidence.unread and scope != "plots":
        return say("checks.too_long", place=evidence.unread[0][0].place.message())
    return None


def _engine_left_out(evidence: Evidence) -> str | None:
    """A chunk in the other of our two languages, unless it only sets up knitr."""
    left_out = (block for block in evidence.document.code if block.options.other_engine in ("r", "python"))
    return next((each.options.other_engine for each in left_out if evidence.code.names_in(each.text)), None)
