"""The `rules` check, and the baskets that it stands on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Item, Outcome
from grader.checks.observing import fault, joined, met, missing, unsure, worst_of
from grader.course.specs import Rules
from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.language import Message, say
from grader.linking.baskets import Baskets, Rule, course_baskets, own_baskets, rule_name, rules_shown
from grader.linking.links import Linker, telling_digits
from grader.linking.literals import typed_in
from grader.reading.mention import Mention
from grader.reading.numbers import agrees
from grader.terms import Basis, Metric

MEASURES: tuple[Metric, ...] = ("support", "confidence", "lift")
_MINER = Model("rules", {}, 0, "unsupervised")


class _Basket:
    """The baskets that the student's rules are judged on, and each shown number's rule."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.course = course_baskets(next(filter(None, map(case.data.table, case.data_spec.set))))
        self.named = [
            (rule, s) for rule, s in rules_shown(case.evidence.mentions, self.course) if not s.is_setting
        ]
        self.cells = {shown.place.cell for rule, shown in self.named if rule}
        self.own = own_baskets(case.evidence.record, self.course)
        self.used = max([self.course, *self.own], key=self._agreement)

    def _agreement(self, baskets: Baskets) -> tuple[int, bool]:
        is_right = baskets in self.own and baskets.contents == self.course.contents
        return self._right_values(baskets, self.named), is_right

    def right_values_in(self, rules: dict[Rule, list[Mention]]) -> int:
        return self._right_values(self.used, ((rule, shown) for rule in rules for shown in rules[rule]))

    def _right_values(self, baskets: Baskets, named: Iterable[tuple[Rule | None, Mention]]) -> int:
        """How many of the rules' measures on these baskets are shown, each counted once."""
        measured = ((rule, baskets.measures(rule), shown) for rule, shown in named if rule and rule[0])
        right = {
            (rule, metric)
            for rule, measures, shown in measured
            for metric in MEASURES
            if self.shows(shown, metric, measures[metric])
        }
        return len(right)

    def shows(self, shown: Mention, metric: Metric, value: float, linker: Linker | None = None) -> bool:
        if shown.subject.metric not in (metric, None):
            return False
        readings = ((linker or self.case.linker).showing(value * f, metric, f) for f in (1, 100))
        return any(shown is other for reading in readings for other in reading)


def check_baskets(label: Message, case: Case) -> Outcome:
    basket = _Basket(case)
    if basket.used.contents != basket.course.contents:
        sizes = {"found": len(basket.used), "wanted": len(basket.course)}
        key = "other_baskets" if len(basket.used) == len(basket.course) else "other_basket_count"
        return fault(label, "wrong_data", say(f"checks.{key}", **sizes))
    lifts = {
        r
        for r, s in basket.named
        if r
        and r[0]
        and basket.shows(s, "lift", basket.course.measures(r)["lift"])
        and not typed_in(case.linker, (s,))
    }
    return (
        met(label)
        if basket.used in basket.own or lifts
        else unsure(label, case.blind() or say("checks.rows_unknown"), likely=bool(basket.named))
    )


def check_rules(spec: Rules, case: Case) -> Outcome:
    basket, linker = _Basket(case), case.linker_for(spec)
    if spec.rule:
        rule = basket.course.rule_in(spec.rule)
        assert rule is not None  # the course has refused a rule with unknown items
        numbers = [shown for named, shown in basket.named if named in (rule, None)]
        return joined(_measure(rule, metric, numbers, basket, linker) for metric in MEASURES)
    if unread := [block for block, _ in case.evidence.unread if block.place.cell in basket.cells]:
        return unsure(say("checks.rule_list_label"), say("checks.too_long", place=unread[0].place.message()))
    return _listing(basket.used.rules(spec.support or 0, spec.confidence), basket, linker)


def _measure(
    rule: Rule, metric: Metric, numbers: Sequence[Mention], basket: _Basket, linker: Linker
) -> Outcome:
    """A number that names no rule counts only if it, or the code that printed it, names the measure."""
    case, value = basket.case, basket.used.measures(rule)[metric]
    label, expected = (
        say("terms.of_model", name=say(f"terms.{metric}"), model=rule_name(rule)),
        say("checks.own_value", values=[value], more=""),
    )
    of_rule = {id(shown) for named, shown in basket.named if named == rule}
    numbers = sorted(numbers, key=lambda shown: id(shown) not in of_rule)
    for shown in (shown for shown in numbers if id(shown) in of_rule and shown.subject.metric == metric):
        # A wrong value that is typed in stands, even if a list further on has the right one.
        if not basket.shows(shown, metric, value, linker) and (typed := typed_in(case.linker, (shown,))):
            return fault(label, "hardcoded_result", typed, shown.place, shown.quote, basis="read")
    for shown in (shown for shown in numbers if basket.shows(shown, metric, value, linker)):
        named = shown.subject.metric or telling_digits(shown) > 2 or linker.is_named_in_code(metric, shown)
        wrong_beside = (
            any(id(s) in of_rule and s.subject.metric == metric for s in numbers) and id(shown) not in of_rule
        )
        if (named or id(shown) in of_rule) and not wrong_beside:
            if typed := typed_in(case.linker, (shown,), Measurement(_MINER, metric, (value,))):
                return fault(label, "hardcoded_result", typed, shown.place, shown.quote, basis="read")
            return Outcome((Item(label, True, shown.number.text, expected, shown.place),))
    for shown in (shown for shown in numbers if shown.subject.metric == metric):
        slips = [
            slip
            for m, slip, wrong in basket.used.slips(rule)
            if m == metric and basket.shows(shown, m, wrong)
        ]
        typed = typed_in(case.linker, (shown,))
        if id(shown) in of_rule or typed or (slips and metric != "support"):
            cause = say(f"mistakes.{slips[0]}") if slips else say("mistakes.unknown", right=[value])
            values = {"name": say(f"terms.{metric}"), "model": rule_name(rule), "shown": shown.number.text}
            why = say("checks.wrong_metric", **values, place=shown.place.message(), cause=cause)
            kind, why = ("hardcoded_result", typed) if typed and not slips else ("wrong_metric", why)
            item = Item(label, False, shown.number.text, expected, shown.place, why, f"{metric}:{slips[:1]}")
            place, quote = case.evidence.computing(metric, shown) or (shown.place, shown.quote)
            basis: Basis = "derived" if slips else "read"
            return Outcome((replace(item, kind=kind, place=place, quote=quote, basis=basis),))
    names = {"name": say(f"terms.{metric}"), "model": rule_name(rule)}
    unread = any(id(s) in of_rule and not s.subject.metric and not s.label for s in numbers)
    others = [each for name, each in basket.used.measures(rule).items() if name != metric]
    unread = unread or any(
        agrees(s.number, value) and not any(agrees(s.number, v) for v in others) for s in numbers
    )
    if unread or any(shown.subject.metric == metric for shown in numbers):
        return unsure(label, say("checks.not_found", **names), likely=unread)
    return missing(label, "missing_metric", say("checks.missing_metric", **names), among="values")


def _listing(wanted: list[Rule], basket: _Basket, linker: Linker) -> Outcome:
    """The output whose rules are closest to the wanted ones is taken for the list."""
    case, label = basket.case, say("checks.rule_list_label")
    outputs: dict[int, dict[Rule, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    for rule, shown in basket.named:
        if rule:
            outputs[shown.output][rule].append(shown)
    runs = [listed for rules in outputs.values() for listed in (rules, *_blocks(rules))]
    lists = [rules for rules in runs if len(rules) >= min(2, len(wanted))]
    listed = min(
        lists, key=lambda rules: (len(rules.keys() ^ set(wanted)), -basket.right_values_in(rules)), default={}
    )
    if not listed:
        unread = sum(shown.subject.metric == "lift" for rule, shown in basket.named if rule is None) > 1
        if unread:
            return unsure(label, say("checks.rule_list_unclear"), likely=True)
        return fault(label, "missing_metric", say("checks.no_rule_list"), basis="read")
    numbers = [shown for of_rule in listed.values() for shown in of_rule]
    if len(numbers) >= 2 * len(MEASURES) and all(_is_literal(shown, case) for shown in numbers):
        first = numbers[0]
        why = say("checks.hardcoded", shown=first.number.text, place=first.place.message())
        return fault(label, "hardcoded_result", why, first.place, first.quote, basis="read")
    measures, alike = [], [listed, *(rules for rules in lists if rules.keys() == listed.keys())]
    for metric in MEASURES:  # each may have a list of its own
        named = (
            rules for rules in alike if any(s.subject.metric == metric for ns in rules.values() for s in ns)
        )
        source = next(named, listed)
        each = [_measure(rule, metric, source[rule], basket, linker) for rule in listed if rule in wanted]
        measures += [worst_of(each)] if each else []
    output = numbers[0].output
    unread = any(
        rule is None and s.output == output and s.subject.metric in MEASURES for rule, s in basket.named
    )
    if unread and set(wanted) - listed.keys():
        return joined(
            [*measures, unsure(label, say("checks.rule_list_unclear"), numbers[0].place, likely=True)]
        )
    return joined([*measures, _is_complete(listed, wanted, label, measures)])


def _is_literal(shown: Mention, case: Case) -> bool:
    cell, code = shown.place.cell, case.evidence.code
    return shown.number.value in code.literals(cell) or any(code.typed(shown.number, cell))


def _blocks(rules: dict[Rule, list[Mention]]) -> list[dict[Rule, list[Mention]]]:
    """One output may hold two tables, all candidates and then those that pass, under different titles."""
    blocks: dict[str, dict[Rule, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    for rule, numbers in rules.items():
        for shown in numbers:
            blocks[shown.context][rule].append(shown)
    return list(blocks.values())


def _is_complete(
    listed: dict[Rule, list[Mention]], wanted: list[Rule], label: Message, measures: list[Outcome]
) -> Outcome:
    first = next(iter(listed.values()))[0]
    absent, extra = (
        [rule for rule in wanted if rule not in listed],
        [rule for rule in listed if rule not in wanted],
    )
    if not (absent or extra):
        return met(label, place=first.place)
    kind, key = ("missing_metric", "rules_absent") if absent else ("wrong_metric", "rules_extra")
    why = say(f"checks.{key}", rules=[*map(rule_name, absent or extra)])
    # A wrong measure lets the wrong rules through, which is the same mistake.
    wrong = (item for measure in measures[:2] for item in measure.items if item.met is False and item.cause)
    if mistake := next(wrong, None):
        return fault(label, kind, why, first.place, basis=mistake.basis, cause=mistake.cause)
    return fault(label, kind, why, first.place, basis="read")


RULES = CheckType(
    "rules", Rules, "results", check_rules, "Association rules, with support, confidence and lift."
)
