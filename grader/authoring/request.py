"""What a handout asks for, as questions that the drafting puts to it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from grader.authoring.steps import Force, Step, Term

MOST_BETWEEN = 5  # words between two members of one list
MOST_BEFORE_A_VALUE = 3  # words between a setting's name and its value


@dataclass(frozen=True)
class Choice:
    """Things of one kind, of which any one will do. Most often there is only one."""

    terms: tuple[Term, ...]
    names: tuple[str, ...]
    has_unnamed: bool = False  # as in `random forest or another method`

    @property
    def force(self) -> Force:
        return min(term.force for term in self.terms)

    @property
    def step(self) -> Step:
        return self.terms[0].step


@dataclass(frozen=True)
class Values:
    """The numbers that stand beside a name."""

    terms: tuple[Term, ...]
    bound: str | None  # `at_least` or `at_most`
    is_list: bool  # each of them is wanted; not so in `3 or 5` and `2 to 10`

    def among(self, known: Iterable[object]) -> list[float]:
        """As the solution has them. Empty unless it has every one."""
        found = [sorted(term.values.intersection(known)) for term in self.terms]
        return list(dict.fromkeys(value for each in found for value in each)) if all(found) else []


@dataclass(frozen=True)
class Request:
    steps: Sequence[Step] = ()

    @property
    def terms(self) -> list[Term]:
        return [term for step in self.steps for term in step.terms]

    def cues(self, *names: str) -> list[Term]:
        """Those that are not left open, the firmest first."""
        return firmest(term for step in self.steps for term in step.cues(*names))

    def stating(self, *values: float) -> list[Term]:
        return firmest(term for term in self.terms if term.force and term.values.intersection(values))

    def choices(self, kind: str) -> list[Choice]:
        """What is left open anywhere is not asked for by a mere mention elsewhere."""
        left_open = {term.name(kind) for term in self.terms if not term.force and not term.is_denied}
        found = (choice for step in self.steps for choice in _choices(step, kind) if choice.force)
        return [each for each in found if each.force == Force.ASKED or left_open.isdisjoint(each.names)]


def firmest(terms: Iterable[Term]) -> list[Term]:
    return sorted(terms, key=lambda term: -term.force)


def _choices(step: Step, kind: str) -> Iterator[Choice]:
    """`A, B or C` is one choice, and `A, B and C` are three."""
    terms = [term for term in step.terms if term.name(kind) and not _is_incidental(term, kind)]
    links = [_link(step.terms[step.terms.index(a) + 1 : step.terms.index(b) + 1]) for a, b in pairwise(terms)]
    for at in reversed(range(len(links) - 1)):
        links[at] = "or" if (links[at], links[at + 1]) == (",", "or") else links[at]
    start = 0
    for end, link in enumerate([*links, ""][: len(terms)], 1):
        if link != "or":
            group, start = tuple(terms[start:end]), end
            names = tuple(dict.fromkeys(str(term.name(kind)) for term in group))
            yield Choice(group, names, any(each.cues("or") for each in _beside(group)))


def _beside(group: Sequence[Term]) -> list[Term]:
    return [*group[0].before[:1], *group[-1].after[:1]]


def _link(up_to_the_next: Sequence[Term]) -> str:
    *between, last = up_to_the_next
    if len(between) > MOST_BETWEEN or any(term.cues("and") for term in between):
        return ""
    if any(term.cues("or") for term in between) or (not between and "/" in last.gap):
        return "or"
    return "," if any("," in term.gap for term in up_to_the_next) else ""


def _is_incidental(term: Term, kind: str) -> bool:
    """`100 trees` names no model, and `mean silhouette` no mean."""
    before, after = term.before[:1], [each for each in term.after[:1] if not each.gap.strip()]
    if kind == "family" and term.name("setting"):
        return any(
            each.word.is_digits or each.name("family") or each.name("setting") for each in before
        ) or any(each.name("setting") for each in after)
    if kind == "metric" and term.cues("of_anything"):
        speaks_of_clusters = any(each.cues("cluster") for each in term.step.sentence)
        return not speaks_of_clusters or any(each.name("metric") for each in after)
    return False


def values_beside(name: Term) -> Values | None:
    """As in `K = 3, 5 and 7`, `a depth of at most 3` and `at least 25 starts`."""
    leading = _numbers(name.before) if not name.gap.strip(" -") else []
    if leading and "=" not in "".join(term.gap for term in name.after[:1]):
        return _values(leading[::-1], leading[-1].before[:2])
    skipped = list(takewhile(lambda term: not term.values, name.after))
    is_near = len(skipped) <= MOST_BEFORE_A_VALUE and not any(map(_ends_a_phrase, skipped))
    following = _numbers(name.after[len(skipped) :]) if is_near else []
    return _values(following, [*skipped, *name.before[:1], name]) if following else None


def _ends_a_phrase(term: Term) -> bool:
    return "," in term.gap or term.cues("and", "or") or bool(term.name("setting") or term.name("verb"))


def _numbers(terms: Sequence[Term]) -> list[Term]:
    """The numbers that these start with, and the words that join them."""
    run = list(takewhile(lambda term: term.values or term.cues("and", "or", "through"), terms))
    while run and not run[-1].values:
        run.pop()
    return run if run and run[0].values else []


def _values(run: Sequence[Term], around: Sequence[Term]) -> Values:
    bound = next((name for name in ("at_least", "at_most") if any(term.cues(name) for term in around)), None)
    is_range = any(term.cues("or", "through") or {*term.gap} & {*"-–.…:"} for term in run[1:])
    return Values(tuple(term for term in run if term.values), bound, not is_range)
