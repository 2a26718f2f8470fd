"""Which values of which models to ask for, and on which rows."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, permutations, takewhile
from typing import Any

from grader.authoring.proposals import definition
from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.required import Required, models_of, which_models
from grader.authoring.request import Request, count_in, is_a_means
from grader.authoring.steps import Force, Term
from grader.authoring.survey import Survey
from grader.catalog.methods import TASKS
from grader.catalog.metrics import is_result, metric_type
from grader.checks.rules.showing import class_votes, classes_in_data
from grader.checks.wording import term as term_name
from grader.facts.events import PredictEvent
from grader.facts.measurement import Measurement
from grader.language import say

WEIGHT = 28  # of all `show` checks together, at most
WEIGHT_OF_ONE = 12  # value of one model
DECIDERS = ("rmse", "mse", "mae", "accuracy", "f1", "auc", "r2")
_ROWS = ("test", "validation", "oob", "train")  # those that count most come first
# Terms, tests and rules have checks of their own.
_SHOWN_ELSEWHERE = {
    "statistic", "p_value", "df", "interval", "estimate", "coefficient", "standard_error", "odds_ratio",
    "odds_interval", "support", "confidence", "lift",
}  # fmt: skip
_DESCRIBING = {
    "confusion_matrix", "cluster_sizes", "cluster_means", "noise_points", "importance", "slope", "intercept",
}  # fmt: skip
_Form = tuple[str | None, str | None]  # the rows and the average


@dataclass(frozen=True)
class _Shape:
    """What the metrics of one `show` check have in common."""

    of: tuple[Required, ...]
    rows: str | None
    options: tuple[tuple[str, Any], ...] = ()
    confirm: bool = False
    is_of_one: bool = False  # any one of the models will do


def asked(request: Request, required: Sequence[Required], found: Survey, covered: set[str]) -> list[Proposal]:
    """`covered` holds the metrics that another check asks for."""
    shapes: dict[_Shape, dict[str, Term | None]] = defaultdict(dict)
    seen: dict[tuple[str, Required], set[_Form | None]] = defaultdict(set)
    choices = (c for c in request.choices("metric") if not (c.names[1:] or c.has_unnamed))
    terms = [c.terms[0] for c in choices if is_to_be_shown(c.terms[0]) and not is_one_to_pick(c.terms[0])]
    terms = [term for term in terms if term.name("metric") not in covered]
    for term in sorted(terms, key=lambda term: (_is_doubtful(term), not rows_named(term))):
        metric = str(term.name("metric"))
        for shape in _shapes(term, metric, required, found):
            form = None if _is_doubtful(term) else (shape.rows, dict(shape.options).get("average"))
            if new := tuple(each for each in shape.of if _is_new(form, seen[metric, each])):
                shapes[replace(shape, of=new)][metric] = term
                for each in new:
                    seen[metric, each].add(form)
    _drop_those_within_a_task(shapes)
    is_said = any(term.cues("positive") and not term.step.is_optional for term in request.terms)
    kept = {_with_positive(s, own, found) if is_said else s: own for s, own in shapes.items() if own}
    return _proposals(kept, required)


def _with_positive(shape: _Shape, metrics: Collection[str], found: Survey) -> _Shape:
    """The class whose rates the solution shows, if it is one and the same for every model."""
    names = set()
    for model in models_of(shape.of):
        votes = class_votes([m for m in found.shown([model]) if m.metric in metrics], found.case.linker)
        names |= {classes_in_data(model).get(of) for of in votes if votes[of] == max(votes.values())}
    options = dict(shape.options)
    is_of_one_class = options.get("average") in (None, "binary") and "per_class" not in options
    if len(names) != 1 or None in names or not is_of_one_class:
        return shape
    return replace(shape, options=(*shape.options, ("positive", names.pop())))


def _is_new(form: _Form | None, seen: set[_Form | None]) -> bool:
    """A doubtful mention, which has no form, adds nothing to what is asked already. Nor do open rows."""
    if form and form[0] is None:
        return all(each[1] != form[1] for each in seen if each)
    return form not in seen if form else not seen


def _drop_those_within_a_task(shapes: dict[_Shape, dict[str, Term | None]]) -> None:
    """The accuracy of `three classifiers` holds that of the one that is also named."""
    for wide, narrow in permutations(shapes, 2):
        of_a_task = set(models_of([each for each in wide.of if each.kinds[0] in TASKS and each.is_several]))
        if replace(narrow, of=wide.of) == wide and of_a_task >= set(models_of(narrow.of)):
            shapes[narrow] = {name: term for name, term in shapes[narrow].items() if name not in shapes[wide]}


def is_to_be_shown(term: Term) -> bool:
    """`Choose k by the silhouette`, `plot the WSS` and `is the slope zero?` ask for no number."""
    metric = str(term.name("metric"))
    is_only_judged = term.is_judged and not (is_result(metric) or metric == "importance")
    is_built = term.step.verb == "prepare" or (term.step.verb == "fit" and metric == "intercept")
    is_on_the_way = metric_type(metric).takes == "model" and (is_built or is_a_means(term.step))
    is_other = metric in _SHOWN_ELSEWHERE or term.name("figure") or is_only_judged or is_on_the_way
    return not (is_other or term.step.verb == "choose" or _is_for_a_figure(term))


def _is_for_a_figure(term: Term) -> bool:
    """As in `show a graph of the accuracy` and `compute the WSS for each k, then plot it`."""
    step = term.step
    if term.name("metric") == "importance":  # a figure of it passes as its values
        return False
    if step.verb != "show":
        return step.verb == "plot" or bool(step.cues("figure"))
    is_by_setting = step.cues("compute") and any(each.name("setting") for each in step.terms)
    later = step.item[step.item.index(term) :]
    is_used = any(each.step.verb in ("plot", "choose") or each.cues("figure") for each in later)
    return bool(is_by_setting and is_used) or any(
        each.cues("figure") for each in takewhile(_is_no_link, term.before[:4])
    )


def _is_no_link(term: Term) -> bool:
    return not term.cues("and")


def is_one_to_pick(term: Term) -> bool:
    """As in `two of accuracy, recall and F1`."""
    count = count_in(term.step.terms, "metrics")
    return bool(count and count in term.before and min(count.values) < len(term.step.named("metric")))


def _is_doubtful(term: Term) -> bool:
    is_shown = term.step.verb in ("show", None) or (
        term.name("metric") == "importance" and term.step.verb == "plot"
    )
    is_summed = term.name("metric") == "variance_share" and term.step.cues("cumulative")
    return (
        term.force < Force.ASKED or not is_shown or term.is_judged or bool(is_summed) or is_a_means(term.step)
    )


def _shapes(term: Term, metric: str, required: Sequence[Required], found: Survey) -> Iterator[_Shape]:
    shown = {each: _shown_of(each, metric, found) for each in required}
    meant, of_the_best = models_meant(term, [each for each in required if shown[each]], required)
    own = [measurement for each in meant for measurement in shown[each]]
    options = _options(term, metric, own, found) | definition.asked(term, own, found)
    is_doubtful, is_of_one = _is_doubtful(term), _is_of_one(term)
    if of_the_best or is_of_one:  # a student may pick a model that the solution does not
        decider = None if is_of_one else _decider(term, required, found)
        meant = [each for each in required if each.is_tested] if decider else _of_their_tasks(meant, required)
        shown = {each: list(chain(*shown.values())) for each in meant}
        is_of_one = not decider and _are_several(meant)
        if decider:
            options["best_by"] = decider
            is_doubtful = is_doubtful or decider not in _criteria(term)  # a student may have gone by another
    else:
        options |= _for_each(term, meant, own)
    for rows, having in _by_rows(term, metric, {each: shown[each] for each in meant}):
        # A student may score a validation part as asked, and keep the test rows apart as well.
        is_renamed = rows == "test" and rows_named(term) == {"validation"}
        shape = _Shape(having, rows, tuple(options.items()), is_doubtful or is_renamed)
        if is_of_one and having:
            is_sure = any(each.is_sure for each in having)
            yield replace(shape, confirm=shape.confirm or not is_sure, is_of_one=True)
        else:
            yield from _by_sureness(shape)


def _of_their_tasks(meant: Sequence[Required], required: Sequence[Required]) -> list[Required]:
    tasks = {model.task for model in models_of(meant)}
    return [each for each in required if any(model.task in tasks for model in each.models)]


def _for_each(term: Term, meant: Sequence[Required], shown: Sequence[Measurement]) -> dict[str, Any]:
    """The options of a value that several models have, unless the handout plainly wants it of each."""
    if _are_several(meant) and not (_is_doubtful(term) or _is_of_each(term, meant)):
        return {"confirm_each": True}
    if _is_of_two_versions(term, meant, shown):
        return {"model": meant[0].kinds, "at_least": 2, "confirm_each": True}
    return {}


def _by_rows(
    term: Term, metric: str, shown: dict[Required, list[Measurement]]
) -> Iterator[tuple[str | None, tuple[Required, ...]]]:
    """Each kind of rows that is meant, with the models that show the value there."""
    rows_of = {each: {measurement.rows for measurement in own} for each, own in shown.items()}
    for rows in _rows_meant(term, metric, set().union(*rows_of.values())):
        yield rows, tuple(each for each in shown if rows is None or rows in rows_of[each])


def _is_of_two_versions(term: Term, meant: Sequence[Required], shown: Sequence[Measurement]) -> bool:
    """As in `fit it with and without PCA, and show the accuracy of both`."""
    tested = {each.model: each.numbers for each in shown if each.rows == "test"}
    is_said = any(each.cues("both") and _qualifies_models(each) for each in _clause(term))
    return len(meant) == 1 and not _are_several(meant) and is_said and len(set(tested.values())) > 1


def _are_several(required: Sequence[Required]) -> bool:
    return len(required) > 1 or any(each.is_several for each in required)


def _is_of_one(term: Term) -> bool:
    """As in `for at least one model` and `of one of them`; but not in `all models in one table`."""
    ones = (each for each in _clause(term) if each.name("number") == "1")
    return any(t.cues("models", "among") for one in ones for t in one.after[:1]) and not is_one_to_pick(term)


def _is_of_each(term: Term, meant: Sequence[Required]) -> bool:
    """Its clause says `each`, `both`, `compare` or `the two models`, or names the models."""
    clause = _clause(term)
    is_said = any(t.cues("compare") or (t.cues("every") and _qualifies_models(t)) for t in clause)
    is_counted = (count := count_in(clause, "models")) is not None and min(count.values) > 1
    return is_said or is_counted or all(not set(each.terms).isdisjoint(clause) for each in meant)


def _clause(term: Term) -> list[Term]:
    """Its step. Where that parts at `and` into clauses that each say `of which models`, its own of those."""
    clauses: list[list[Term]] = [[]]
    for each in term.step.terms:
        is_whole = any(t.name("metric") for t in clauses[-1]) and clauses[-1][-1].cues("models")
        has_more = any(t.name("metric") for t in each.after if t in term.step.terms)
        if is_whole and has_more and (each.cues("and") or "," in each.gap):
            clauses.append([])
        clauses[-1].append(each)
    return next(clause for clause in clauses if term in clause)


def _shown_of(required: Required, metric: str, found: Survey) -> list[Measurement]:
    if metric == "prediction_interval" and _point(found):
        return [Measurement(model, metric, ()) for model in required.models if model.family == "linear"]
    return [each for each in found.shown(required.models) if each.metric == metric]


def _by_sureness(shape: _Shape) -> Iterator[_Shape]:
    """The models that may not have been asked for get a check of their own, which a person confirms."""
    for is_sure in (True, False):
        if own := without_overlap([each for each in shape.of if each.is_sure == is_sure]):
            yield replace(shape, of=own, confirm=shape.confirm or not is_sure)


def without_overlap(required: Sequence[Required]) -> tuple[Required, ...]:
    """`Any three classifiers` holds the one that is also named."""
    of_a_task = {model for each in required if each.kinds[0] in TASKS for model in each.models}
    return tuple(each for each in required if each.kinds[0] in TASKS or of_a_task.isdisjoint(each.models))


def models_meant(
    term: Term, showing: list[Required], every: Sequence[Required]
) -> tuple[list[Required], bool]:
    """Those named after it in its step, or else before it; and whether only the best one is meant."""
    owners = {own: each for each in every for own in each.terms if own.name("family")}
    item = term.step.item
    for side in ([each for each in term.after if each in term.step.terms], item[: item.index(term)][::-1]):
        first = next((t for t in side if t in owners or _qualifies_models(t)), None)
        if first in owners:
            named = {owners[each] for each in side if each in owners}
            is_a_rival = len(named) == 1 and term.step.cues("compare")
            return [each for each in showing if each in named or is_a_rival], False
        if first:
            return showing, first.cues("best")
    return showing, False


def _qualifies_models(term: Term) -> bool:
    """As in `both models`, `the best one` and `the best k`; but not in `each class`."""
    near = (term, *term.after[:2], *term.before[:1])
    if term.cues("best"):
        return any(each.cues("models") or each.name("setting") or each.name("number") for each in near)
    return term.cues("every") and not any(each.cues("class", "cluster") for each in term.after[:1])


def _decider(term: Term, required: Sequence[Required], found: Survey) -> str | None:
    """The metric that tells the best model, where several are asked for. A student's own trials are one."""
    tested = {m.metric for each in required for m in found.shown(each.models) if m.rows == "test"}
    rivals = [each for each in required if each.is_tested]
    has_rivals = _are_several(rivals)
    return next((metric for metric in [*_criteria(term), *DECIDERS] if metric in tested and has_rivals), None)


def _criteria(term: Term) -> list[str | None]:
    """As in `the best by test RMSE`."""
    metrics = (each for each in term.step.item if each.name("metric"))
    return [
        each.name("metric") for each in metrics if any(word.cues("criterion") for word in each.before[:3])
    ]


def _rows_meant(term: Term, metric: str, shown: set[Any]) -> list[str | None]:
    if metric_type(metric).takes == "model" and not (shown & {"test", "validation"}):
        return [None]
    if own := [rows for rows in _ROWS if rows in rows_named(term) & shown]:
        return list(own)
    # `Validation` may be the handout's word for the test rows.
    said = {each.name("rows") for each in term.step.sentence if each.force and not _is_the_verb(each)}
    is_held_out = said & {"test", "validation"} and ("train" not in said or rows_named(term) - {"train"})
    is_settled = is_held_out or len(shown - {None}) == 1
    return [next((rows for rows in _ROWS[:2] if rows in shown and is_settled), None)]


def rows_named(term: Term) -> set[str | None]:
    """The one kind that its step names, or else those that touch it or stand in a list."""
    named = [each for each in term.step.named("rows") if not _is_the_verb(each)]
    joined = [each for each in named if not set(named).isdisjoint([*each.before[:3], *each.after[:3]])]
    touching = [each for each in (*term.before[:1], *term.after[:2]) if each in named and "," not in each.gap]
    kinds = {each.name("rows") for each in named}
    return kinds if len(kinds) == 1 else {each.name("rows") for each in touching + joined}


def _is_the_verb(term: Term) -> bool:
    return term is term.step.terms[0] and term.name("verb") == term.step.verb is not None


def _options(term: Term, metric: str, shown: Sequence[Measurement], found: Survey) -> dict[str, Any]:
    if metric == "prediction_interval":
        return _point(found)
    if metric == "variance_share" and not (term.step.cues("every") or term.step.named("number")):
        return {"any_one": True}  # what the kept components explain together will do
    if metric_type(metric).takes != "matrix":
        return {}
    near = [*term.before[:1], *[each for each in term.after[:2] if "," not in each.gap]]
    if average := next(filter(None, (each.name("average") for each in near)), None):
        has_rival = len({each.name("average") for each in term.step.terms} - {None}) > 1
        return {} if has_rival else {"average": average}
    of_class = next((each for each in term.after if each in term.step.terms and each.cues("class")), None)
    if of_class and any(each.cues("every") for each in of_class.before[:1]):
        return {"per_class": True} if any(each.of == "each" for each in shown) else {}
    return {"average": "binary"} if of_class and any(m.of.startswith("class ") for m in shown) else {}


def _point(found: Survey) -> dict[str, Any]:
    record = found.case.evidence.record
    for event in record.of(PredictEvent):
        if event.kind == "interval" and (x := record.table(event.x)) and len(x) == 1:
            return {"at": tuple(x.values[0].tolist()), "level": event.settings.get("level", 0.95)}
    return {}


def suggested(required: Sequence[Required], found: Survey) -> list[Proposal]:
    """Each result that the solution shows on purpose, on the rows that count most."""
    showing: dict[tuple[str, str | None], list[Required]] = defaultdict(list)
    for each in required:
        rows_of: dict[str, set[Any]] = defaultdict(set)
        for measurement in found.labelled(each.models):
            if is_result(measurement.metric) or measurement.metric in _DESCRIBING:
                rows_of[measurement.metric].add(measurement.rows)
        for metric, rows in rows_of.items():
            showing[metric, next((name for name in _ROWS[:2] if name in rows), None)].append(each)
    shapes: dict[_Shape, dict[str, Term | None]] = defaultdict(dict)
    for (metric, on_rows), models in showing.items():
        shapes[_Shape(tuple(models), on_rows)][metric] = None
    return _proposals(shapes, required)


def _proposals(shapes: dict[_Shape, dict[str, Term | None]], required: Sequence[Required]) -> list[Proposal]:
    proposals = [_show(shape, metrics, required) for shape, metrics in shapes.items()]
    total = sum(proposal.weight for proposal in proposals)
    for proposal in proposals:
        proposal.weight *= min(WEIGHT / total, WEIGHT_OF_ONE)
    return proposals


def _show(shape: _Shape, metrics: dict[str, Term | None], required: Sequence[Required]) -> Proposal:
    which = which_models(shape.of, required, filter(None, metrics.values()))
    if shape.is_of_one:
        which = {"model": list(dict.fromkeys(k for each in shape.of for k in each.kinds)), "at_least": 1}
    options = {k: v for k, v in shape.options if k != "confirm_each" or "at_least" not in which}
    kinds = which.get("model", [])
    listed = [*metrics, *["cumulative_share"] * ("any_one" in options)]
    spec = which | {"metrics": listed} | ({"rows": shape.rows} if shape.rows else {})
    names = say("common.verbatim", text=list(map(term_name, metrics)))
    subject = next(iter(metrics)) if len(metrics) == 1 else "results"
    words = [kinds[0] if len(kinds) == 1 and required[1:] else "", shape.rows, subject]
    specs = [spec | options]
    if len(shape.of) == 1 and options.pop("confirm_each", None):  # the solution may show just one version
        specs.append(spec | options | {"model": shape.of[0].kinds, "at_least": 1})
    return Proposal(
        "-".join(filter(None, words)), "show", specs,
        math.sqrt(len(metrics) * (1 if shape.is_of_one else len(shape.of))) / (2 if shape.confirm else 1),
        "Each must be what the student's own model and rows give.", list(filter(None, metrics.values())),
        say(f"terms.on_{shape.rows}", name=names) if shape.rows else names, shape.confirm,
        topics=list(metrics),
    )  # fmt: skip
