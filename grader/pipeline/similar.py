"""Which submissions of a class are alike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.course.course import Course
from grader.intake.model import Submission
from grader.pipeline.submission import Graded
from grader.similarity.fingerprint import fingerprint
from grader.similarity.model import Fingerprint, Pair
from grader.similarity.pairs import similar_pairs


def similar_work(
    graded: Sequence[Graded], submissions: Sequence[Submission], course: Course
) -> Iterator[Pair]:
    by_assignment: dict[str, dict[str, Fingerprint]] = defaultdict(dict)
    for one in graded:
        if one.fingerprint and one.result.assignment:
            by_assignment[one.result.assignment][one.result.source] = one.fingerprint
    teams = {submission.source: submission.team for submission in submissions}
    for name, fingerprints in by_assignment.items():
        given = list(course.handout(name).documents)
        yield from similar_pairs(fingerprints, fingerprint(given, (), ()) if given else None, teams=teams)
