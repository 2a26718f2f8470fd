"""Which coefficients to ask for: those of the columns that the handout names for a model."""

from collections.abc import Iterator, Sequence
from typing import Any

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.required import Required
from grader.authoring.request import Request, columns_in
from grader.authoring.steps import Force, Term
from grader.authoring.survey import Survey
from grader.facts.lineage.features import columns_read, response_name
from grader.facts.statistics.variables import key

WEIGHT = 10
_VALUES = {"slope": "coefficient"} | {
    name: name for name in ("odds_ratio", "interval", "p_value", "standard_error")
}


def asked(request: Request, required: Sequence[Required], found: Survey) -> Iterator[Proposal]:
    named = (term for term in request.terms if term.name("metric") in ("slope", "odds_ratio"))
    asking = [term for term in named if term.force and not term.is_judged]
    asking.sort(key=lambda term: (term.step.verb != "show", -term.force))
    with_terms = [r for r in required if r.models and r.models[0].family in ("linear", "logistic", "other")]
    proposals = filter(None, (_coefficients(term, each, found) for each in with_terms for term in asking[:1]))
    yield from {repr(each.specs): each for each in proposals}.values()


def _coefficients(term: Term, required: Required, found: Survey) -> Proposal | None:
    scopes = [term.step.sentence, term.step.item, (required.terms or [term])[0].step.item]
    model = max(required.models, key=lambda m: len({*map(key, columns_read(m))} & columns_in(scopes[-1])))
    named = ([name for name in columns_read(model) if key(name) in columns_in(scope)] for scope in scopes)
    columns = next(filter(None, named), None)
    if not (columns and any(each.metric in ("coefficient", "odds_ratio") for each in found.shown([model]))):
        return None
    terms = [term, *(t for t in term.step.terms if t.force == Force.ASKED and t.name("metric") in _VALUES)]
    values = list(dict.fromkeys(_VALUES[str(each.name("metric"))] for each in terms))
    plain: dict[str, Any] = {"of": columns} | ({"response": name} if (name := response_name(model)) else {})
    return Proposal(
        "coefficients", "coefficient", [plain | {"show": values}, plain], WEIGHT, "", terms,
        confirm=term.step.verb not in ("show", None), topics=["slope", "intercept", *values],
    )  # fmt: skip
