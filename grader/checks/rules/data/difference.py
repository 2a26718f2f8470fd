"""What the parts of the `data` check find."""

from dataclasses import dataclass

from grader.facts.lineage.sites import Site
from grader.language import Message


@dataclass(frozen=True)
class Difference:
    """From what the rubric asks. One that is not proved has the answer that is `likely`."""

    why: Message
    site: Site | None = None
    likely: bool | None = None
    cause: str = ""
    kind: str = "wrong_data"
