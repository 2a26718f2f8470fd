"""Which numbers to ask for that belong to no model or test, such as an entropy or a count of rows."""

import re
from collections.abc import Collection, Iterator, Sequence

from grader.authoring.proposals.proposal import Proposal
from grader.authoring.request import Request, columns_in, is_a_means
from grader.authoring.steps import Step, Term
from grader.authoring.survey import Survey
from grader.catalog.metrics import is_result, metric_type
from grader.facts.events import RandomEvent
from grader.facts.models import Model
from grader.facts.statistics.variables import key
from grader.language import verbatim
from grader.linking.literals import typed_in
from grader.reading.mention import Mention

WEIGHT = 30  # of all of them together, at most
MOST_VALUES = 12
STEM = 5  # letters; `entropi` and `entropy` are one word
FEWEST_DIGITS = 2
TOLERANCE = 0.001  # the usual one, as a share
_OF_RULES = ("support", "confidence", "lift")
_DUMP = re.compile(r"\b(describe|summary2?|info|head|tail|glimpse)\(")
_QUOTED = re.compile(r"""(["'])(.*?)\1""")


def _fixed_values(found: Survey) -> Iterator[tuple[str, Mention]]:
    """With their names. Only what comes before any random draw is the same in everyone's work."""
    case = found.case
    draws = [event.cell for event in case.evidence.record.of(RandomEvent) if event.decisive]
    for mention in case.evidence.printed:
        name = " ".join(re.findall(r"\w+", " ".join(dict.fromkeys([mention.row, mention.label]))))
        is_fixed = not draws or (mention.place.cell or 0) < min(draws)
        if name and is_fixed and _is_telling(mention) and not typed_in(case.linker, (mention,)):
            yield name, mention


def _is_telling(mention: Mention) -> bool:
    """The 1.00 on the diagonal of a table of correlations is in any such table."""
    return mention.number.digits >= FEWEST_DIGITS and mention.number.value not in (0, 1)


def printed_values(found: Survey) -> dict[str, Mention]:
    """By name, those that are no setting and no model's result."""
    case, named = found.case, dict[str, Mention]()
    for name, mention in _fixed_values(found):
        if not mention.is_setting:
            named.setdefault(name, mention)
    unexplained = {name: mention for name, mention in named.items() if not case.explanations_of(mention)}
    return {name: each for name, each in unexplained.items() if each.subject.metric not in _OF_RULES}


def own_values(found: Survey) -> dict[str, Mention]:
    """Without what the handout's cells print, and what a library lists beside all else about a table."""
    printed = printed_values(found).items()
    own = ((name, each) for name, each in printed if not found.case.is_given(each.place.cell))
    return {name: each for name, each in own if not _is_dumped(name, each, found)}


def _is_dumped(name: str, mention: Mention, found: Survey) -> bool:
    """Its cell asks for an overview, and did not write its label."""
    code = found.case.evidence.code.source(mention.place.cell)
    return bool(_DUMP.search(code)) and not _is_written(name, code)


def _is_written(name: str, code: str) -> bool:
    return {word for _, text in _QUOTED.findall(code) for word in re.findall(r"\w+", text)} >= {*name.split()}


def _named_outright(
    steps: Sequence[Step], checked: Collection[Model], found: Survey
) -> Iterator[tuple[str, tuple[Mention, list[Term]]]]:
    """A step has every word of the solution's own label. An effect size may also equal a model's R²."""
    case = found.case
    for name, mention in _fixed_values(found):
        stems = [word[:STEM] for word in re.findall(r"[^\W\d_]+", name.lower())]
        is_own = _is_written(name, case.evidence.code.source(mention.place.cell))
        if (
            not is_own
            or mention.subject.metric
            or mention.number.step >= 1
            or case.is_given(mention.place.cell)
        ):
            continue
        if any(each.model in checked or each.model.task == "test" for each in case.explanations_of(mention)):
            continue
        for step in steps if len("".join(stems)) > 2 and not found.variables.is_original(name) else ():
            terms = [
                next((t for t in step.terms if t.force and t.word.key.startswith(s)), None) for s in stems
            ]
            if all(terms):
                yield name, (mention, list(filter(None, terms)))


def asked(request: Request, checked: Collection[Model], found: Survey) -> list[Proposal]:
    """Those whose label has a word of a step that says what to work out."""
    steps = [
        step for step in request.steps if step.verb == "show" and step.is_instruction and not is_a_means(step)
    ]
    words = [term for step in steps for term in step.terms if term.force and _tells(term)]
    matched = dict(_named_outright(steps, checked, found))
    for name, mention in own_values(found).items():
        if _is_of_an_unnamed_pair(mention, steps, found):
            continue
        is_a_column = found.variables.is_original(name)  # then only the code says what the number is
        code = found.case.evidence.code.source(mention.place.cell) if is_a_column else ""
        said = re.findall(r"\w+", f"{name} {mention.context} {code}")
        what = "_".join(each for each in said if not found.variables.is_original(each))
        stems = {word[:STEM] for word in what.lower().split("_")}
        if terms := [term for term in words if term.word.key[:STEM] in stems]:
            matched[name] = mention, terms
    if len(matched) > MOST_VALUES:  # a whole table, of which a student may show another part
        return []
    return [_value(name, mention, terms, len(matched)) for name, (mention, terms) in matched.items()]


def _is_of_an_unnamed_pair(mention: Mention, steps: Sequence[Step], found: Survey) -> bool:
    """A cell of a table of correlations is asked for only where a step names both of its columns."""
    pair = {key(mention.row), key(mention.label)}
    is_a_pair = len(pair) == 2 and all(map(found.variables.is_original, pair))
    return is_a_pair and not any(pair <= columns_in(step.sentence) for step in steps)


def _tells(term: Term) -> bool:
    """A column's name, or a word such as `of`, does not say what was worked out."""
    metric = term.name("metric")
    is_no_score = metric is not None and metric_type(metric).takes == "model" and not is_result(metric)
    is_a_quantity = is_no_score or term.name("test") == "correlation"
    return term.is_plain or is_a_quantity or term.cues("of_anything", "rows")


def suggested(found: Survey) -> Iterator[Proposal]:
    """Only where the solution has nothing else to check."""
    printed = {} if found.models or found.tests else own_values(found)
    for name, mention in printed.items() if len(printed) <= MOST_VALUES else ():
        yield _value(name, mention, [], len(printed))


def _value(name: str, mention: Mention, terms: list[Term], count: int) -> Proposal:
    number, scale = mention.number, 100 if mention.number.percent else 1
    spec = {"name": name, "equals": number.value / scale}
    is_coarse = number.step < 1 and number.step / 2 > TOLERANCE * abs(number.value)
    comment = "The solution's own number. Remove this if a correct student may get another."
    words = "-".join(name.split()[:4])
    return Proposal(
        words, "value", [spec], min(6, WEIGHT / count), comment, terms, verbatim(name), True, topics=[name],
        rounding=float(f"{number.step / 2 / scale:.1g}") if is_coarse else 0,
    )  # fmt: skip
