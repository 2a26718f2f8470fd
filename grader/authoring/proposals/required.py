"""A model that students must fit, which the other proposals refer to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.authoring.steps import Force, Term
from grader.facts.models import Model


@dataclass(eq=False)
class Required:
    """A model that students must fit, or `count` of several."""

    kinds: tuple[str, ...]
    models: list[Model]  # the solution's
    terms: list[Term] = field(default_factory=list)
    count: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    is_partial: bool = False  # the handout names more than the solution fits
    is_guessed: bool = False  # a setting is pinned by its value alone
    is_unknown: bool = False  # it is counted from instructions whose methods the vocabulary lacks

    @property
    def is_sure(self) -> bool:
        return bool(self.terms) and self.terms[0].force == Force.ASKED and not self.is_unknown

    @property
    def is_tested(self) -> bool:
        return any(model.on("test") for model in self.models)

    @property
    def is_several(self) -> bool:
        """It stands for more than one model, as `k = 3, 5 and 7` and `any two of these` do."""
        values = [*self.settings.values(), *self.settings.get("parameters", {}).values()]
        return (self.count or 1) > 1 or any(isinstance(each, list) and each[1:] for each in values)

    @property
    def spec(self) -> dict[str, Any]:
        return {"model": list(self.kinds)} | ({"at_least": self.count} if self.count else {})


def models_of(required: Sequence[Required]) -> list[Model]:
    return list(dict.fromkeys(model for each in required for model in each.models))


def which_models(
    meant: Sequence[Required], every: Sequence[Required], terms: Iterable[Term]
) -> dict[str, Any]:
    """The keys of a `show` check. Of `different models`, a student may report only the one that they keep."""
    kinds = [kind for each in meant for kind in each.kinds]
    is_of_each = any(term.step.cues("every", "compare") for term in terms)
    if len(meant) == 1 and any(term.cues("several") for term in meant[0].terms) and not is_of_each:
        return {"model": kinds, "at_least": 1}
    return {} if len(meant) == len(every) else {"model": kinds}
