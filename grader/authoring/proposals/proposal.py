"""A check that may go into the draft."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from grader.authoring.steps import Force, Term
from grader.language import Message

TOKEN = 0  # the weight of a check that the lab gives nothing to find. It gets one point


@dataclass(eq=False)
class Proposal:
    id: str
    type: str
    specs: list[Any]  # the strictest first; the first that the solution passes is drafted
    weight: float
    comment: str = ""
    terms: Sequence[Term] = ()  # the handout's words that ask for it, the main one first
    title: Message | None = None
    confirm: bool = False  # it is not sure that this was asked
    always: bool = False  # kept even if the solution does not pass it
    topics: Sequence[str] = ()  # the models, metrics, tests or figures that it is about
    also: Sequence[Term] = ()  # other words of the handout that it covers
    rounding: float = 0  # of a `value` check: how far the true value may be from the one that was printed
    is_one_of_several: bool = False  # of a `data` check: the solution fits models to other data too
    loosened: str = ""  # why a stricter form was given up
    left_out: str = ""  # why it is only a comment

    def __post_init__(self) -> None:
        self.confirm = self.confirm or (bool(self.terms) and self.terms[0].force < Force.ASKED)
        self.id = self.id.lower().replace("_", "-")

    def give_way_to(self, other: "Proposal") -> None:
        """One piece of work is paid once. Where one step asks for both, the other covers its words."""
        self.left_out = f"the work that meets `{other.id}` would meet it too"
        steps = {term.step for term in other.terms}
        other.also = [*other.also, *(term for term in self.terms if term.step in steps)]
