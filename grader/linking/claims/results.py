"""Judge a stated result against the outputs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, permutations
from statistics import fmean

from grader.language import say
from grader.linking.claims.code import Code
from grader.linking.claims.excuses import is_a_gap, is_shown_by_name
from grader.linking.claims.fact import Fact
from grader.linking.claims.facts import Facts
from grader.linking.claims.models import ANY_MODEL, is_model, likeness
from grader.linking.claims.precision import Interval, covers, interval, is_round, is_slip, matches, scaled_by
from grader.linking.claims.runs import is_whole
from grader.linking.claims.statement import Statement
from grader.linking.claims.verdict import UNVERIFIED, Verdict, contradicted, supported
from grader.reading.mention import Number
from grader.terms import OF_A_CLASSIFIER, OF_A_REGRESSION

# These may be stated as a fraction or as a percentage.
RATES = {
    "r2", "mape", "accuracy", "precision", "recall", "specificity", "f1", "auc", "importance", "support",
    "confidence", "variance_share", "adjusted_r2", "kappa", "cumulative", "correlation", "silhouette",
}  # fmt: skip
# These are of some variable, so the sentence and the output have to name the same one.
_OF_A_VARIABLE = {
    "mean", "median", "sd", "min", "max", "correlation", "importance", "prediction", "weights", "cumulative",
    "cluster_means", "cluster_sizes", "confusion_matrix", "p_value", "clusters", "noise_points",
}  # fmt: skip
_SCORES = (*OF_A_REGRESSION, *OF_A_CLASSIFIER)
_COUNTED = {"trees", "weights", "missing"}
_ALSO = {
    "prediction_interval": ("limit",),
    "limit": ("prediction_interval",),
    "cumulative": ("variance_share",),
}
_LANDMARKS = (-1, 0, 0.5, 1, 50, 100)  # what explanations of a metric quote
_MOST_PAIRED = 40  # values whose differences are tried


def judge_result(statement: Statement, facts: Facts, code: Code, stated: list[Number]) -> Verdict:
    """`stated` holds the values that the report has just given, which a change may be worked out from."""
    verdict = _judge(statement, facts, code, stated)
    excuses = (may_mean_otherwise, is_shown_by_name, is_a_gap)
    is_excused = verdict.word == "contradicted" and any(excuse(statement, facts) for excuse in excuses)
    return UNVERIFIED if is_excused else verdict


def may_mean_otherwise(statement: Statement, facts: Facts) -> bool:
    """Where some words went unread, a number is wrong only if no reading of them would explain it."""
    number, pool = statement.number, facts.measuring(statement.measure or "")
    names = {part for fact in _fitting(statement, pool) for name in fact.names for part in name.split(">")}
    if names.issuperset(statement.unread):
        return False
    if is_round(number) or any(_matches(statement, fact) for fact in (*pool, *facts.agreeing(number))):
        return True
    as_derived = replace(statement, is_change=True, is_mean=True)
    rests = (replace(f.number, value=(100 if f.number.value > 1 else 1) - f.number.value) for f in pool)
    if _derived(as_derived, pool, pool, []) or any(matches(number, rest, scaled=True) for rest in rests):
        return True
    is_slipped = any(is_slip(number, fact.number, scaled=True) for fact in pool)
    return statement.is_narrowed and bool(pool) and not is_slipped


def _judge(statement: Statement, facts: Facts, code: Code, stated: list[Number]) -> Verdict:
    number, measure = statement.number, statement.measure
    if measure in facts.crowded:
        near = _fitting(statement, [fact for fact in facts.agreeing(number) if fact.measure == measure])
        return next((supported(fact.place) for fact in near if _matches(statement, fact)), UNVERIFIED)
    pool = facts.measuring(measure, *_ALSO.get(measure, ())) if measure else []
    fitting, is_named = _by_name(statement, _fitting(statement, pool))
    sure = [fact for fact in fitting if _is_sure(statement, fact)]
    # Beside an output that names the model, one that does not counts only if it adds something.
    others = [fact for fact in fitting if not _is_sure(statement, fact)]
    is_labelled = not all(fact.is_guess for fact in sure)
    usable = sure + [
        f for f in others if not is_labelled or not (f.is_repeat or f.number.digits < number.digits - 1)
    ]
    found = next((fact for fact in _expected(statement, usable) if _matches(statement, fact)), None)
    found = found or _derived(statement, usable, pool, stated)
    if found:
        is_telling = statement.is_firm or is_named or number.digits >= (3 if len(usable) > 2 else 2)
        return supported(found.place) if is_telling else UNVERIFIED
    if elsewhere := _unlabelled(statement, facts, sure, pool):
        return supported(elsewhere.place) if _is_same_thing(statement, elsewhere) else UNVERIFIED
    if any(_may_be_source(statement, fact) for fact in facts.agreeing(number)):
        return UNVERIFIED
    # In `from A for the tree to B`, B is some other model's.
    if statement.is_change and statement.is_direct and any(_matches(statement, fact) for fact in pool):
        return UNVERIFIED
    against = sure or _presumed(statement, usable, code)
    against = [fact for fact in against if _is_firm(statement, fact)]
    if against and _may_contradict(statement, code, is_named) and not _is_of_other_rows(statement, against):
        return _against(statement, _expected(statement, against) or against)
    return _by_slip(statement, usable, pool, facts)


def _may_be_source(statement: Statement, fact: Fact) -> bool:
    """Whether a value that agrees with the number has nothing in its label to rule it out."""
    if fact.measure == "importance" and statement.measure in _SCORES:  # it is told as a change in a score
        return _matches(statement, fact)
    is_other = (
        fact.subject.metric not in (None, statement.measure)
        or (statement.rows and fact.subject.rows not in (None, statement.rows))
        or all(likeness(model, fact.subject) == "other" for model in statement.models)
    )
    # A value that is surely of this measure has been weighed already, by its variable and its rank.
    is_weighed = fact.measure is not None and (fact.measure == statement.measure or not fact.is_guess)
    return not (is_other or is_weighed or fact.is_repeat) and _matches(statement, fact)


def _is_firm(statement: Statement, fact: Fact) -> bool:
    """A score with no rows named is the test score, which no training or validation score contradicts."""
    is_of_a_search = any(model.settings for model in statement.models)
    is_other_score = statement.measure in _SCORES and statement.measure != "r2" and not statement.rows
    is_other_score = is_other_score and fact.subject.rows not in (None, "test", *statement.rows_hinted)
    return not is_other_score or is_of_a_search or is_slip(statement.number, fact.number, scaled=True)


def _expected(statement: Statement, facts: list[Fact]) -> list[Fact]:
    """Those of the values that the number may quote as they stand."""
    if not statement.is_direct or (statement.number.percent and statement.measure in ("mse", "rmse", "mae")):
        return []
    if statement.is_mean and all(model.settings for model in statement.models):
        columns = Counter((fact.output, fact.label) for fact in facts if "mean" not in fact.label.lower())
        facts = [fact for fact in facts if columns[fact.output, fact.label] < 2]
    return _extremes(facts, statement.extreme) if statement.extreme and not statement.is_change else facts


def _unlabelled(statement: Statement, facts: Facts, sure: list[Fact], pool: list[Fact]) -> Fact | None:
    """An output that may be the number's source, though it does not say what it measures."""
    number = statement.number
    fact = facts.unlabelled(number, scaled=number.percent or statement.measure in RATES)
    if fact is None or (fact.is_guess and fact.measure == statement.measure):
        return None
    if all(likeness(model, fact.subject) == "other" for model in statement.models) and sure:
        return None
    if not sure:
        return fact
    is_anothers = number.digits >= 3 and any(_matches(statement, each) for each in pool)
    is_data = bool(fact.names) and not is_model(fact.subject)
    fewest_digits = 4 + (len(facts.outputs[fact.output]) > 20) if is_data else 2 + is_whole(number)
    is_chance = number.digits < fewest_digits
    return None if (is_anothers and fact.names) or is_chance else fact


def judge_coefficient(number: Number, facts: Facts) -> Verdict:
    """A term of a fitted equation. Rearranged equations are common, so only a slip contradicts."""
    pool = facts.measuring("intercept", "slope")
    found = next((fact for fact in pool if matches(number, fact.number)), None)
    found = found or facts.unlabelled(number, scaled=False)
    if found:
        return supported(found.place)
    opposite = facts.unlabelled(scaled_by(number, -1), scaled=False) if number.digits >= 4 else None
    slip = next((fact for fact in pool if is_slip(number, fact.number)), opposite)
    return _against(Statement(number), [slip]) if slip else UNVERIFIED


def _is_rate(statement: Statement, fact: Fact) -> bool:
    return statement.number.percent or statement.measure in RATES or fact.measure in RATES


def _matches(statement: Statement, fact: Fact) -> bool:
    forms = [fact.number, scaled_by(fact.number, -1)] if statement.is_unsigned else [fact.number]
    scaled = _is_rate(statement, fact)
    return any(matches(statement.number, form, scaled=scaled, hedged=statement.is_hedged) for form in forms)


def _fitting(statement: Statement, pool: list[Fact]) -> list[Fact]:
    """The values that may be of the stated model and rows."""
    own = [
        fact for fact in pool if any(likeness(model, fact.subject) != "other" for model in statement.models)
    ]
    if statement.rows is None:
        return own
    # A plain `RMSE` beside an `OOB RMSE` is not the out-of-bag one.
    said = {(fact.output, fact.model) for fact in own if fact.subject.rows == statement.rows}
    return [
        fact
        for fact in own
        if fact.subject.rows == statement.rows
        or (fact.is_guess if fact.subject.rows else (fact.output, fact.model) not in said)
    ]


def _is_sure(statement: Statement, fact: Fact) -> bool:
    same_rows = statement.rows in (None, fact.subject.rows) or (statement.rows, fact.subject.rows) == (
        "test",
        None,
    )
    same_rows = same_rows or (statement.measure, statement.rows, fact.subject.rows) == ("r2", "train", None)
    return same_rows and any(likeness(model, fact.subject) == "same" for model in statement.models)


def _presumed(statement: Statement, usable: list[Fact], code: Code) -> list[Fact]:
    """Outputs that name no model still show the value of one that the code fits, outside any grid."""
    is_fitted = all(
        model.family in (None, *code.families) and all(code.is_only(*pair) for pair in model.settings.items())
        for model in statement.models
    )
    unnamed = replace(statement, models=(ANY_MODEL,))
    return [fact for fact in usable if is_fitted and _is_sure(unnamed, fact)]


def _by_name(statement: Statement, facts: list[Fact]) -> tuple[list[Fact], bool]:
    """Keep the values of the variable, class or rule that the sentence names, if it names just one."""
    known = frozenset().union(*(fact.names for fact in facts))
    if statement.listed:
        index, count = statement.listed
        shared = frozenset.intersection(*(fact.names for fact in facts)) if facts else frozenset()
        listed = [name for name in statement.listed_names if name in known - shared]
        if len(listed) == count and index >= 0:
            return [fact for fact in facts if listed[index] in fact.names], True
        return facts, False
    for names in statement.names:
        said = names & known
        if not said:
            if any(">" in name for name in names):
                break
            continue
        most = max(len(fact.names & said) for fact in facts)
        nearest = {fact.names & said for fact in facts if len(fact.names & said) == most}
        if len(nearest) > 1 or statement.is_joint:
            break
        is_about_it = statement.measure in _OF_A_VARIABLE
        return [
            fact for fact in facts if fact.names & said in nearest or not (fact.names or is_about_it)
        ], True
    return facts, False


def groups_of(facts: list[Fact]) -> Iterator[list[Fact]]:
    """Each set of values that a sentence may mean by `the models`: all, those of a table, of a family."""
    groups: dict[object, list[Fact]] = defaultdict(list)
    for fact in facts:
        subject = fact.subject
        for table in (None, fact.output, (fact.output, fact.label)):
            for kind in (None, subject.family, tuple(subject.settings)):
                groups[table, kind, subject.rows].append(fact)
    return (list({id(fact): fact for fact in group}.values()) for group in groups.values())


def _extremes(facts: list[Fact], extreme: str) -> list[Fact]:
    pick = min if extreme == "least" else max
    groups = list(groups_of(facts))
    compared = {group[0].subject.rows for group in groups if len(group) > 1}
    several = [group for group in groups if len(group) > 1 or group[0].subject.rows not in compared]
    ends = [pick(group, key=lambda fact: fact.number.value) for group in several]
    return ends + [
        fact for fact in facts if not is_model(fact.subject) and not fact.is_repeat and len(ends) < 2
    ]


def _derived(statement: Statement, usable: list[Fact], pool: list[Fact], stated: list[Number]) -> Fact | None:
    """The first value from which the number follows by simple arithmetic."""
    for fact, values in _derivations(statement, usable, pool, stated):
        factors = (1, 100) if statement.measure in RATES else (1,)
        for low, high in ((values[0] * factor, values[1] * factor) for factor in factors):
            if covers(statement.number, (low, high), hedged=statement.is_hedged):
                return fact
    return None


def _derivations(
    statement: Statement, usable: list[Fact], pool: list[Fact], stated: list[Number]
) -> Iterator[tuple[Fact, Interval]]:
    for group in groups_of(usable) if statement.is_mean else ():
        lows, highs = zip(*(interval(fact.number) for fact in group), strict=True)
        yield group[0], (fmean(lows), fmean(highs))
    names_one = len(usable) == 1 and bool(statement.names) and bool(usable[0].names & statement.names[0])
    if statement.measure in ("variance_share", "cumulative") and not names_one and not statement.listed:
        for group in groups_of([fact for fact in pool if fact.measure == "variance_share"]):
            lows, highs = zip(*(interval(fact.number) for fact in group), strict=True)
            whole = 100 if highs[0] > 1.01 else 1
            for low, high in zip(accumulate(lows), accumulate(highs), strict=True):
                yield from ((group[0], each) for each in ((low, high), (whole - high, whole - low)))
    if statement.is_change and pool:
        values = {fact.number.value: fact for fact in pool[-_MOST_PAIRED:] + usable[-_MOST_PAIRED:]}
        for first, second in permutations(values.values(), 2):
            rows = {first.subject.rows or "test", second.subject.rows or "test"}
            if len(rows) > 1 and first.model != second.model:
                continue
            yield from (
                (first, each) for each in _changes(interval(first.number), interval(second.number), statement)
            )
        for a, b in permutations([(number.value, number.value) for number in stated], 2):
            yield from ((pool[0], each) for each in _changes(a, b, statement))


def _changes(a: Interval, b: Interval, statement: Statement) -> Iterable[Interval]:
    difference = (a[0] - b[1], a[1] - b[0])
    if not statement.number.percent or statement.measure in RATES:
        yield difference
    if b[1] > 0 and a[1] > 0:
        ratio = (a[0] / b[1], a[1] / b[0]) if b[0] > 0 else (max(a[0] / b[1], 1e3), float("inf"))
        if statement.number.percent and b[0] > 0:
            yield (100 * (ratio[0] - 1), 100 * (ratio[1] - 1))
            yield (100 * (1 - ratio[1]), 100 * (1 - ratio[0]))
        elif not statement.number.percent:
            yield ratio


def _is_same_thing(statement: Statement, fact: Fact) -> bool:
    """Whether an output that does not say what it measures may be taken for the stated value."""
    if all(likeness(model, fact.subject) == "other" for model in statement.models):
        return False
    if statement.number.digits >= 5 or (statement.names and fact.names & frozenset().union(*statement.names)):
        return True
    return statement.is_firm and statement.number.digits >= 2 and not is_whole(statement.number)


def _may_contradict(statement: Statement, code: Code, is_named: bool) -> bool:
    number = statement.number
    has_model = all(map(is_model, statement.models))
    if not statement.is_firm or (
        number.percent and statement.measure not in RATES and not statement.is_change
    ):
        return False
    if statement.measure in _OF_A_VARIABLE and not is_named:
        return statement.measure == "weights" and all(model.settings for model in statement.models)
    if statement.measure in _COUNTED:
        return is_whole(number)
    if is_whole(number) and number.grouped is None and not (has_model and number.value in (0, 1)):
        return False
    if statement.is_change and number.digits < 2:
        return False
    is_stock = number.value in _LANDMARKS or (number.digits <= 2 and code.mentions(number))
    return has_model or is_named or not is_stock


def _is_of_other_rows(statement: Statement, shown: list[Fact]) -> bool:
    """`During training it reached 100%`, where only test scores are shown."""
    hinted = statement.rows_hinted
    return (
        not statement.rows and bool(hinted) and not hinted & {fact.subject.rows or "test" for fact in shown}
    )


def _against(statement: Statement, facts: list[Fact]) -> Verdict:
    number = statement.number

    def distance(fact: Fact) -> tuple[bool, float]:
        is_near = is_slip(number, fact.number, scaled=statement.measure in RATES)
        return not is_near, min(
            abs(abs(fact.number.value) * f - abs(number.value)) for f in (1, 100**number.percent)
        )

    nearest = min(facts, key=distance)
    is_worked_out = statement.is_change or (statement.is_mean and len(facts) > 1)
    key = "claims.does_not_follow" if is_worked_out and distance(nearest)[0] else "claims.output_differs"
    reason = say(key, stated=number.text, shown=nearest.number.text, place=nearest.place.message())
    return contradicted(nearest.place, reason)


def _by_slip(statement: Statement, usable: list[Fact], pool: list[Fact], facts: Facts) -> Verdict:
    """Where the words leave doubt, only a slip away from a value that they point to is wrong."""
    number, related = statement.number, _related(statement, facts)
    found = next((fact for fact in related if _matches(statement, fact)), None)
    if found and number.digits >= 2:
        return supported(found.place)
    if statement.is_change or any(_matches(statement, fact) for fact in pool):
        return UNVERIFIED
    # The fewer the digits, the fewer the values that may be searched before one is close by chance.
    near = usable if len(usable) <= 10 ** min(number.digits - 2, 3) else []
    near = near + related if len(related) <= 2 * 10 ** min(number.digits - 3, 3) else near
    slips = (
        fact
        for fact in near
        if fact.is_small and is_slip(number, fact.number, scaled=_is_rate(statement, fact))
    )
    slip = next(slips, None)
    return _against(statement, [slip]) if slip else UNVERIFIED


def _related(statement: Statement, facts: Facts) -> list[Fact]:
    """The values that share a word with the statement, or are scores of the model that it names."""
    named = facts.named(statement.names[0]) if statement.names else []
    related = [
        fact for fact in named if statement.measure is None or fact.measure in (None, statement.measure)
    ]
    if not statement.is_firm and statement.number.digits >= 3 and all(map(is_model, statement.models)):
        related += [fact for fact in facts.measuring(*_SCORES) if _is_sure(statement, fact)]
    if statement.is_unsigned and not statement.is_firm:  # `each tonne lowers it by 5.2`
        related += facts.measuring("slope")
    return related
