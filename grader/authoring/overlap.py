"""Keeps one figure from earning the points of two checks."""

from collections.abc import Sequence

from grader.authoring.proposals.figures import SHAPES
from grader.authoring.proposals.proposal import Proposal
from grader.checks.case import Case
from grader.checks.figures.panel import Likeness, Panel
from grader.checks.rules.plots import RECOGNISERS
from grader.facts.events import PlotEvent


def drop_repeated_figures(proposals: Sequence[Proposal], case: Case) -> None:
    """A check gives way to another if every figure of the solution that meets the other meets it too."""
    panels = [Panel(event, case) for event in case.evidence.record.of(PlotEvent)]
    plots = [each for each in proposals if each.type == "plot" and not each.left_out]
    met_by = {
        each: {at for at, panel in enumerate(panels) if _is_one_of(each.specs[0], panel)} for each in plots
    }
    for plot in sorted(plots, key=_exactness):
        others = (each for each in plots if each is not plot and not each.left_out)
        meeting = (each for each in others if "any" in plot.specs[0] or set() < met_by[each] <= met_by[plot])
        if other := max(meeting, key=_exactness, default=None):
            plot.give_way_to(other)
            other.weight += plot.weight


def _is_one_of(kinds: Sequence[str], panel: Panel) -> bool:
    return any(is_it(panel) is Likeness.YES for kind, is_it in RECOGNISERS.items() if kind in kinds)


def _exactness(plot: Proposal) -> tuple[bool, bool, bool]:
    return "any" not in plot.specs[0], not plot.confirm, plot.specs[0][0] not in SHAPES
