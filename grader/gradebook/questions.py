"""Checks that fell short in the same way for several students, so that a person decides them once."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.checks.model import CheckResult, Result
from grader.gradebook.records import digest

ALARMING_SHARE = 1 / 3
FEWEST_FOR_AN_ALARM = 3


@dataclass(frozen=True)
class Question:
    assignment: str
    check: CheckResult  # as the first of these students has it
    results: list[Result]
    class_size: int

    @property
    def name(self) -> str:
        return name_of(self.check)

    @property
    def is_alarm(self) -> bool:
        """So many fell short that the rubric, the handout or the machine is the likelier cause."""
        return is_alarming(len(self.results), self.class_size)


def is_alarming(count: int, class_size: int) -> bool:
    return count >= max(FEWEST_FOR_AN_ALARM, ALARMING_SHARE * class_size)


def name_of(check: CheckResult) -> str:
    """A short code for the way in which it fell short."""
    return digest(way_of(check))[:6]


def way_of(check: CheckResult) -> str:
    """Equal for checks that fell short in the same way, wherever in the work and with whatever values."""
    about = [str(check.message.values.get(name, "")) for name in ("name", "model", "cause")]
    return "|".join([check.id, check.status, check.message.key, *about])


def questions(results: Sequence[Result]) -> list[Question]:
    """The automatic checks that did not pass and that nobody has marked, the most widely shared first."""
    sizes = Counter(result.assignment for result in results)
    alike: dict[tuple[str, str], list[tuple[CheckResult, Result]]] = defaultdict(list)
    for result in results:
        for check in result.checks:
            if result.assignment and not (check.manual or check.mark or check.status == "passed"):
                alike[result.assignment, way_of(check)].append((check, result))
    found = [
        Question(assignment, group[0][0], [result for _, result in group], sizes[assignment])
        for (assignment, _), group in alike.items()
    ]
    return sorted(found, key=lambda question: -len(question.results))
