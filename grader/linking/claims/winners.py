"""Whether what a sentence names as best, highest or lowest is so in some table of the work."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.catalog.methods import METHODS
from grader.catalog.metrics import METRICS
from grader.document.model import Place
from grader.language import Message, catalogue, say, verbatim
from grader.linking.claim import Verdict
from grader.linking.claims.values import Value, likeness
from grader.linking.claims.work import Work, nearest_first
from grader.reading.prose.models import STEP, Owner
from grader.reading.prose.superlatives import Superlative
from grader.terms import Metric

_ONE_SIDED = ("precision", "recall", "specificity")  # each is raised at the cost of another


@dataclass(frozen=True)
class Contest:
    """The named one against the first of its table."""

    own: Value  # the best of those that the sentence names
    top: Value

    @property
    def is_won(self) -> bool:
        own, top = self.own.number, self.top.number
        return abs(own.value - top.value) <= max(own.step, top.step) / 2 * (own.step != top.step)


def judge_superlative(said: Superlative, place: Place, work: Work) -> tuple[Owner, Verdict]:
    """By value first: of the owners that the words may mean, one that wins is the one meant."""
    named = said.metrics or _usual_metrics(said)
    contests = [(owner, each) for owner in said.owners for each in _contests(said, owner, named, place, work)]
    for owner, contest in contests:
        if contest.is_won:
            return owner, _of_a_win(said, contest, [each for other, each in contests if other is owner])
    if not contests:
        return said.owners[0], Verdict()
    owner, lost = contests[0]
    if not lost.own.is_theirs:
        return owner, Verdict(reason=work.doubt)
    if lost.own.metric == "p_value":  # a factor goes by its best level, or by a test of them all
        return owner, Verdict()
    if not said.names_criterion and (said.is_choice or _wins_otherwise(said, owner, place, work)):
        return owner, Verdict()
    is_vague = said.is_of_two and not said.names_criterion
    return owner, Verdict("unverified" if is_vague else "contradicted", lost.top.place, _why(said, lost))


def _of_a_win(said: Superlative, won: Contest, contests: Sequence[Contest]) -> Verdict:
    """With no metric named, a lead in precision or recall alone is no proof of being best."""
    telling = [each for each in contests if each.own.metric not in _ONE_SIDED and each.own.is_theirs]
    if said.metrics or not telling or any(each.is_won for each in telling):
        return Verdict("supported", won.own.place)
    return Verdict("unverified", telling[0].top.place, _why(said, telling[0]))


def _usual_metrics(said: Superlative) -> list[Metric]:
    """What `best` and `lowest error` may be measured by."""
    wanted = ("lower",) if said.is_of_error else ("lower", "higher")
    # A number of clusters is fairly chosen in other ways, and the WSS always favours more of them.
    left_out = ("silhouette", "wss") if any("k" in owner.settings for owner in said.owners) else ("wss",)
    return [name for name, metric in METRICS.items() if metric.better in wanted and name not in left_out]


def _wins_otherwise(said: Superlative, owner: Owner, place: Place, work: Work) -> bool:
    """It quotes one score, but may have been chosen by another."""
    return any(contest.is_won for contest in _contests(said, owner, _usual_metrics(said), place, work))


def _contests(
    said: Superlative, owner: Owner, metrics: Sequence[Metric], place: Place, work: Work
) -> list[Contest]:
    """Among the values that the student saw. Only where those hold no contest, among what the run gave."""
    owned = (v if v.owner else replace(v, owner=v.whose) for v in work.measuring(metrics) if v.whose)
    values = [value for value in nearest_first(owned, place) if _competes(said, owner, value)]
    for is_seen in (True, False):
        tables = _tables([value for value in values if value.is_seen == is_seen])
        contests = [contest for table in tables if (contest := _contest(said, owner, table))]
        if contests:
            as_stated = [each for each in contests if each.own.rows == said.rows is not None]
            by_class = [each for each in contests if each.own.part not in ("", "macro", "weighted", "micro")]
            overall = [each for each in contests if each not in by_class]
            return as_stated or (contests if said.metrics else overall)
    return []


def _competes(said: Superlative, named: Owner, value: Value) -> bool:
    """A model that is named by its settings competes only with those that have such a setting."""
    has_rows = value.rows == said.rows or value.rows is None or (not said.rows and value.rows != "train")
    has_rows = has_rows or {value.rows, said.rows} == {"test", "validation"}
    has_average = not said.average or value.part == said.average
    owner = value.owner
    is_rival = named.settings.keys() & owner.settings.keys() if named.settings else owner.family or owner.name
    is_among = not said.among or any(likeness(each, value.owner) for each in said.among)
    is_a_result = value.rows != "mixed" and not value.is_of_a_fold
    return bool(has_rows and has_average and is_rival and is_among and is_a_result)


def _tables(values: list[Value]) -> Iterator[list[Value]]:
    """Each output that compares several owners, and then the outputs that show one each, taken together."""
    columns: dict[object, list[Value]] = defaultdict(list)
    for value in values:
        columns[value.output, value.metric, value.rows, value.part].append(value)
    apart: dict[object, list[Value]] = defaultdict(list)
    for column in columns.values():
        if any(value.owner != column[0].owner for value in column):
            yield column
        else:
            first = column[0]
            apart[
                first.metric, first.rows or "test", first.part, first.number.value > 1 and _is_share(first)
            ] += column
    yield from apart.values()


def _is_share(value: Value) -> bool:
    return value.metric in METRICS and METRICS[value.metric].is_share


def _contest(said: Superlative, named: Owner, table: list[Value]) -> Contest | None:
    metric = METRICS.get(table[0].metric or "")
    better = metric.better if metric else None
    wants = {"most": "higher", "least": "lower", "best": better, "worst": _opposite(better)}[said.direction]
    if said.is_of_two and len({repr(value.owner) for value in table}) != 2:
        return None
    fit = max(likeness(named, value.owner) for value in table)
    own = [value for value in table if likeness(named, value.owner) == fit or _is_version(named, value)]
    if not wants or not fit or len(own) == len(table):
        return None
    pick = max if wants == "higher" else min
    size = abs if table[0].metric in ("coefficient", "correlation") else float
    return Contest(*(pick(values, key=lambda value: size(value.number.value)) for values in (own, table)))


def _is_version(named: Owner, value: Value) -> bool:
    """`Random forest` also means `Random forest (tuned)`."""
    return (
        bool(named.name and likeness(named, value.owner))
        and named.name in value.owner.name
        and not named.settings
    )


def _opposite(better: str | None) -> str | None:
    return {"higher": "lower", "lower": "higher"}.get(better or "")


def _why(said: Superlative, lost: Contest) -> Message:
    key = "claims.not_last" if said.direction == "worst" else "claims.not_first"
    return say(
        key, other=_name(lost.top), shown=lost.top.short_text, named=_name(lost.own), own=lost.own.short_text,
        measure=_measure(lost.own.metric or ""), place=lost.top.place.message(),
    )  # fmt: skip


def _measure(metric: Metric) -> Message:
    return say(f"terms.{metric}") if f"terms.{metric}" in catalogue("en") else verbatim(metric)


def _name(value: Value) -> Message:
    """As the output has it, with the settings that tell it from its rivals."""
    owner, known = value.owner, catalogue("en")
    is_labelled = owner.name and value.is_seen
    if STEP in owner.settings and not is_labelled:
        return verbatim(str(owner.settings[STEP]))
    if is_labelled or f"terms.{owner.family}" not in known or owner.family == "other":
        name = verbatim(value.label) if owner.name else say("claims.the_model")
    else:
        name = say(f"terms.{owner.family}")
    telling = (
        METHODS[owner.family].telling if owner.family in METHODS and not value.is_seen else owner.settings
    )
    settings = [
        say(f"terms.{setting}_is", value=owner.settings[setting])
        for setting in telling
        if setting in owner.settings and f"terms.{setting}_is" in known
    ]
    return (
        say("terms.with_settings", name=name, settings=settings)
        if settings and not _has_digits(value)
        else name
    )


def _has_digits(value: Value) -> bool:
    return bool(value.owner.name) and any(map(str.isdecimal, value.label))
