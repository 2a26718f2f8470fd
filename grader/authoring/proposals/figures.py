"""Which figures to ask for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import Choice, Request, firmest
from grader.authoring.steps import Step, Term
from grader.authoring.survey import Survey
from grader.checks.rules.plots import check_plot
from grader.course.plot_specs import PlotKind
from grader.language import say

WEIGHT = 8  # of all figures together
# These say only what a figure looks like, so they give way to what it shows.
_SHAPES = ("any", "scatter", "histogram", "box")


def _drawn(found: Survey) -> dict[object, list[str]]:
    """By where it is drawn. One figure can pass for several kinds."""
    places: dict[object, list[str]] = defaultdict(list)
    for kind in get_args(PlotKind):
        item = check_plot((kind,), found.case).items[0]
        if item.met and not (kind == "any" and places):
            places[item.place].append(kind)
    return places


def asked(request: Request, found: Survey) -> Iterator[Proposal]:
    drawn = {kind for kinds in _drawn(found).values() for kind in kinds}
    drawing = [step for step in request.steps if _draws(step)]
    choices = [
        choice for choice in request.choices("drawn") if choice.step in drawing and drawn & {*choice.names}
    ]
    choices = [choice for choice in choices if not _is_a_detail(choice, choices)]
    for choice in request.choices("figure"):
        if not (set(choice.names) <= {"any", "scatter"} and any(c.step is choice.step for c in choices)):
            choices.append(choice)
    wanted: dict[tuple[str, ...], list[Term]] = defaultdict(list)
    for choice in (choice for choice in choices if not choice.has_unnamed):
        wanted[choice.names] += choice.terms
    for step in (
        step for step in drawing if step.is_instruction and all(c.step is not step for c in choices)
    ):
        wanted[("any",)] += _draws(step)
    for kinds, terms in wanted.items():
        if drawn & set(kinds) or terms[0].step.is_instruction:
            yield _plot(kinds, WEIGHT / len(wanted), firmest(terms))


def _draws(step: Step) -> list[Term]:
    return [
        term
        for term in step.terms
        if term.force
        and (term.name("verb") == step.verb == "plot" or term.cues("figure") or term.name("figure"))
    ]


def _is_a_detail(choice: Choice, choices: Sequence[Choice]) -> bool:
    """`The forecast against the actual values` is one figure, and so is `the elbow by number of clusters`."""
    others = {
        name for other in choices if other.step is choice.step and other is not choice for name in other.names
    }
    is_named = bool(choice.step.named("figure")) and not {
        t.name("figure") for t in choice.step.named("figure")
    } <= {"any", "scatter"}
    return choice.names[0] in ("actual_vs_predicted", "clusters", "tree") and (
        bool(others - {*choice.names}) or is_named
    )


def suggested(found: Survey) -> Iterator[Proposal]:
    places = _drawn(found)
    for kinds in places.values():
        kinds = ["forecast"] if "forecast" in kinds else kinds
        yield _plot([kind for kind in kinds if kind not in _SHAPES] or kinds, WEIGHT / len(places), [])


def _plot(kinds: Sequence[str], weight: float, terms: Sequence[Term]) -> Proposal:
    names = [say(f"plots.{kind}") for kind in kinds]
    title = say("terms.any_of", names=names) if names[1:] else names[0]
    comment = "Any figure will do." if "any" in kinds else "Told by the values behind it, never by its title."
    specs = [list(kinds), ["any"]] if terms and "any" not in kinds else [list(kinds)]
    return Proposal(
        f"plot-{kinds[0]}",
        "plot",
        specs,
        weight,
        comment,
        terms,
        title,
        "clusters" in kinds,
        topics=kinds[:1],
    )
