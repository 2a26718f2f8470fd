"""The `coefficient` check: one model has these terms, and their values are shown."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Outcome
from grader.checks.observing import fault, joined, met, missing, unsure
from grader.checks.reported import may_be_shown, name_of, sighting
from grader.course.statistics_specs import Coefficient
from grader.document.model import Place
from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.facts.statistics.summary_measurements import INTERCEPT, TERM, feature_names
from grader.facts.statistics.tested import response_names
from grader.facts.statistics.variables import key
from grader.language import Message, say

MOST_MODELS = 60  # counted from the last
_WITH_TERMS = ("linear", "logistic", "other")
# For a logistic model the same result is often given as odds.
_FORMS = {"coefficient": ("coefficient", "odds_ratio"), "interval": ("interval", "odds_interval")}


@dataclass(frozen=True)
class _Term:
    name: str
    columns: frozenset[str]  # the keys of the columns that it is made of; none if they are not known
    values: Sequence[Measurement]

    def is_of(self, wanted: str) -> bool:
        return key(self.name) == key(wanted) or self.columns == set(map(key, wanted.split(":")))

    def of(self, metric: str) -> list[Measurement]:
        return [value for value in self.values if value.metric in _FORMS.get(metric, (metric,))]


def check_coefficient(spec: Coefficient, case: Case) -> Outcome:
    terms = _terms_by_model(case)
    outcomes = list(filter(None, (_of_model(model, terms[model], spec, case) for model in terms)))
    label = say("statistics.coefficient_label", term=list(spec.of))
    unnamed = [m for m in case.all_models if m.family in _WITH_TERMS and m.is_final and m not in terms]
    if unnamed:
        outcomes.append(
            unsure(label, say("statistics.terms_unknown"), case.place_of(unnamed[-1]), likely=True)
        )
    elif not terms and case.unexplained:  # it may have been worked out by hand
        outcomes.append(unsure(label, say("statistics.terms_unknown"), likely=False))
    absent = missing(label, "missing_configuration", say("statistics.no_term", term=list(spec.of)))
    return max(outcomes, key=_rank, default=absent)


def _rank(outcome: Outcome) -> tuple[int, int]:
    """Rank an outcome by the most that it may earn, and then by what it surely earns."""
    answers = [item.met for item in outcome.items]
    return -answers.count(False), answers.count(True)


def _of_model(model: Model, terms: Sequence[_Term], spec: Coefficient, case: Case) -> Outcome | None:
    """Judge one model's terms. None if the model explains another column than the wanted response."""
    seen = next(filter(None, (sighting(term.of("coefficient"), case) for term in terms)), None)
    table = seen.place if seen else None  # beside the other terms, a short value counts too
    outcome = joined(_judge(wanted, model, terms, spec, case, table) for wanted in spec.of)
    names = response_names(model, case.variables) if spec.response else ()
    if not spec.response or key(spec.response) in map(key, names):
        return outcome
    if names and all(map(case.variables.is_original, [*names, spec.response])):
        return None
    why = say("statistics.response_unknown", response=spec.response)
    items = (replace(item, met=None, likely=True, why=why) if item.met else item for item in outcome.items)
    return Outcome(
        tuple(replace(item, basis="read") if item.kind == "wrong_metric" else item for item in items)
    )


def count_of_terms(column: str, model: Model, case: Case) -> int:
    """How many of the model's coefficients are of this column alone."""
    return sum(term.is_of(column) for term in _terms_by_model(case).get(model, ()))


def _terms_by_model(case: Case) -> dict[Model, list[_Term]]:
    values: dict[Model, dict[str, list[Measurement]]] = defaultdict(lambda: defaultdict(list))
    for value in case.evidence.measurements:
        if value.of.startswith(TERM) and value.model.task != "test":
            values[value.model][value.of.removeprefix(TERM)].append(value)
    return {
        model: [_Term(name, _columns(name, model, case), own) for name, own in values[model].items()]
        for model in list(values)[-MOST_MODELS:]
    }


def _columns(term: str, model: Model, case: Case) -> frozenset[str]:
    """The data's columns behind a term: by its name, or by what the student made that column from."""
    named, rows = case.variables.named_in(term), model.trace
    if rows and ":" not in term and not any(map(case.variables.is_original, named)):
        made = {name: each.made_from for name, each in zip(feature_names(model), rows.history, strict=False)}
        feature = max(filter(term.startswith, made), key=len, default="")
        named = frozenset(map(rows.source.table.name, made.get(feature, ()))) - {""} or named
    return frozenset(map(key, named))


def _judge(
    wanted: str, model: Model, terms: Sequence[_Term], spec: Coefficient, case: Case, table: Place | None
) -> Outcome:
    label, place = say("statistics.coefficient_label", term=wanted), case.place_of(model)
    own = [term for term in terms if term.is_of(wanted)]
    if own:
        shown = (_shown(label, term, spec, case, table) for term in own)  # a factor has a term a level
        return max((_signed(each, label, own, spec, case) for each in shown), key=_rank)
    others = [term.columns for term in terms if term.name != INTERCEPT]
    is_plain = all(columns and all(map(case.variables.is_original, columns)) for columns in others)
    if is_plain and all(map(case.variables.is_original, wanted.split(":"))):
        return missing(label, "missing_configuration", say("statistics.no_term", term=wanted), place)
    return unsure(label, say("statistics.terms_unknown"), place, likely=True)


def _shown(label: Message, term: _Term, spec: Coefficient, case: Case, table: Place | None) -> Outcome:
    place = case.place_of(term.values[0].model)
    estimate = sighting(term.of("coefficient"), case, table)
    near = estimate.place if estimate else None
    # Its ratio may stand in one output, and a short p-value beside the coefficient itself in another.
    itself = sighting([value for value in term.values if value.metric == "coefficient"], case, table)
    places = [near, itself.place] if itself and itself.place != near else [near]
    seen = {
        metric: next(filter(None, (sighting(term.of(metric), case, each) for each in places)), None)
        for metric in spec.show
    }
    lacking = [metric for metric, found in seen.items() if not found]
    as_odds = [value for value in term.values if value.metric == "odds_interval"]
    is_of_odds = "odds_ratio" in spec.show and "coefficient" not in spec.show and as_odds
    if not lacking and is_of_odds and (plain := seen.get("interval")) and not may_be_shown(as_odds, case):
        why = say("statistics.interval_of_log_odds", shown=plain.text, name=label)
        return fault(label, "wrong_metric", why, plain.place, plain.quote, basis="read")
    if not lacking:
        return met(label, "; ".join(found.text for found in seen.values() if found), near or place)
    why = say("statistics.not_shown", values=list(map(name_of, lacking)), name=label)
    if not all(map(term.of, lacking)):  # its library gives none, so it would have been worked out by hand
        return unsure(label, why, place, likely=False)
    if all(may_be_shown(term.of(metric), case) for metric in lacking):
        return unsure(label, why, place, likely=True)
    return missing(label, "missing_metric", why, place, among="values")


def _signed(shown: Outcome, label: Message, terms: Sequence[_Term], spec: Coefficient, case: Case) -> Outcome:
    estimates = [value for term in terms for value in term.values if value.metric == "coefficient"]
    is_right = any((value.numbers[0] > 0) == (spec.sign == "positive") for value in estimates)
    if not spec.sign or is_right or not estimates or shown.items[0].met is False:
        return shown
    model = estimates[0].model
    why = say("statistics.other_sign", name=label, value=estimates[0].numbers[0], sign=name_of(spec.sign))
    # Another reference level, or another positive class, turns a sign round.
    if (
        model.task == "classification"
        or key(terms[0].name) not in terms[0].columns
        or _is_dummy(terms[0], model)
    ):
        return unsure(label, why, case.place_of(model), likely=True)
    return fault(label, "wrong_metric", why, case.place_of(model))


def _is_dummy(term: _Term, model: Model) -> bool:
    names = feature_names(model)
    return not model.x or term.name not in names or len(set(model.x.values[:, names.index(term.name)])) <= 2


COEFFICIENT = CheckType(
    "coefficient",
    Coefficient,
    "results",
    check_coefficient,
    "One model has these terms, and their values are shown.",
)
