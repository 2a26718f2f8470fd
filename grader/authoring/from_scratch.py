"""Finds the methods that a solution writes from scratch.

Grading recognises those only where a rubric asks for them, so each likely request is tried in turn.
"""

import re
from collections.abc import Iterator
from typing import Any

from grader.authoring.workshop import Workshop
from grader.authoring.yaml_text import yaml_line
from grader.checks.case import Case
from grader.course.specs import Wanted
from grader.facts.lineage.tracing import trace
from grader.facts.models import Model
from grader.terms import Family

# The setting without which a family cannot be replayed, with its usual range.
_TRIED: dict[Family, tuple[str, int, int] | None] = {
    "linear": None, "pca": None, "knn": ("k", 1, 25), "kmeans": ("k", 2, 10), "hierarchical": ("k", 2, 10),
    "bagging": ("trees", 10, 500),
}  # fmt: skip
MOST_RESPONSES = 4


def with_scratch_models(workshop: Workshop) -> tuple[Case, list[Model]]:
    """The view of the solution in which most are found, and those models."""
    evidence = workshop.case.evidence
    fitted = {model.family for model in evidence.models}
    families = [family for family in _TRIED if family not in fitted and evidence.names_family(family)]
    families = families or ([] if fitted else ["linear"])  # a line is often fitted without naming the method
    asked = [wanted for family in families for wanted in _requests(family, workshop.literals)]
    best: tuple[Case, list[Model]] = workshop.case, []
    for data in _likely_data(workshop) if asked else ():
        checks = [{"fit": {"model": wanted.family, **wanted.settings}} for wanted in asked] + [{"data": data}]
        listed = [{"id": str(number), "points": 1, **check} for number, check in enumerate(checks)]
        case = workshop.case_under(yaml_line("checks", listed))
        found = [model for wanted in asked for model in case.candidates(wanted)]
        if len(found := [m for m in found if m.known_by == "hand" and case.is_reported(m)]) > len(best[1]):
            best = case, found
    return best


def _requests(family: Family, literals: set[float]) -> list[Wanted]:
    if (tried := _TRIED[family]) is None:
        return [Wanted(family)]
    name, least, most = tried
    values = sorted(value for value in literals if value.is_integer() and least <= value <= most)
    return [Wanted(family, ((name, value),)) for value in values]


def _likely_data(workshop: Workshop) -> Iterator[dict[str, Any]]:
    """That of the libraries' models; else each loaded table, with each column that the code names."""
    evidence = workshop.case.evidence
    if evidence.models:
        yield {"set": "any"}
        return
    yield from ({"set": name} for name in workshop.case.data.simulations)
    for source in evidence.sources.course:
        alike = (table for table in evidence.sources.own if len(table) == len(source))
        if source.table is workshop.case.data.table(source.name) and any(
            trace(table.values, source, solve=False) for table in alike
        ):
            columns = source.table.columns
            named = [name for name in columns if name and re.search(rf"\b{re.escape(name)}\b", workshop.code)]
            for response in list(dict.fromkeys([columns[-1], *named]))[:MOST_RESPONSES]:
                features = [name for name in named if name != response]
                yield {"set": source.name, "response": response}
                if features:
                    yield {"set": source.name, "response": response, "features": features}
