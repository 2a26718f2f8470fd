"""The `rules` check, and the baskets that it stands on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from grader.checks.case import Case
from grader.checks.check_type import CheckType
from grader.checks.model import Item, Outcome
from grader.checks.observing import fault, joined, met, missing, suspected, unsure, worst_of
from grader.course.specs import Rules
from grader.facts.events import FitEvent
from grader.facts.measurement import Measurement
from grader.facts.models import Model
from grader.language import Message, say
from grader.linking.baskets import Baskets, Rule, course_baskets, own_baskets, rule_name, rules_shown
from grader.linking.links import TELLING_DIGITS, Linker, telling_digits
from grader.linking.literals import typed_in
from grader.reading.mention import Mention
from grader.reading.numbers import agrees
from grader.terms import Basis, Metric

MEASURES: tuple[Metric, ...] = ("support", "confidence", "lift")
Listed = dict[Rule, list[Mention]]  # the rules of one list, each with its numbers
_MINER = Model("rules", {}, 0, "unsupervised")


class _Basket:
    """The baskets that the student's rules are judged on, and each shown number's rule."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.course = course_baskets(next(filter(None, map(case.data.table, case.data_spec.set))))
        shown = rules_shown(case.evidence.mentions, self.course)
        self.named = [(rule, mention) for rule, mention in shown if not mention.is_setting]
        self.unnamed = [mention for rule, mention in self.named if rule is None]
        self.cells = {mention.place.cell for rule, mention in self.named if rule}
        self.own = own_baskets(case.evidence.record, self.course)
        self.used = max([self.course, *self.own], key=self._agreement)

    def _agreement(self, baskets: Baskets) -> tuple[int, bool]:
        is_right = baskets in self.own and baskets.contents == self.course.contents
        return self._right_values(baskets, self.named), is_right

    def right_values_in(self, rules: Listed) -> int:
        return self._right_values(self.used, ((rule, mention) for rule in rules for mention in rules[rule]))

    def _right_values(self, baskets: Baskets, named: Iterable[tuple[Rule | None, Mention]]) -> int:
        """How many of the rules' measures on these baskets are shown, each counted once."""
        measured = ((rule, baskets.measures(rule), mention) for rule, mention in named if rule and rule[0])
        right = {
            (rule, metric)
            for rule, measures, mention in measured
            for metric in MEASURES
            if self.shows(mention, metric, measures[metric])
        }
        return len(right)

    def shows(self, mention: Mention, metric: Metric, value: float, linker: Linker | None = None) -> bool:
        if mention.subject.metric not in (metric, None):
            return False
        readings = ((linker or self.case.linker).showing(value * f, metric, f) for f in (1, 100))
        return any(mention is other for reading in readings for other in reading)


def check_baskets(label: Message, case: Case) -> Outcome:
    basket = _Basket(case)
    if basket.used.contents != basket.course.contents:
        sizes = {"found": len(basket.used), "wanted": len(basket.course)}
        key = "other_baskets" if len(basket.used) == len(basket.course) else "other_basket_count"
        return fault(label, "wrong_data", say(f"checks.{key}", **sizes))
    has_true_lift = any(
        basket.shows(mention, "lift", basket.course.measures(rule)["lift"])
        and not typed_in(case.linker, (mention,))
        for rule, mention in basket.named
        if rule and rule[0]
    )
    if has_true_lift or basket.used in basket.own:
        return met(label)
    return unsure(label, case.blind() or say("checks.rows_unknown"), likely=bool(basket.named))


def check_rules(spec: Rules, case: Case) -> Outcome:
    basket, linker = _Basket(case), case.linker_for(spec)
    if spec.rule:
        rule = basket.course.rule_in(spec.rule)
        assert rule is not None  # the course has refused a rule with unknown items
        numbers = [mention for named, mention in basket.named if named in (rule, None)]
        return joined(_Measure(rule, metric, numbers, basket, linker).outcome() for metric in MEASURES)
    if unread := [block for block, _ in case.evidence.unread if block.place.cell in basket.cells]:
        return unsure(say("checks.rule_list_label"), say("checks.too_long", place=unread[0].place.message()))
    return _listing(spec, basket, linker)


def top_rules(rules: list[Rule], count: int | None, baskets: Baskets) -> list[Rule]:
    """Those that are among so many with the highest lift, however ties are broken."""
    if count is None or count >= len(rules):
        return rules
    lifts = {rule: round(baskets.measures(rule)["lift"], 9) for rule in rules}
    first_left_out = sorted(lifts.values(), reverse=True)[count]
    return [rule for rule in rules if lifts[rule] > first_left_out]


@dataclass
class _Measure:
    """One measure of one rule, and the numbers that may show it."""

    rule: Rule
    metric: Metric
    mentions: Sequence[Mention]
    basket: _Basket
    linker: Linker

    def __post_init__(self) -> None:
        self.case, self.value = self.basket.case, self.basket.used.measures(self.rule)[self.metric]
        self.names = {"name": say(f"terms.{self.metric}"), "model": rule_name(self.rule)}
        self.label = say("terms.of_model", **self.names)
        self.expected = say("checks.own_value", values=[self.value], more="")
        self.of_rule = {id(mention) for named, mention in self.basket.named if named == self.rule}
        self.mentions = sorted(self.mentions, key=lambda mention: id(mention) not in self.of_rule)
        self.labelled = [mention for mention in self.mentions if mention.subject.metric == self.metric]

    def outcome(self) -> Outcome:
        return self._typed_wrongly() or self._right() or self._wrong() or self._absent()

    def _is_right(self, mention: Mention) -> bool:
        return self.basket.shows(mention, self.metric, self.value, self.linker)

    def _typed(self, mention: Mention, truth: Measurement | None = None) -> Outcome | None:
        why = typed_in(self.case.linker, (mention,), truth)
        return suspected(self.label, "hardcoded_result", why, mention) if why else None

    def _typed_wrongly(self) -> Outcome | None:
        """A wrong value that is typed in stands, even if a list further on has the right one."""
        wrong = (each for each in self.labelled if id(each) in self.of_rule and not self._is_right(each))
        return next(filter(None, map(self._typed, wrong)), None)

    def _right(self) -> Outcome | None:
        for mention in filter(self._is_right, self.mentions):
            if id(mention) in self.of_rule or self._may_stand_alone(mention):
                item = Item(self.label, True, mention.number.text, self.expected, mention.place)
                truth = Measurement(_MINER, self.metric, (self.value,))
                return self._typed(mention, truth) or Outcome((item,))
        return None

    def _may_stand_alone(self, mention: Mention) -> bool:
        """A number that names no rule must name the measure or be long, and the rule must show no other."""
        is_named = mention.subject.metric or self.linker.is_named_in_code(self.metric, mention)
        has_another = any(id(each) in self.of_rule for each in self.labelled)
        return bool(is_named or telling_digits(mention) >= TELLING_DIGITS) and not has_another

    def _slip(self, mention: Mention) -> str | None:
        for metric, slip, value in self.basket.used.slips(self.rule):
            if metric == self.metric and self.basket.shows(mention, metric, value):
                return slip
        return None

    def _wrong(self) -> Outcome | None:
        for mention in self.labelled:
            slip, typed = self._slip(mention), typed_in(self.case.linker, (mention,))
            if id(mention) in self.of_rule or typed or (slip and self.metric != "support"):
                return self._mistake(mention, slip, None if slip else typed)
        return None

    def _mistake(self, mention: Mention, slip: str | None, typed: Message | None) -> Outcome:
        text = mention.number.text
        cause = say(f"mistakes.{slip}") if slip else say("mistakes.unknown", right=[self.value])
        why = say("checks.wrong_metric", **self.names, shown=text, place=mention.place.message(), cause=cause)
        place, quote = self.case.evidence.computing(self.metric, mention) or (mention.place, mention.quote)
        kind = "hardcoded_result" if typed else "wrong_metric"
        basis: Basis = "derived" if slip else "read"
        item = Item(self.label, False, text, self.expected, place, typed or why, f"{self.metric}:{slip}")
        return Outcome((replace(item, kind=kind, quote=quote, basis=basis),))

    def _absent(self) -> Outcome:
        is_unread = any(map(self._may_be_it, self.mentions))
        if is_unread or self.labelled:
            return unsure(self.label, say("checks.not_found", **self.names), likely=is_unread)
        return missing(
            self.label, "missing_metric", say("checks.missing_metric", **self.names), among="values"
        )

    def _may_be_it(self, mention: Mention) -> bool:
        """Whether a number is this rule's and has no label, or agrees with this measure and no other."""
        measures = self.basket.used.measures(self.rule)
        is_bare = id(mention) in self.of_rule and not (mention.subject.metric or mention.label)
        agreeing = [name for name in measures if agrees(mention.number, measures[name])]
        return is_bare or agreeing == [self.metric]


def _listing(spec: Rules, basket: _Basket, linker: Linker) -> Outcome:
    """Judge the list of rules, taking the output whose rules are closest to the wanted ones."""
    label = say("checks.rule_list_label")
    passing = basket.used.rules(spec.support or 0, spec.confidence)
    wanted = top_rules(passing, spec.top, basket.used)
    lists = [rules for rules in _lists(basket) if len(rules) >= min(2, spec.top or 2, len(passing))]
    if not lists:
        if sum(mention.subject.metric == "lift" for mention in basket.unnamed) > 1:
            return unsure(label, say("checks.rule_list_unclear"), likely=True)
        return fault(label, "missing_metric", say("checks.no_rule_list"), basis="read")

    def distance(rules: Listed) -> tuple[int, int]:
        return len(wanted - rules.keys()) + len(rules.keys() - passing), -basket.right_values_in(rules)

    listed = min(lists, key=distance)
    mentions = _mentions_in(listed)
    first = mentions[0]
    if len(mentions) >= 2 * len(MEASURES) and all(_is_literal(each, basket.case) for each in mentions):
        why = say("checks.hardcoded", shown=first.number.text, place=first.place.message())
        return suspected(label, "hardcoded_result", why, first)
    alike = [listed, *(rules for rules in lists if rules.keys() == listed.keys())]
    measures = _measures(alike, wanted or passing, basket, linker)
    unread = (each for each in basket.unnamed if each.output == first.output)
    if set(wanted) - listed.keys() and any(each.subject.metric in MEASURES for each in unread):
        return joined([*measures, unsure(label, say("checks.rule_list_unclear"), first.place, likely=True)])
    if set(wanted) - listed.keys() and (used := _support_mined(basket.case)) > (spec.support or 0) + 1e-9:
        why = say("checks.other_support", used=used, wanted=spec.support)
        return joined([*measures, fault(label, "missing_configuration", why, first.place, basis="read")])
    return joined([*measures, _check_complete(listed, wanted, passing, label, measures)])


def _support_mined(case: Case) -> float:
    """The least support that a library was last given, or 0."""
    given = [
        fit.settings.get("support") for fit in case.evidence.record.of(FitEvent) if fit.family == "rules"
    ]
    return next((each for each in reversed(given) if isinstance(each, float)), 0)


def _lists(basket: _Basket) -> list[Listed]:
    outputs: dict[int, Listed] = defaultdict(lambda: defaultdict(list))
    for rule, mention in basket.named:
        if rule:
            outputs[mention.output][rule].append(mention)
    return [listed for rules in outputs.values() for listed in (rules, *_blocks(rules))]


def _mentions_in(listed: Listed) -> list[Mention]:
    return [mention for of_rule in listed.values() for mention in of_rule]


def _measures(alike: list[Listed], wanted: list[Rule], basket: _Basket, linker: Linker) -> list[Outcome]:
    """Judge each measure of the listed rules. Each may stand in its own list of the same rules."""
    rules, outcomes = [rule for rule in alike[0] if rule in wanted], []
    for metric in MEASURES if rules else ():
        naming = (each for each in alike if any(m.subject.metric == metric for m in _mentions_in(each)))
        listed = next(naming, alike[0])
        outcomes.append(worst_of(_Measure(r, metric, listed[r], basket, linker).outcome() for r in rules))
    return outcomes


def _is_literal(mention: Mention, case: Case) -> bool:
    cell, code = mention.place.cell, case.evidence.code
    return mention.number.value in code.literals(cell) or any(code.typed(mention.number, cell))


def _blocks(rules: Listed) -> list[Listed]:
    """Split an output by its titles. It may list all candidate rules, and then those that pass."""
    blocks: dict[str, Listed] = defaultdict(lambda: defaultdict(list))
    for rule, numbers in rules.items():
        for mention in numbers:
            blocks[mention.context][rule].append(mention)
    return list(blocks.values())


def _check_complete(
    listed: Listed, wanted: list[Rule], passing: list[Rule], label: Message, measures: list[Outcome]
) -> Outcome:
    first = next(iter(listed.values()))[0]
    absent = [rule for rule in wanted if rule not in listed]
    extra = [rule for rule in listed if rule not in passing]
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
