"""What to ask of the split into training and test rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.authoring.proposals.models import Required, models_of
from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import Request, firmest
from grader.authoring.steps import Force, Step, Term
from grader.authoring.survey import FORECASTS, Survey
from grader.checks.rules.time_split import check_time_split
from grader.course.statistics_specs import TimeSplit

WEIGHT = 9
ROUNDING = 2  # rows, by which a split may miss its share


@dataclass(frozen=True)
class _Split:
    """The solution's. Copies that a resampling made do not count."""

    trained: int
    tested: int
    is_a_forecast: bool
    has_test_file: bool

    def share_in(self, term: Term) -> float | None:
        """The training share, if this number states it or the rest."""
        is_percent = term.is_percent or any(
            {*each.gap} & {*":/"} or each.cues("percent") for each in (term, *term.after[:1])
        )
        stated = [value if value < 1 else value / 100 for value in term.values if value < 1 or is_percent]
        shares = (own for share in stated for own in (share, 1 - share))
        return next(
            (s for s in shares if abs(s * (self.trained + self.tested) - self.trained) <= ROUNDING), None
        )


def _solutions(required: Sequence[Required]) -> _Split | None:
    models = models_of(required)
    for model in models:
        for test in model.on("test"):
            own, other = model.trace, test.trace
            trained = int(own.mask.sum()) if own else len(model.y or ())
            tested = len(other.rows) if other else len(test.output or ())
            is_a_forecast = any(each.family in FORECASTS for each in models)
            return _Split(
                trained, tested, is_a_forecast, bool(own and other and own.source is not other.source)
            )
    return None


def suggested(required: Sequence[Required]) -> Iterator[Proposal]:
    if split := _solutions(required):
        kind = "time_split" if split.is_a_forecast else "split"
        yield Proposal("split", kind, [{}], WEIGHT, "Any proportion and any seed will do.", topics=["split"])


def asked(request: Request, required: Sequence[Required], found: Survey) -> Iterator[Proposal]:
    split = _solutions(required)
    said = _asking(request, split) if split else []
    if not split or not (said or split.is_a_forecast):
        return
    steps = [step for step in request.steps if not set(said).isdisjoint(step.sentence)]
    numbers = [] if split.has_test_file else _exact_numbers(steps, said)
    in_time = [term for step in steps for term in step.cues("in_time")]
    is_in_time = in_time and all(item.met for item in check_time_split(TimeSplit(), found.case).items)
    if split.is_a_forecast or is_in_time:
        yield _in_time(split, numbers, [*said, *in_time])
    else:
        yield _at_random(split, numbers, said, steps)


def _asking(request: Request, split: _Split) -> list[Term]:
    tests = (term for term in request.terms if term.force and term.name("rows") == "test")
    return firmest([*request.cues("split"), *tests]) + request.cues("in_time") * split.is_a_forecast


def _exact_numbers(steps: Sequence[Step], said: Sequence[Term]) -> list[Term]:
    return [term for step in steps for term in step.terms if _is_exact(term) and term.force >= said[0].force]


def _is_exact(term: Term) -> bool:
    """Unlike `at least 20%`, `about 80%` and `70:30 or 80:20`."""
    is_loose = any(each.cues("at_least", "at_most", "about") for each in term.before[:3])
    links = (each for each in term.step.terms if each.cues("or"))
    has_rival = any(other.values for link in links for other in link.after[:1])
    return bool(term.values) and not (is_loose or has_rival or term.step.cues("free"))


def _in_time(split: _Split, numbers: Sequence[Term], terms: list[Term]) -> Proposal:
    lengths: dict[Term, str | int] = {t: split.tested for t in numbers if split.tested in t.values}
    lengths |= {term: f"{100 - 100 * share:g}%" for term in numbers if (share := split.share_in(term))}
    specs = [*({"test": length} for length in list(lengths.values())[:1]), {}]
    return Proposal("split", "time_split", specs, WEIGHT, "", [*terms, *lengths], topics=["split"])


def _at_random(split: _Split, numbers: Sequence[Term], said: list[Term], steps: Sequence[Step]) -> Proposal:
    """With a third part for validation, a student may or may not train on that too."""
    sizes: dict[Term, str | int] = {t: f"{100 * share:g}%" for t in numbers if (share := split.share_in(t))}
    counts = (t for t in numbers if t.step.verb == "prepare" and {split.trained, split.tested} & t.values)
    sizes = sizes or dict.fromkeys(counts, split.trained)
    parts = (term for number in sizes for term in number.step.terms if term.name("rows") == "validation")
    sizes = {} if any(not term.cues("cross_validation") for term in parts) else sizes
    stratified = [
        term
        for step in steps
        for term in step.cues("stratified")
        if term.force == Force.ASKED and not any(each.cues("cross_validation") for each in term.after[:3])
    ]
    forms = [{"train": size} for size in list(sizes.values())[:1]]
    specs = [
        size | kind for size in [*forms, {}] for kind in [*[{"stratified": True}] * bool(stratified), {}]
    ]
    return Proposal(
        "split", "split", specs, WEIGHT, "Any seed will do.", [*said, *sizes, *stratified], topics=["split"]
    )
