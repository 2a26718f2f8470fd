"""What a handout asks for, as questions that the drafting puts to it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, islice, takewhile

from grader.authoring.steps import Force, Step, Term
from grader.facts.statistics.tested import RESIDUALS
from grader.facts.statistics.variables import key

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
        return max(term.force for term in self.terms)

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

    @cached_property
    def terms(self) -> list[Term]:
        return [term for step in self.steps for term in step.terms]

    def cues(self, *names: str) -> list[Term]:
        """Those that are not left open, the firmest first."""
        return firmest(term for step in self.steps for term in step.cues(*names))

    def stating(self, *values: float) -> list[Term]:
        return firmest(term for term in self.terms if term.force and term.values.intersection(values))

    def choices(self, kind: str) -> list[Choice]:
        """A mere mention counts in a title, beside an instruction, or where no instruction names its kind."""
        left_open = {term.name(kind) for term in self.terms if not term.force and not term.is_denied}
        sentences = {id(step.sentence): step.sentence for step in self.steps}.values()
        found = [choice for sentence in sentences for choice in _choices(sentence, kind) if choice.force]
        is_named = any(choice.step.is_instruction for choice in found)
        return [
            choice
            for choice in found
            if choice.force == Force.ASKED or left_open.isdisjoint(choice.names)
            if not is_named or choice.step.is_title or any(t.step.is_instruction for t in choice.step.item)
        ]


def firmest(terms: Iterable[Term]) -> list[Term]:
    return sorted(terms, key=lambda term: -term.force)


def _choices(sentence: Sequence[Term], kind: str) -> Iterator[Choice]:
    """`A, B or C` is one choice, and `A, B and C` are three. `A, B and C, or another` leaves all open."""
    terms = [term for term in sentence if term.name(kind) and not _is_incidental(term, kind)]
    links = list(map(_link, terms, terms[1:]))
    for at in reversed(range(len(links) - 1)):
        links[at] = "or" if (links[at], links[at + 1]) == (",", "or") else links[at]
    is_open = bool(terms) and any(term.cues("or") and "," in term.gap for term in terms[-1].after[:1])
    start = 0
    for end, link in enumerate([*links, ""][: len(terms)], 1):
        if link != "or":
            group, start = tuple(terms[start:end]), end
            names = tuple(dict.fromkeys(str(term.name(kind)) for term in group))
            yield Choice(group, names, is_open or _has_unnamed(group))


def is_one_of_two(term: Term) -> bool:
    return _has_unnamed([term])


def _has_unnamed(group: Sequence[Term]) -> bool:
    """As in `the elbow or the silhouette` and `normality, by a Q-Q plot or Shapiro-Wilk`."""
    figures = (t.before[1] for t in group if t.before[1:] and t.before[0].cues("or") and not t.name("figure"))
    following = group[-1].after[:2]  # `and/or`
    is_joined = any(each.cues("or") and "/" in each.gap for each in following)
    return (
        is_joined
        or any(each.cues("or") for each in _beside(group))
        or any(each.name("figure") and each not in group for each in figures)
    )


def _beside(group: Sequence[Term]) -> list[Term]:
    return [*group[0].before[:1], *group[-1].after[:1]]


def _link(first: Term, second: Term) -> str:
    """The last conjunction between them decides. What stands in brackets of its own is passed over."""
    between = first.after[: first.after.index(second)]
    between = [term for term in between if term.bracket in (None, first.bracket, second.bracket)]
    conjunction = next((term for term in reversed(between) if term.cues("and", "or")), None)
    if conjunction:
        is_near = between[::-1].index(conjunction) <= MOST_BETWEEN
        return "or" if conjunction.cues("or") and is_near else ""
    if not between and "/" in second.gap:
        return "or"
    return "," if len(between) <= MOST_BETWEEN and any("," in t.gap for t in [*between, second]) else ""


def count_in(terms: Iterable[Term], noun: str) -> Term | None:
    """As in `two of these` and `at least two models`, where `noun` is the cue `models`."""
    for term in (term for term in terms if term.force and term.values and min(term.values) in range(1, 10)):
        follows = term.after[:2]
        if any(each.cues(noun) for each in follows) or any(each.cues("among") for each in follows[:1]):
            return term
    return None


def is_on_offer(term: Term) -> bool:
    """As in `any of`, `one of` and `between`, where even a list with `and` leaves the choice open."""
    leading = (each for each in term.before if each.step is term.step)
    is_free = any(not _is_of_the_seed(each) for each in term.step.cues("free"))
    offering = (each for each in leading if not any(t.name("share") for t in each.after[:1]))  # `one fifth`
    return is_free or any(each.name("number") == "1" or each.cues("between") for each in offering)


def _is_of_the_seed(free: Term) -> bool:
    """As in `with any seed`, but not in `the seed and the proportion are up to you`."""
    sides = (
        takewhile(lambda term: not term.values, side[:MOST_BETWEEN]) for side in (free.before, free.after)
    )
    near = [free, *(term for side in sides for term in side)]
    return any(term.cues("seed") for term in near) and not any(term.cues("proportion") for term in near)


def _is_incidental(term: Term, kind: str) -> bool:
    """`100 trees` names no model, `mean silhouette` no mean, and `polynomial features` no kernel."""
    before, after = term.before[:1], [each for each in term.after[:1] if not each.gap.strip()]
    if kind == "family" and term.name("setting"):
        return any(
            each.word.is_digits or each.name("family") or each.name("setting") for each in before
        ) or any(each.name("setting") for each in after)
    if kind == "kernel" and term.cues("shape"):
        return not _speaks_of_kernels(term)
    if kind == "family" and term.cues("shape"):
        return _speaks_of_kernels(term)
    if kind == "metric" and term.cues("counted"):
        return not any(each.cues("how_many") for each in term.before[:MOST_BETWEEN])
    if kind == "metric" and term.cues("of_anything"):
        speaks_of_clusters = any(each.cues("cluster") for each in term.step.sentence)
        return not speaks_of_clusters or any(each.name("metric") for each in after)
    return False


def _speaks_of_kernels(term: Term) -> bool:
    """As in `linear, polynomial and RBF kernels`, and `an SVM (linear)`."""

    def is_listed(each: Term) -> bool:
        is_an_article = each.cues("filler") and len(each.text) < 3
        return bool(each.name("kernel") or each.cues("and", "or") or is_an_article) and not each.cues(
            "kernel"
        )

    ends = (each for side in (term.before, term.after) for each in islice(dropwhile(is_listed, side), 1))
    touching = (each for each in (*term.before[:1], *term.after[:1]) if each.name("family") == "svm")
    return any(each.cues("kernel") for each in ends) or any(
        "," not in term.gap + each.gap for each in touching
    )


def columns_in(terms: Sequence[Term]) -> set[str]:
    """The keys of the columns that these words name, a model's residuals among them."""
    columns = {key(name) for term in terms if term.force and (name := term.name("column"))}
    return columns | ({RESIDUALS} if any(term.cues("residuals") for term in terms) else set())


def is_a_means(step: Step) -> bool:
    """As in `compute the means, and fill the gaps with them`, where nothing is said to be shown."""
    later = {term.step.verb for term in step.terms[-1].after}
    is_bare = any(term.cues("compute") for term in step.named("verb"))
    return is_bare and "show" not in later and not later.isdisjoint(("fit", "prepare", "choose"))


def choosing_words(step: Step) -> list[Term]:
    """As in `choose k`, `tuning` and `the best k`."""
    return firmest(
        term
        for term in step.terms
        if term.force
        if term.cues("tuned")
        or term.name("verb") == step.verb == "choose"
        or (term.cues("best") and any(t.name("setting") or t.name("parameter") for t in _around(term)))
        or (term.cues("cross_validation") and _follows_a_parameter(term))
    )


def _follows_a_parameter(term: Term) -> bool:
    """As in `lambda by cross-validation`."""
    link, *earlier = term.before or [term]
    return link.cues("among", "criterion") and any(each.name("parameter") for each in earlier[:1])


def _around(term: Term) -> list[Term]:
    """Indonesian puts a link between a noun and its adjective: `k yang terbaik`."""
    return [*islice(dropwhile(lambda each: each.cues("link"), term.before), 1), *term.after[:1]]


def values_beside(name: Term) -> Values | None:
    """As in `K = 3, 5 and 7`, `a depth of at most 3` and `at least 25 starts`."""
    leading = _numbers(name.before) if not name.gap.strip(" -") else []
    if leading and "=" not in "".join(term.gap for term in name.after[:1]):
        leading = _without_anothers(leading, leading[-1].before[:1])
        return _values(leading[::-1], leading[-1].before[:2])
    skipped = list(takewhile(lambda term: not term.values, name.after))
    is_near = len(skipped) <= MOST_BEFORE_A_VALUE and not any(map(_ends_a_phrase, skipped))
    following = _numbers(name.after[len(skipped) :]) if is_near else []
    following = _without_anothers(following, following[-1].after[:1]) if following else []
    return _values(following, [*skipped, *name.before[:1], name]) if following else None


def _without_anothers(run: list[Term], beyond: Sequence[Term]) -> list[Term]:
    """In `depth 3 and 100 trees`, each setting has one of the numbers."""
    is_anothers = len(run) > 1 and any(term.name("setting") and "," not in term.gap for term in beyond)
    return _numbers(run[:-1]) if is_anothers else run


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
    is_range = any(term.cues("about", "between") for term in around) or any(
        term.cues("or", "through") or {*term.gap} & {*"-–.…:"} for term in run[1:]
    )
    return Values(tuple(term for term in run if term.values), bound, not is_range)
