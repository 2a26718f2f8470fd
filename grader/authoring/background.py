"""Sentences that look like requests and only tell: the story, remarks, and what a column holds."""

from collections.abc import Sequence

from grader.authoring.steps import Step, Term


def is_background(sentence: Sequence[Step], topics: set[str]) -> bool:
    """`topics` are those of the checks."""
    if sentence[0].ending == "?":
        return False
    return (
        _is_a_definition(sentence[0].sentence)
        or _is_a_story(sentence)
        or _is_a_remark(sentence)
        or all(_recalls_a_check(step, topics) for step in sentence)
    )


def _is_a_definition(terms: Sequence[Term]) -> bool:
    """As in `age: in years`, `2 = married`, and `the columns are: age: in years`."""
    if any(_gives_an_order(term) for term in terms):
        return False
    first, item = terms[0], terms[0].step.item
    colon = next((at for at, term in enumerate(terms) if at and ":" in term.gap), 0)
    is_led = colon and not any(term.name("verb") for term in terms[:colon]) and _is_defined(terms[colon])
    is_a_code = first.word.is_digits and first is item[0] and _has_a_separator(first) and not first.step.verb
    return bool(is_led) or _is_defined(item[0]) or is_a_code


def _gives_an_order(term: Term) -> bool:
    """`Count of visits` gives none, and `plot it` does."""
    verb = None if term.name("column") else term.name("verb")
    can_open = not term.before or term.gap.strip() or term.before[0].cues("and")
    is_a_noun = term.cues("noun") and term.before and verb not in ("plot", "prepare")
    is_a_verb = verb and can_open and not is_a_noun
    return bool(is_a_verb or term.name("family")) or term.cues("must", "removed", "used")


def _is_defined(term: Term) -> bool:
    return bool(term.name("column")) and _has_a_separator(term)


def _has_a_separator(term: Term) -> bool:
    """`age = 40` gives a value, and no meaning."""
    if not term.after:
        return term.step.ending == ":"
    mark = term.after[0].gap.strip(" `*'\"(")
    return mark in (":", "-", "–", "—") or (mark == "=" and not term.after[0].word.is_digits)


def _is_a_story(sentence: Sequence[Step]) -> bool:
    """As in `they want to cut costs and make a profit`."""
    terms = sentence[0].sentence
    return terms[0].cues("others") and not any(term.cues("must", "addressed") for term in terms)


def _is_a_remark(sentence: Sequence[Step]) -> bool:
    """As in `you will notice a gap` and `age might matter`: nothing in it is to be done."""
    terms = sentence[0].sentence
    if terms[0].name("verb") or any(step.verb and step.named("verb") for step in sentence):
        return False
    is_ordered = any(term.force and term.cues("must") for term in terms)
    return any(term.cues("remark") or (term.cues("may") and not is_ordered) for term in terms)


def _recalls_a_check(step: Step, topics: set[str]) -> bool:
    """As in `the test RMSE carries marks`."""
    metrics = {term.name("metric") for term in step.named("metric")}
    return bool(step.cues("graded") and metrics) and metrics <= topics and step.verb in (None, "fit")
