"""How much of a piece of work was seen. One failure hides only what depends on it."""

from grader.document.code import without_comments
from grader.document.model import Block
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
    if block := _left_out(evidence):
        return say("running.left_out", place=block.place.message())
    if evidence.record.missed(scope) or any(stop.reason == "output_limit" for stop in evidence.run.stops):
        return say("checks.not_all_seen")
    if evidence.unread and scope == "values":
        return say("checks.too_long", place=evidence.unread[0][0].place.message())
    return None


def _left_out(evidence: Evidence) -> Block | None:
    """Code that the work shows and does not run, if it is all there is, or alone names some model."""
    code = evidence.code
    for block in evidence.document.code:
        if not (block.options.run or block.options.inline):
            named = code.families_in(without_comments(block.text))
            named -= {model.family for model in evidence.models}.union(*map(code.names, code.cells))
            if named or not code.cells:
                return block
    return None
