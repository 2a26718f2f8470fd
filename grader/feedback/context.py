"""What grading learnt about the class as a whole, kept so that `index.html` can be rewritten later."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.checks.model import Result
from grader.gradebook.identity import Key, key_of
from grader.intake.model import Student
from grader.language import Message
from grader.similarity.model import Pair


@dataclass(frozen=True)
class KeptPair:
    pair: Pair
    keys: tuple[Key, Key]
    hashes: tuple[str, str]  # of the work that was compared


@dataclass(frozen=True)
class ClassContext:
    missing: dict[str, tuple[Student, ...]] = field(default_factory=dict)  # by assignment
    notes: tuple[Message, ...] = ()
    pairs: tuple[KeptPair, ...] = ()

    def after(
        self,
        graded: Sequence[Result],
        missing: Sequence[Student],
        notes: Sequence[Message],
        pairs: Sequence[Pair],
    ) -> "ClassContext":
        """The context after a grading. What is known of other students and assignments is kept."""
        by_source = {result.source: result for result in graded}
        keys = {key_of(result) for result in graded}
        kept = [old for old in self.pairs if not keys.issuperset(old.keys)]
        for pair in pairs:
            if (first := by_source.get(pair.first)) and (second := by_source.get(pair.second)):
                hashes = first.content_hash, second.content_hash
                kept.append(KeptPair(pair, (key_of(first), key_of(second)), hashes))
        absent = {assignment: tuple(missing) for assignment, _ in keys if assignment and missing}
        return ClassContext(self.missing | absent, tuple(notes), tuple(kept))
