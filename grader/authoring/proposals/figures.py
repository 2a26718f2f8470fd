"""Which figures to ask for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import Choice, Request, firmest, is_one_of_two
from grader.authoring.steps import Step, Term
from grader.authoring.survey import Survey
from grader.checks.rules.plots import check_plot
from grader.course.plot_specs import PlotKind
from grader.language import say

WEIGHT = 8  # of all figures together
_DETAILS = ("actual_vs_predicted", "clusters", "tree")  # their words also describe other figures
SHAPES = ("any", "scatter", "histogram", "box")  # these say only what a figure looks like


def _drawn(found: Survey) -> dict[object, list[str]]:
    """By where it is drawn. One figure can pass for several kinds."""
    places: dict[object, list[str]] = defaultdict(list)
    for kind in get_args(PlotKind):
        item = check_plot((kind,), found.case).items[0]
        is_possible = kind != "loss_curve" or found.of_kind("network", "boosting")
        if item.met and is_possible and not (kind == "any" and places):
            places[item.place].append(kind)
    return places


def asked(request: Request, found: Survey) -> Iterator[Proposal]:
    drawn = {kind for kinds in _drawn(found).values() for kind in kinds}
    subjects = [choice for choice in request.choices("drawn") if drawn & {*choice.names}]
    wanted = _wanted(request, subjects)
    for kinds, terms in wanted.items():
        if drawn & set(kinds) or terms[0].step.is_instruction:
            yield _plot(kinds, WEIGHT / len(wanted), terms, confirm="clusters" in kinds)
    # The elbow method is nearly always a figure, whether or not the handout says so.
    elbows = [c.terms[0] for c in subjects if c.terms[0].cues("tuned") and not (c.has_unnamed or c.names[1:])]
    if elbows and ("elbow",) not in wanted and not elbows[0].step.cues("or"):
        yield _plot(["elbow"], WEIGHT / 2, elbows, confirm=True)


def _wanted(request: Request, subjects: Sequence[Choice]) -> dict[tuple[str, ...], list[Term]]:
    """Each choice of figures, with the words that ask for it. A step that names none asks for any."""
    choices = _exact([*(c for c in subjects if _draws(c.step)), *request.choices("figure")])
    wanted: dict[tuple[str, ...], list[Term]] = defaultdict(list)
    for choice in (choice for choice in choices if not choice.has_unnamed):
        wanted[choice.names] += choice.terms
    has_orders = any(step.is_instruction for step in request.steps)  # unlike a handout in the passive voice
    for step in request.steps:
        is_asked = step.is_instruction or (step.verb == "plot" and not has_orders)
        if is_asked and all(choice.step is not step for choice in choices):
            wanted[("any",)] += (term for term in _draws(step) if not is_one_of_two(term))
    return {kinds: firmest(terms) for kinds, terms in wanted.items() if terms}


def _draws(step: Step) -> list[Term]:
    verbs = [term for term in step.named("verb") if term.name("verb") == step.verb == "plot"]
    return [*verbs, *step.cues("figure"), *step.named("figure")]


def _exact(choices: Sequence[Choice]) -> list[Choice]:
    """`The forecast against the actual values` is one figure, and so is `a scatter plot of the residuals`."""

    def exactness(choice: Choice) -> int:
        return 0 if choice.names[0] in ("any", "scatter") else 1 if choice.names[0] in _DETAILS else 2

    return [
        c
        for c in choices
        if all(exactness(c) >= exactness(other) for other in choices if other.step is c.step)
    ]


def suggested(found: Survey) -> Iterator[Proposal]:
    places = _drawn(found)
    for kinds in places.values():
        kinds = ["forecast"] if "forecast" in kinds else kinds
        yield _plot([kind for kind in kinds if kind not in SHAPES] or kinds, WEIGHT / len(places), [])


def _plot(kinds: Sequence[str], weight: float, terms: Sequence[Term], *, confirm: bool = False) -> Proposal:
    names = [say(f"plots.{kind}") for kind in kinds]
    title = say("terms.any_of", names=names) if names[1:] else names[0]
    comment = "Any figure will do." if "any" in kinds else "Told by the values behind it, never by its title."
    specs = [list(kinds), ["any"]] if terms and "any" not in kinds else [list(kinds)]
    return Proposal(
        f"plot-{kinds[0]}", "plot", specs, weight, comment, terms, title, confirm, topics=kinds[:1]
    )
