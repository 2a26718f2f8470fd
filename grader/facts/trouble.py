"""What went wrong in a run, whose fault it was, and what it hid. `grader.linking.blame` works it out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from grader.document.model import Place
from grader.language import Message

# own        it would have happened on the student's machine too
# suspected  it probably would, but another version of a library may be the cause
# doubtful   it is probably this machine's, but nothing shows that the code works elsewhere
# excused    it is this machine's, and the code either worked for the student or only displays
Blame = Literal["own", "suspected", "doubtful", "excused"]


@dataclass(frozen=True)
class Failure:
    """An error, or a limit that was reached. One that only follows from another is not listed."""

    blame: Blame
    why: Message
    place: Place = field(default_factory=Place)
    quote: str = ""
    kind: str = "cell_error"  # of the finding, if it gives one

    @property
    def is_obstacle(self) -> bool:
        return self.blame in ("doubtful", "excused")


@dataclass(frozen=True)
class Trouble:
    failures: tuple[Failure, ...] = ()
    # For `models`, `values` and `plots`: where the first statement stands that was lost and may hold one.
    hidden: Mapping[str, Place] = field(default_factory=dict)
    incomplete: frozenset[int] = frozenset()  # cells in which more than an import did not run
    spoiled: frozenset[int] = frozenset()  # cells that ran, but on what a failed statement had left undone
    guessed: frozenset[int] = frozenset()  # cells that ran on an import of ours, which may be the wrong one

    @property
    def obstacles(self) -> list[Failure]:
        return [failure for failure in self.failures if failure.is_obstacle]

    @property
    def hides_models(self) -> bool:
        return "models" in self.hidden

    @property
    def matters(self) -> bool:
        """Something was hidden, or the `runs` check cannot pass."""
        return bool(self.hidden) or any(failure.blame != "excused" for failure in self.failures)
