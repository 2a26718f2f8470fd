"""The `plot` check."""

from collections.abc import Callable, Sequence

import numpy as np

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.figures import classification, clustering, distribution, regression
from grader.checks.figures.panel import Likeness, Panel
from grader.checks.model import Outcome
from grader.checks.observing import met, missing, unsure
from grader.checks.rules.importance import check_importance
from grader.checks.wording import one_of
from grader.course.plot_specs import PlotKind
from grader.course.spec import AtLeastOne, Named
from grader.document.model import Place
from grader.facts.events import PlotEvent
from grader.language import Message, say
from grader.reading.knitted import is_knitted_from


def _importance(panel: Panel) -> Likeness:
    models = panel.case.all_models
    if not panel.has("bars"):
        return Likeness.NO
    is_shown = models and check_importance(say("terms.importance"), models, panel.case).items[0].met
    return Likeness.YES if is_shown else Likeness.UNLIKELY


def _loss_curve(panel: Panel) -> Likeness:
    """A value for each round, in even steps, that ends below its start."""
    rounds = (
        y for x, y in panel.series("line") if len(y) > 2 and np.ptp(np.diff(x)) == 0 and x[1] - x[0] >= 1
    )
    curves = list(rounds)
    is_trained = any(m.cell <= panel.event.cell and m.task != "unsupervised" for m in panel.case.all_models)
    if is_trained and any(y[-1] < y[0] for y in curves):
        return Likeness.YES
    return Likeness.UNLIKELY.when(curves)


RECOGNISERS: dict[PlotKind, Callable[[Panel], Likeness]] = {
    "actual_vs_predicted": regression.actual_vs_predicted,
    "fitted_line": regression.fitted_line,
    "residuals": regression.residuals,
    "forecast": regression.forecast,
    "roc": classification.roc,
    "confusion_matrix": classification.confusion_matrix,
    "tree": classification.tree,
    "importance": _importance,
    "loss_curve": _loss_curve,
    "elbow": clustering.elbow,
    "dendrogram": clustering.dendrogram,
    "clusters": clustering.clusters,
    "box": distribution.box,
    "qq": distribution.qq,
    "histogram": distribution.histogram,
    "scatter": distribution.scatter,
    "any": lambda panel: Likeness.YES.when(panel.event.layers),
}


def check_plot(kinds: tuple[PlotKind, ...], case: Case) -> Outcome:
    """Look for a figure of any one of these kinds."""
    label = one_of([say(f"plots.{kind}") for kind in kinds])
    panels = [Panel(event, case) for event in case.evidence.record.of(PlotEvent)]
    likeness, place = Likeness.NO, None
    for panel in sorted(panels, key=lambda panel: case.is_given(panel.event.cell)):
        if (found := max(RECOGNISERS[kind](panel) for kind in kinds)) > likeness:
            likeness, place = found, case.evidence.code.place(panel.event.cell)
        if likeness is Likeness.YES:
            return (
                case.only_given(label, place) if case.is_given(panel.event.cell) else met(label, place=place)
            )
    if likeness is Likeness.LIKELY:
        return unsure(label, say("plots.unclear"), place, likely=True)
    return _among_pictures(label, "any" in kinds, panels, [place] if place else [], case)


def _pasted(case: Case) -> list[Place]:
    """The places of pasted pictures. Those in a report that was knitted from the code do not count."""
    source, report = case.evidence.document, case.report
    is_knitted = case.observed and is_knitted_from(report, source)
    blocks = source.blocks if is_knitted else (*source.blocks, *report.blocks)
    return [block.place for block in blocks if block.kind == "figure"]


def _among_pictures(
    label: Message, any_will_do: bool, panels: Sequence[Panel], doubtful: list[Place], case: Case
) -> Outcome:
    """When no panel is the figure, look among the pictures whose values were not seen."""
    read = {panel.event.cell for panel in panels if any(each.kind != "other" for each in panel.event.layers)}
    pictured = (b.place for b in case.evidence.document.code if any(o.kind == "image" for o in b.outputs))
    unread = [place for place in pictured if place.cell not in read]
    pasted = _pasted(case)
    if any_will_do and (drawn := unread or ([] if case.observed else pasted)):
        return met(label, place=drawn[0])
    if doubtful or unread:
        return unsure(
            label, case.blind("plots") or say("plots.unclear"), [*doubtful, *unread][0], likely=not read
        )
    if pasted:
        return unsure(label, say("plots.pasted"), pasted[0], likely=any_will_do or not read)
    return missing(label, "missing_figure", say("plots.missing", name=label), among="plots")


PLOT = CheckType("plot", AtLeastOne[Named[PlotKind]], "figures", check_plot, "One of these figures is drawn.")
