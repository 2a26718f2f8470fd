"""Whether a handout bars a column from the features. Ask only of one that the solution leaves out."""

from itertools import dropwhile, takewhile

from grader.authoring.steps import Force, Term

MOST_APART = 6  # words, between a column and what is said of it


def is_removed(term: Term) -> bool:
    return term.force == Force.ASKED and any(
        each.cues("removed") for each in (*term.before[:4], *term.after[:2])
    )


def is_barred(column: Term) -> bool:
    """As in `id is not a feature`, `do not use id` and `drop id`; but not in `drop the rows without id`."""
    following = column.after[:MOST_APART]
    is_no_feature = any(each.cues("identifier") or _denies(each, "features", "used") for each in following)
    is_no_feature |= any(each.cues("kept_out") for each in following[:1]) and any(
        each.cues("features", "models") for each in following
    )
    is_compared = any(each.values and {*each.gap} & {*"<>=≤≥"} for each in following[:1])
    is_of_rows = is_compared or any(each.cues("rows") for each in column.step.terms)
    return is_no_feature or (not is_of_rows and (column.is_denied or is_removed(column)))


def is_barred_later(column: Term) -> bool:
    """Further on in what is said of it. That is sure only where it heads a table's row or a list's item."""
    return any(_warns(term) for term in _said_of(column))


def is_surely_barred(column: Term) -> bool:
    is_its_entry = column is column.step.item[0] and not column.step.is_optional
    return is_barred(column) or (is_its_entry and any(_forbids_a_feature(t) for t in _said_of(column)))


def _said_of(column: Term) -> list[Term]:
    """The rest of its sentence and the next one, up to another column that is not listed with it."""
    item, end = column.step.item, column.step.sentence[-1]
    following = [*column.after, *(t for each in item[item.index(end) + 1 :][:1] for t in each.step.sentence)]
    rest = dropwhile(lambda term: term.name("column") or term.cues("and", "or"), following)
    return list(takewhile(lambda term: not _is_another_subject(term), rest))


def _is_another_subject(term: Term) -> bool:
    """A column's name may be an everyday word too, so it counts only where it opens a clause or is quoted."""
    return bool(term.name("column")) and bool(term.quote or {*term.gap} & {*",;.`"} or "_" in term.text)


def _warns(term: Term) -> bool:
    return _forbids(term) or term.cues("leak") or _denies(term, "features", "used", "known")


def _forbids_a_feature(term: Term) -> bool:
    return _forbids(term) and _denies(term, "features", "used")


def _forbids(term: Term) -> bool:
    return term.cues("forbidden") or (
        term.cues("not") and any(t.cues("must", "may") for t in term.before[:1])
    )


def _denies(term: Term, *cues: str) -> bool:
    return term.cues("not") and any(each.cues(*cues) for each in term.after[:MOST_APART])
