"""Sorts every sentence of a handout: the requests that no check covers, and all the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from grader.authoring.background import is_background
from grader.authoring.languages import looks_like_an_order
from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.results import rows_named
from grader.authoring.steps import Force, Step, Term, text_of
from grader.catalog.tests import kind_and_method

STEM = 5  # letters
RESTATED = 0.7  # of the words of a line of the marking scheme, if it only repeats the tasks
MOST_OF_IT = 0.7  # of a sentence; so long a part is not quoted again
# `Interpret the kNN on the test rows` is not answered by a check that the kNN or the split is there.
_SETTING_UP = ("split", "time_split", "fit", "scale", "standardise", "balance")
_CHECKABLE = ("metric", "family", "test", "figure")
_OF_PROSE = ("best", "conclusion", "words", "pages", "sections")


@dataclass
class Uncovered:
    work: list[str] = field(default_factory=list)
    writing: list[str] = field(default_factory=list)  # questions, explanations and conclusions
    covered: list[str] = field(default_factory=list)  # a check is taken to cover them, and quotes another
    passed_over: list[str] = field(default_factory=list)  # background, options, handing in and repeats
    asks_for_prose: bool = False


def uncovered(steps: Sequence[Step], proposals: Sequence[Proposal]) -> Uncovered:
    """Each sentence goes into one of the lists, unless a check quotes it."""
    kept = [proposal for proposal in proposals if not proposal.left_out]
    topics = {topic for each in kept for topic in each.topics}
    found, said = Uncovered(), list[set[str]]()
    of_another_task = _of_another_task(steps, kept)
    for sentence in (list(own) for _, own in groupby(steps, key=lambda step: id(step.sentence))):
        first, own = sentence[0], list(filter(_is_required, sentence))
        answering = _drafted_from(sentence, kept) if first in of_another_task else kept
        covered = [step for step in own if _is_covered(step, answering)]
        lacking = [step for step in own if step not in covered and not _is_an_aside(step, topics)]
        lacking = [] if lacking and is_background(own, topics) else lacking
        details = [text for step in covered for text in _details(step, kept)]
        details = details or ([] if lacking else _stated_values(first, answering))
        if (lacking or details) and not _repeats(first.sentence, said):
            listed = found.work if details or not any(map(_is_to_write, lacking)) else found.writing
            listed.append(_line(first, [*_clauses(own, lacking), *details] if covered else []))
        elif not _drafted_from(sentence, kept):
            (found.covered if covered else found.passed_over).append(_line(first, []))
        found.asks_for_prose |= any(map(_is_to_write, [*covered, *lacking]))
        said += [_stems(first.sentence)] if own or details else []
    found.asks_for_prose |= any(each.type in _OF_PROSE for each in kept)
    return found


def _is_required(step: Step) -> bool:
    """It is part of an instruction or a question, and is not optional."""
    has_its_form = step.ending == "?" or looks_like_an_order(step.sentence[0].word.key)
    is_asked = step.is_instruction or (has_its_form and not step.is_title)
    return is_asked and (any(term.force for term in step.terms) or _asks_what_may_be(step))


def _stated_values(step: Step, kept: Sequence[Proposal]) -> list[str]:
    """As in `the pass mark for F1 is 0.6`: in any mood, a number beside what could be checked is a demand."""
    terms, used = step.sentence, {term for each in kept for term in (*each.terms, *each.also)}
    is_offered = step.is_optional or any(term.cues("optional", "example") for term in terms)
    if is_offered or step.is_title or not any(map(_is_checkable, terms)):
        return []
    numbers = (t for t in terms if t.word.is_digits and t not in used and not _is_a_label(t))
    left_open = _methods_left_open(kept)
    methods = [term.text for term in terms if term.force and term.name("family") in left_open]
    return [*methods, *(_with_its_name(term) for term in numbers if term.force or term.is_denied)]


def _methods_left_open(kept: Sequence[Proposal]) -> set[str]:
    """Those that the solution fits, where the checks take any method."""
    fits = [each for each in kept if each.type == "fit"]
    return {topic for each in fits for topic in each.topics}.difference(*(e.specs[0]["model"] for e in fits))


def _is_checkable(term: Term) -> bool:
    return any(map(term.name, _CHECKABLE)) and not term.cues("of_anything")


def _asks_what_may_be(step: Step) -> bool:
    """`Explain what could go wrong` is no less required for its `could`, nor an order for a later `may`."""
    is_to_write = step.ending == "?" or (step.verb == "write" and step.terms[0].name("verb") == "write")
    is_offered = step.is_optional or any(term.cues("optional") for term in step.sentence)
    hedge = next((term for term in step.sentence if term.cues("may", "example", "not")), None)
    is_an_order = step.sentence[0] is step.terms[0] and bool(step.terms[0].name("verb"))
    if is_an_order and hedge and hedge.cues("may") and hedge is not step.terms[0]:
        return not is_offered
    return is_to_write and not is_offered and hedge in step.terms[1:]


def _of_another_task(steps: Sequence[Step], kept: Sequence[Proposal]) -> set[Step]:
    """Where the solution works on other data too: the steps from where the handout turns to it."""
    data = next((each for each in kept if each.is_one_of_several), None)
    found, is_away, has_begun = set[Step](), False, False
    for step in steps if data else ():
        names = {term.name("set") for term in step.sentence} - {None}
        if data and data.specs[0]["set"][0] in names:
            is_away, has_begun = False, True
        elif step.is_instruction and (names or (has_begun and _takes_up_other_data(step))):
            is_away = True
        if is_away:
            found.add(step)
    return found


def _takes_up_other_data(step: Step) -> bool:
    return _takes_up_the_data(step) and not step.named("rows") and not step.cues("split")


def _drafted_from(sentence: Sequence[Step], kept: Sequence[Proposal]) -> list[Proposal]:
    return [each for each in kept if each.terms and each.terms[0].step in sentence]


def _is_covered(step: Step, kept: Sequence[Proposal]) -> bool:
    is_beyond_setting_up = step.verb in ("show", "plot", "write") or step.ending == "?"
    answering = (each for each in kept if not (is_beyond_setting_up and each.type in _SETTING_UP))
    if any(not set(step.terms).isdisjoint([*each.terms, *each.also]) for each in answering):
        return True
    if _takes_up_the_data(step):
        return any(each.type == "data" and _is_its_set(step, each) for each in kept)
    return not step.verb and bool(step.cues("free"))


def _takes_up_the_data(step: Step) -> bool:
    verbs = [term for term in step.named("verb") if term.name("verb") == step.verb]
    is_loading = verbs[0].cues("loading") if verbs else step.terms[0].cues("data", "loading")
    return is_loading and bool(step.cues("data") or step.named("set"))


def _is_its_set(step: Step, data: Proposal) -> bool:
    return all(term.name("set") in data.specs[0].get("set", ()) for term in step.named("set"))


def _is_an_aside(step: Step, topics: set[str]) -> bool:
    """It is about handing in, the course's aims or the list that follows, or it says nothing by itself."""
    leads_a_list = step.ending == ":" and not step.verb and step.cues("following")
    if step.sentence[0].cues("aims") or leads_a_list or _says_nothing(step):
        return True
    names = {term.name(kind) for kind in _CHECKABLE for term in step.named(kind)}
    has_substance = names - topics or step.cues("writing", "figure", "results", "pages", "words")
    return bool(step.cues("handing_in")) and not has_substance


def _says_nothing(step: Step) -> bool:
    """As the first step of `import and read the file` does, and `why or why not?`."""
    is_doubled = any(term.step.verb == step.verb for term in step.terms[-1].after[:1])
    words = step.terms[1:] if is_doubled else step.terms
    return all(term.cues("which", "and", "or", "not") for term in words)


def _is_to_write(step: Step) -> bool:
    is_a_question = step.ending == "?" or step.sentence[0].cues("which")
    return is_a_question or ((step.verb == "write" or bool(step.cues("writing"))) and not _is_code(step))


def _is_code(step: Step) -> bool:
    return any(term.cues("code") for term in step.sentence)


def _details(step: Step, kept: Sequence[Proposal]) -> Iterator[str]:
    """Of a step that a check comes from: each number, metric, test or figure that no check is about."""
    used = {term for each in kept for term in (*each.terms, *each.also)}
    is_of_a_model = step.named("family") and not step.named("test")  # whose p-value is not a test's
    topics = {topic for each in kept if not (is_of_a_model and each.type == "test") for topic in each.topics}
    # An exception, as in `all but id, with k = 3`, may seem to deny the setting after it.
    firm = (t for t in step.terms if t.force == Force.ASKED or (t.is_denied and "=" in t.gap))
    for term in (term for term in firm if term not in used):
        if term.word.is_digits and not _is_a_label(term):
            yield _with_its_name(term)
        elif _names_another(term, topics) or (term.name("kernel") and not term.cues("shape")):
            yield term.text
    yield from _other_rows(step, kept)


def _other_rows(step: Step, kept: Sequence[Proposal]) -> Iterator[str]:
    """As in `the training and test accuracy`, where only one of them has a check."""
    metrics = {term.name("metric") for term in step.named("metric")}
    checked = {each.specs[0].get("rows") for each in kept if each.type == "show" and metrics & {*each.topics}}
    named = {rows for term in step.named("metric") for rows in rows_named(term)}
    if step.verb == "show" and len(named) > 1 and checked and None not in checked:
        yield from (term.text for term in step.named("rows") if term.name("rows") in named - checked)


def _names_another(term: Term, topics: set[str]) -> bool:
    test = kind_and_method(term.name("test") or "")[0]
    names = {term.name("metric"), term.name("figure"), test} - {None, ""}
    return (
        bool(names)
        and names.isdisjoint(topics)
        and not term.cues("of_anything")
        and term.step.verb != "choose"
    )


def _with_its_name(number: Term) -> str:
    """As in `k = 9`, `12 months` and the whole of `60:20:20`."""
    run = [number]
    while (before := run[0].before[:1]) and _is_a_ratio(before[0], run[0]):
        run.insert(0, before[0])
    while (after := run[-1].after[:1]) and _is_a_ratio(run[-1], after[0]):
        run.append(after[0])
    name = [t for t in run[0].before[:1] if t.name("setting") or t.name("parameter") or "=" in run[0].gap]
    units = (
        t for t in number.after[:1] if not (t.gap.strip(" -") or t.cues("filler", "and", "or", "through"))
    )
    return text_of([*name, *run] if name or run[1:] else [number, *units])


def _is_a_ratio(first: Term, second: Term) -> bool:
    return first.word.is_digits and second.word.is_digits and second.gap.strip(" %") in (":", "/", "-", "–")


def _is_a_label(number: Term) -> bool:
    """As in `step 4` and `5 points`, or a part of a web address."""
    unbroken = takewhile(lambda term: " " not in term.gap, [number, *number.before])
    if any("://" in term.gap for term in unbroken):
        return True
    is_numbering = not number.is_percent and any(t.cues("part") for t in number.before[:1])
    return is_numbering or any(t.cues("marks") for t in number.after[:1])


def _stems(sentence: Sequence[Term]) -> set[str]:
    words = (term for term in sentence if not (term.values and _is_a_label(term) and term.bracket))
    return {term.word.key[:STEM] for term in words if not term.cues("filler", "marks")}


def _repeats(sentence: Sequence[Term], said: Sequence[set[str]]) -> bool:
    """An earlier sentence is the same, or this gives the points for what the earlier ones ask."""
    stems = _stems(sentence)
    has_points = sentence[-1].cues("marks") and sentence[-1].bracket is not None
    return stems in said or (has_points and len(stems & set().union(*said)) > RESTATED * len(stems))


def _clauses(sentence: Sequence[Step], lacking: Sequence[Step]) -> Iterator[str]:
    """Steps that follow one another make one."""
    for run in (run for is_lacking, run in groupby(sentence, key=lacking.__contains__) if is_lacking):
        terms = [term for step in run for term in step.terms]
        yield text_of(terms[:-1] if terms[1:] and terms[-1].cues("and", "through") else terms)


def _line(step: Step, parts: Sequence[str]) -> str:
    text = text_of(step.sentence) + (step.ending if step.ending in ("?", ":") else "")
    rest = "; ".join(dict.fromkeys(parts))
    return f"{text} [not checked: {rest}]" if 0 < len(rest) < MOST_OF_IT * len(text) else text
