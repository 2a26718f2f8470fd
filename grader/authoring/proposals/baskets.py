"""Which association rules to ask for."""

from collections.abc import Iterator
from itertools import product

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import Request, firmest, values_beside
from grader.authoring.steps import Term
from grader.authoring.survey import Survey
from grader.authoring.tables import holds_baskets
from grader.checks.rules.association import top_rules
from grader.linking.baskets import Baskets, Rule, course_baskets, rule_name, rules_shown
from grader.reading.vocabulary import phrase_key

MOST_LISTED = 6  # rules that get a check each


def asked(request: Request, found: Survey) -> Iterator[Proposal]:
    measures = firmest(
        t for t in request.terms if t.force and t.name("metric") in ("support", "confidence", "lift")
    )
    if not (measures and (mined := _mined(found))):
        return
    name, baskets, listed = mined
    yield Proposal("data", "data", [{"set": name}], 8, "The baskets.")
    numbers = [term for measure in measures for term in measure.step.terms if term.force and term.values]
    pair = _thresholds({value for term in numbers for value in term.values}, baskets, listed)
    if pair:
        yield _all_rules(pair, [*measures, *numbers], confirm=bool(request.cues("top")))
    elif top := _top_of_stated(request, baskets, listed):
        pair, count, terms = top
        yield _all_rules(pair, [*measures, *terms], confirm=True, top=count)
    for rule in listed:
        if terms := _naming(rule, request):
            yield _one_rule(rule, [*terms, *measures])
        elif not pair and len(listed) <= MOST_LISTED:
            yield _one_rule(rule, measures, confirm=True)


def _top_of_stated(
    request: Request, baskets: Baskets, listed: list[Rule]
) -> tuple[tuple[float, float], int, list[Term]] | None:
    """The handout states both thresholds and a count, and the solution lists that many by lift."""
    shares, terms = dict[str | None, float](), list[Term]()
    for term in (t for t in request.terms if t.force and t.name("metric") in ("support", "confidence")):
        if (values := values_beside(term)) and len(values.terms) == 1:
            value = min(values.terms[0].values - {0}, default=0)
            shares.setdefault(term.name("metric"), value / 100 if values.terms[0].is_percent else value)
            terms += values.terms
    lifts = (term for term in request.terms if term.force and term.name("metric") == "lift")
    counts = [each for term in lifts for each in term.step.sentence if len(listed) in each.values]
    if len(shares) < 2 or not counts or not all(0 < share <= 1 for share in shares.values()):
        return None
    pair = shares["support"], shares["confidence"]
    passing = baskets.rules(*pair)
    is_the_top = {*top_rules(passing, len(listed), baskets)} <= {*listed} <= {*passing}
    return (pair, len(listed), [*terms, counts[0]]) if is_the_top else None


def _naming(rule: Rule, request: Request) -> list[Term]:
    """The handout's words for it: its items in a row, with an arrow between the two sides."""
    left, right = ({phrase_key(item) for item in side} for side in rule)
    for term in (term for term in request.terms if term.force and {*term.gap} & {*">→⇒"}):
        before, after = term.before[: len(left)], [term, *term.after][: len(right)]
        if {each.word.key for each in before} == left and {each.word.key for each in after} == right:
            return [*before, *after]
    return []


def suggested(found: Survey) -> Iterator[Proposal]:
    if mined := _mined(found):
        name, baskets, listed = mined
        yield Proposal("data", "data", [{"set": name}], 8, "The baskets.")
        if pair := _thresholds(found.literals, baskets, listed):
            yield _all_rules(pair, [])
        elif len(listed) <= MOST_LISTED:
            yield from (_one_rule(rule, []) for rule in listed)


def _mined(found: Survey) -> tuple[str, Baskets, list[Rule]] | None:
    """The baskets behind the rules that the solution lists."""
    case = found.case
    if not any(mention.subject.metric in ("confidence", "lift") for mention in case.evidence.mentions):
        return None
    for name, table in sorted(case.data.tables, key=lambda named: not holds_baskets(named[1], case)):
        baskets = course_baskets(table)
        named = rules_shown(case.evidence.mentions, baskets) if len(baskets.items) > 1 else ()
        if listed := list(dict.fromkeys(rule for rule, _ in named if rule and rule[0])):
            return name, baskets, listed
    return None


def _thresholds(numbers: set[float], baskets: Baskets, listed: list[Rule]) -> tuple[float, float] | None:
    """The least support and confidence, among these numbers, whose rules are all listed."""
    shares = sorted({value / 100 if value > 1 else value for value in numbers if 0.01 <= value <= 100})
    passing = {(s, c): set(baskets.rules(s, c)) for s, c in product(shares, repeat=2)}
    within = [pair for pair, rules in passing.items() if len(rules) > 1 and rules <= set(listed)]
    return max(within, key=lambda pair: (len(passing[pair]), pair[0] < pair[1], pair), default=None)


def _all_rules(
    pair: tuple[float, float], terms: list[Term], *, confirm: bool = False, top: int = 0
) -> Proposal:
    spec = {"support": pair[0], "confidence": pair[1]} | ({"top": top} if top else {})
    comment = "" if top else "Every rule that passes these thresholds is listed."
    return Proposal("rules", "rules", [spec], 30, comment, terms, confirm=confirm, topics=["rules"])


def _one_rule(rule: Rule, terms: list[Term], *, confirm: bool = False) -> Proposal:
    comment = "This rule's support, confidence and lift are shown."
    return Proposal(
        "rule", "rules", [{"rule": rule_name(rule)}], 10, comment, terms, confirm=confirm, topics=["rules"]
    )
