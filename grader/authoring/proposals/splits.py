"""What to ask of the split into training and test rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.required import Required, models_of
from grader.authoring.request import Request, firmest, is_on_offer
from grader.authoring.steps import Force, Step, Term
from grader.authoring.survey import FORECASTS, Survey
from grader.catalog.metrics import is_result
from grader.checks.rules.splitting import NESTED_SLACK
from grader.checks.rules.time_split import check_time_split
from grader.course.statistics_specs import TimeSplit

WEIGHT = 9
ROUNDING = 2  # rows, by which a split may miss its share
_ONE_OF_SEVERAL = (
    "The lab has other splits too, and one may be taken for this, so a person confirms each loss."
)
_Form = tuple[dict[str, Any], list[Term]]  # the sizes, and the words that state them


@dataclass(frozen=True)
class _Split:
    """The solution's. Copies that a resampling made do not count."""

    trained: int
    tested: int
    is_a_forecast: bool
    has_test_file: bool
    is_in_two: bool  # no row is left for a third part
    total: int  # the rows that were split

    def share_in(self, term: Term) -> float | None:
        """The training share, if this number states it or the rest."""
        is_percent = term.is_percent or any(
            {*each.gap} & {*":/-"} or each.cues("percent") for each in (term, *term.after[:1])
        )
        stated = [value if value < 1 else value / 100 for value in term.values if value < 1 or is_percent]
        rests = (value for each in term.after[:1] if each.gap.strip() == ":" for value in each.values)
        stated += [value / (value + rest) for rest in rests for value in term.values if value + rest]  # `7:3`
        shares = (own for share in stated for own in (share, 1 - share))
        return next(
            (s for s in shares if abs(s * (self.trained + self.tested) - self.trained) <= ROUNDING), None
        )


def _solutions(required: Sequence[Required]) -> list[_Split]:
    models, found = models_of(required), []
    is_a_forecast = any(each.family in FORECASTS for each in models)
    for model in models:
        for test in model.on("test"):
            own, other = model.trace, test.trace
            trained = int(own.mask.sum()) if own else len(model.y or ())
            tested = len(other.rows) if other else len(test.output or ())
            has_test_file = bool(own and other and own.source is not other.source)
            is_in_two = own is not None and trained + tested == len(own.source)
            given = other.splits[0].given if other and other.splits else None
            total = len(given.rows) if given else len(own.source) if own else trained + tested
            found.append(_Split(trained, tested, is_a_forecast, has_test_file, is_in_two, total))
    return list(dict.fromkeys(found))


def suggested(required: Sequence[Required]) -> Iterator[Proposal]:
    for split in _solutions(required)[:1]:
        kind = "time_split" if split.is_a_forecast else "split"
        yield Proposal("split", kind, [{}], WEIGHT, "Any proportion and any seed will do.", topics=["split"])


def asked(request: Request, required: Sequence[Required], found: Survey) -> Iterator[Proposal]:
    splits = _solutions(required)
    said = _asking(request, splits[0]) if splits else []
    if not splits or not (said or splits[0].is_a_forecast):
        return
    steps = [step for step in request.steps if not set(said).isdisjoint(step.sentence)]
    numbers = [] if splits[0].has_test_file else _exact_numbers(steps)
    in_time = [term for step in steps for term in step.cues("in_time")]
    is_in_time = in_time and all(item.met for item in check_time_split(TimeSplit(), found.case).items)
    if splits[0].is_a_forecast or is_in_time:
        horizons = [term for term in _exact_numbers(request.steps) if splits[0].tested in term.values]
        yield _in_time(splits[0], numbers, horizons, [*said, *in_time])
    elif parts := _three_parts(splits[0], numbers):
        yield from _at_random([parts], said, steps)
    else:
        sizes = _sizes(splits, numbers)
        for proposal in _at_random([({"train": size}, sizes[size]) for size in sizes], said, steps):
            if sizes and len({each.trained for each in splits if each.trained and each.tested > 1}) > 1:
                proposal.confirm, proposal.comment = True, f"{proposal.comment} {_ONE_OF_SEVERAL}"
            yield proposal


def _asking(request: Request, split: _Split) -> list[Term]:
    tests = (term for term in request.terms if term.force and term.name("rows") == "test")
    trains = (term for term in request.terms if term.force and term.name("rows") == "train")
    shares = (term for term in trains if any(each.is_percent for each in term.before[:3]))  # `70% to train`
    return firmest([*request.cues("split"), *tests, *shares]) + request.cues("in_time") * split.is_a_forecast


def _exact_numbers(steps: Sequence[Step]) -> list[Term]:
    """Unlike the one in `an accuracy of 75% on the test set`."""
    steps = [
        s for s in steps if s.verb == "prepare" or not any(is_result(t.name("metric") or "") for t in s.terms)
    ]
    return firmest(term for step in steps for term in step.terms if _is_exact(term) and term.force)


def _is_exact(term: Term) -> bool:
    """Unlike `at least 20%`, `about 80%`, `70:30 or 80:20` and `one of 70:30 and 80:20`."""
    is_loose = any(each.cues("at_least", "at_most", "about") for each in term.before[:3])
    links = (each for each in term.step.terms if each.cues("or"))
    has_rival = any(other.values for link in links for other in link.after[:1])
    return bool(term.values) and not (is_loose or has_rival or is_on_offer(term))


def _in_time(split: _Split, numbers: Sequence[Term], horizons: Sequence[Term], terms: list[Term]) -> Proposal:
    """`numbers` stand where the split is asked for, and `horizons` are its length anywhere in the handout."""
    lengths: dict[Term, str | int] = {t: split.tested for t in numbers if _is_length(t, split.tested)}
    lengths |= {term: f"{100 - 100 * share:g}%" for term in numbers if (share := split.share_in(term))}
    is_guessed = bool(horizons and not lengths)
    lengths = lengths or dict.fromkeys(horizons, split.tested)
    specs = [*({"test": length} for length in list(lengths.values())[:1]), {}]
    return Proposal(
        "split", "time_split", specs, WEIGHT, "", [*lengths, *terms], None, is_guessed, topics=["split"]
    )


def _is_length(number: Term, rows: int) -> bool:
    """As in `24 months`, and `two years` of months or quarters."""
    periods = [
        1,
        *(int(count) for unit in number.after[:1] for count in unit.word.meaning.get("periods", ())),
    ]
    return any(value * count == rows for value in number.values for count in periods)


def _three_parts(split: _Split, numbers: Sequence[Term]) -> _Form | None:
    """Three numbers in a row that make a whole. The solution tells which of them is the test's."""
    for terms in zip(numbers, numbers[1:], numbers[2:], strict=False):
        is_together = all(term in terms[0].step.sentence for term in terms)
        for values in product(*(sorted(term.values) for term in terms)) if is_together else ():
            if (whole := round(sum(values), 6)) in (1, 100) and min(values) > 0:
                *held_out, train = sorted(value / whole for value in values)
                for validation, test in permutations(held_out):
                    if abs(test * split.total - split.tested) <= max(ROUNDING, NESTED_SLACK * split.total):
                        return {"train": f"{100 * train:g}%", "validation": f"{100 * validation:g}%"}, [
                            *terms
                        ]
    return None


def _sizes(splits: Sequence[_Split], numbers: Sequence[Term]) -> dict[str | int, list[Term]]:
    """The sizes of the training part that the solution has, from the first sentence that states any."""
    stated = [
        (t, f"{100 * share:g}%", each) for t in numbers for each in splits if (share := each.share_in(t))
    ]
    first = splits[0]
    counts = (t for t in numbers if t.step.verb == "prepare" and {first.trained, first.tested} & t.values)
    found: Sequence[tuple[Term, str | int, _Split]] = stated or [(t, first.trained, first) for t in counts]
    sizes: dict[str | int, list[Term]] = {}
    for term, size, split in found:
        is_beside_the_first = not sizes or term in next(iter(sizes.values()))[0].step.sentence
        if (is_beside_the_first or size in sizes) and not _has_a_third_part(term.step, split):
            sizes.setdefault(size, []).append(term)
    return sizes


def _has_a_third_part(step: Step, split: _Split) -> bool:
    """A student may or may not train on that too. With no test rows, the validation rows are the second."""
    parts = {term.name("rows") for term in step.sentence if not term.cues("cross_validation")}
    return "validation" in parts and ("test" in parts or not split.is_in_two)


def _at_random(forms: Sequence[_Form], said: list[Term], steps: Sequence[Step]) -> Iterator[Proposal]:
    """One check for each size, as in `70:30 and 80:20`."""
    stratified = [
        term
        for step in steps
        for term in step.cues("stratified")
        if term.force == Force.ASKED and not any(each.cues("cross_validation") for each in term.after[:3])
    ]
    kinds = [*[{"stratified": True}] * bool(stratified), {}]
    for at, (form, terms) in enumerate(forms or [({}, [])]):
        specs = [size | kind for size in [form, *[{}] * bool(form and not at)] for kind in kinds]
        weight, asking = WEIGHT / (len(forms) or 1), [*terms, *said, *stratified]
        yield Proposal("split", "split", specs, weight, "Any seed will do.", asking, topics=["split"])
