"""Find what each stated number measures, and how firmly the words say so."""

from grader.linking.claims.fact import RULE_MEASURES
from grader.linking.claims.models import ANY_MODEL, Phrase
from grader.linking.claims.rows import rows_around, rows_in_scope, rows_near
from grader.linking.claims.runs import Run, measure_of
from grader.linking.claims.sentences import Sentence, Token, rule_in
from grader.linking.claims.statement import Extreme, Statement

_QUALIFIERS = (
    "mean",
    "min",
    "max",
    "prediction",
)  # beside a metric these describe it; alone they are the measure
_EXTREMES: tuple[Extreme, ...] = ("least", "most")
_FARTHEST = 18  # tokens between a measure's name and its value
_MOST_STRANGE_WORDS = 3  # between the two, for the binding to be firm


def measure_at(sentence: Sentence, run: Run, runs: list[Run], since: int) -> int | None:
    """The token that names what `run` measures: one right after it, or the nearest before it."""
    if (after := _measure_after(sentence, run)) is not None:
        return after
    taken = {each.named_at for each in runs} | {_measure_after(sentence, each) for each in runs}
    start = max(since, run.first - _FARTHEST, sentence.clause(run.first).start)
    found = [at for at in range(start, run.first) if measure_of(sentence.at(at)) and at not in taken]
    metrics = [at for at in found if "metric" in sentence.at(at).meaning]
    if metrics and measure_of(sentence.at(found[-1])) in _QUALIFIERS:
        return metrics[-1]
    return found[-1] if found else None


def measured(sentence: Sentence, run: Run, at: int) -> Statement:
    """The statement of a number whose measure is named at `at`."""
    token, gap, lead = (
        sentence.at(at),
        sentence.tokens[at + 1 : run.first],
        sentence.tokens[max(at - 2, 0) : at],
    )
    is_root = token.name("metric") == "mse" and any(each.cues("root") for each in lead)
    is_other = any(each.cues("foreign") and not each.cues("change") for each in (*lead[-1:], *gap))
    is_cut_off = any(each.cues("not") or (each.cues("means") and not each.cues("link")) for each in gap)
    is_close = sum(each.is_strange for each in gap) <= _MOST_STRANGE_WORDS + 2 * (len(run.numbers) > 1)
    beside = (*lead, *gap[:3]) if "metric" in token.meaning and not sentence.says("among") else ()
    extremes = {kind for kind in _EXTREMES for each in beside if each.cues(kind)}
    # In `laju terkecil memberi MSE` the superlative is another noun's.
    is_anothers = len(lead) == 2 and lead[0].cues(*_EXTREMES) and lead[1].cues("link")
    return Statement(
        run.numbers[0],
        "rmse" if is_root else measure_of(token),
        is_firm=is_close and not (is_other or is_cut_off),
        rows=rows_near(sentence, at)
        or rows_around(sentence, run, at + 1)
        or rows_in_scope(sentence, run.first),
        extreme=extremes.pop() if len(extremes) == 1 and not is_anothers else None,
        is_direct=not sentence.at(at - 1).cues("difference") or any(each.cues("becomes") for each in gap),
        is_mean=any(each.name("quantity") == "mean" for each in (*lead, *gap)),
    )


def described(sentence: Sentence, run: Run, since: int) -> Statement | None:
    """A percentage whose measure is told in everyday words: `explains 76%`, `93% correctly`."""
    number = run.numbers[0]
    if not number.percent:
        return None
    rows = rows_around(sentence, run, since) or rows_in_scope(sentence, run.first)
    names_variance = sentence.says("variance", start=run.last, end=run.last + 6)
    if names_variance or sentence.says("explains", start=since, end=run.last + 4):
        if any(
            _is_component(token) or token.cues("component") or token.name("family") == "pca"
            for token in sentence.tokens
        ):
            return Statement(number, "variance_share", is_firm=True)
        is_of_a_variable = any(
            token.is_unknown and not token.key.isalpha() for token in sentence.tokens[: run.first]
        )
        return Statement(number, "r2", not (is_of_a_variable or sentence.says("together", "not")), rows=rows)
    is_accuracy = since == 0 and sentence.says("correct", start=run.last, end=run.last + 7)
    is_of_a_class = any(token.is_strange for token in sentence.tokens[run.last + 1 : run.last + 4])
    return Statement(number, "accuracy", not is_of_a_class, rows=rows) if is_accuracy else None


def continued(
    sentence: Sentence, run: Run, since: int, last: Statement | None, phrases: list[Phrase]
) -> Statement:
    """A number that goes on with the measure of `last`: `the tree has an accuracy of 0.9 and kNN has 0.8`."""
    number, gap = run.numbers[0], sentence.tokens[since : run.first]
    metrics = {token.name("metric") for token in sentence.tokens} - {None}
    if len(metrics) == 1 and not (since and last and last.is_firm):  # `1.76 units (MAE)`
        return Statement(number, metrics.pop())
    if last is None or last.measure is None or (not since and last.number.step != number.step):
        return Statement(number)
    is_change = any(token.cues("change") for token in gap[-4:]) and not sentence.at(run.last + 1).cues(
        "becomes"
    )
    if since and number.percent and is_change:  # `a drop of 15%`
        return Statement(number, last.measure, last.is_firm, is_direct=False)
    names_rows = any("rows" in token.meaning for token in gap)
    names_model = any(since <= phrase.first and phrase.is_named for phrase in phrases)
    names_components = last.measure == "variance_share" and any(
        _is_component(t) or t.cues("together") for t in gap
    )
    is_alike = (number.percent, number.step >= 1) == (last.number.percent, last.number.step >= 1)
    is_parallel = (names_rows or names_model or names_components) and sum(t.is_strange for t in gap) <= 2
    is_only = len({token.name("metric") for token in sentence.tokens[: run.first]} - {None}) <= 1
    rows = rows_around(sentence, run, since) or (None if names_rows else last.rows)
    return Statement(number, last.measure, last.is_firm and is_alike and is_parallel and is_only, rows=rows)


def is_in_doubt(sentence: Sentence, run: Run, statement: Statement, at: int | None) -> bool:
    """Ways of speaking in which a number near a measure is often not one of its values."""
    number, measure = run.numbers[0], statement.measure
    gap = () if at is None else sentence.tokens[at + 1 : run.first]
    strange = sum(token.is_strange for token in gap)
    if measure in RULE_MEASURES:  # a threshold, or the support of one item
        return sentence.says("floor") or (strange > 0 and not rule_in(sentence.tokens))
    if measure == "prediction_interval":  # a width, or a centre
        return len(run.numbers) != 2
    if measure == "prediction" or (
        measure == "silhouette" and not statement.is_mean and _names_a_cluster(sentence, run)
    ):
        return True
    if run.shape == "range" and max(each.digits for each in run.numbers) <= 2:  # a rule of thumb
        return not (number.percent and sentence.says("ranges")) or sentence.says("means", start=run.last)
    if at is None:
        return len(run.numbers) > 1 and not sentence.says("respectively")
    is_shared = len(run.numbers) == 1 and sentence.at(at - 1).cues("and") and measure_of(sentence.at(at - 2))
    is_share = sentence.at(run.last + 1).cues("of") and measure_of(sentence.at(run.last + 2))
    if is_shared or is_share:  # `the mean of precision and recall`, `0,7 dari RMSE pohon`
        return True
    if any(token.cues("change") for token in gap) and number.digits < 3 and not number.percent:
        return True
    # With no model named, the other words may say whose value it is.
    is_anyones = statement.models == (ANY_MODEL,) and "metric" in sentence.at(at).meaning
    return is_anyones and strange > number.digits // 4


def _measure_after(sentence: Sentence, run: Run) -> int | None:
    """`93% test accuracy`, `121 weights`; but not a measure that has a value of its own."""
    at = run.last + 1 + ("rows" in sentence.at(run.last + 1).meaning)
    following = sentence.at(at + 1)
    is_linked = following.key in ("=", ":", "(") or following.cues("link", "of")
    has_own = following.number or (is_linked and sentence.at(at + 2).number)
    is_measure = measure_of(sentence.at(at)) not in (None, *_QUALIFIERS)
    return at if run.role == "result" and is_measure and not has_own else None


def _is_component(token: Token) -> bool:
    return (token.name("name") or token.key).startswith("pc")


def _names_a_cluster(sentence: Sentence, run: Run) -> bool:
    """`the setosa cluster`, `klaster 2`"""
    for at, token in enumerate(sentence.tokens[: run.last + 4]):
        is_named = (
            sentence.at(at - 1).is_strange or sentence.at(at + 1).is_strange or sentence.at(at + 1).number
        )
        is_counted = (
            sentence.at(at - 1).number or sentence.at(at - 1).name("number") or token.key.endswith("nya")
        )
        if token.cues("group") and token.cues("numbered") and is_named and not is_counted:
            return True
    return False
