"""The `manual` check, which is a question to a person."""

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import unsure
from grader.course.spec import Wording
from grader.language import say


def _ask(spec: Wording, case: Case) -> Outcome:
    return unsure(say("checks.title_manual"), say("checks.manual"))


MANUAL = CheckType("manual", Wording, "report", _ask, "A person decides. The text says what to look for.")
