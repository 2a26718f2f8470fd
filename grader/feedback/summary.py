"""The few lines that a student reads after a self-check."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.checks.model import CheckResult, Result
from grader.document.model import Place
from grader.document.self_check import MARK
from grader.feedback.wording import Wording, kind_title, sentence
from grader.language import Message

MOST_CHECKS, MOST_REASONS = 5, 2  # the page has the rest


def falls_short(check: CheckResult) -> bool:
    """An open check can already hold a certain mistake."""
    return check.status in ("failed", "partial") or any(item.met is False for item in check.items)


def summary_of(result: Result, notes: Sequence[Message], page: Path, language: str) -> str:
    t = Wording(language)
    lines = [
        " ".join([MARK, result.source, *([f"({result.assignment})"] if result.assignment else [])]),
        *(_checks(result, t) if result.checks else _ungraded(result, t)),
        *(sentence(t(note)) for note in notes),
        t("selfcheck.page", path=page.resolve().as_uri()),
    ]
    # An error's text, or a file's name, cannot send the terminal a command.
    return "\n".join("".join(char if char.isprintable() else " " for char in line) for line in lines)


def _ungraded(result: Result, t: Wording) -> Iterator[str]:
    yield t("selfcheck.not_checked")
    yield from (f"  {t(reason)}" for reason in [each.message for each in result.remarks] or result.notes)


def _checks(result: Result, t: Wording) -> Iterator[str]:
    # Code that does not run comes first: it is often the cause of the rest.
    short = sorted(filter(falls_short, result.checks), key=lambda c: (c.group != "execution", -_lost(c)))
    for check in short[:MOST_CHECKS]:
        cost = f"-{t.number(_lost(check), 2)}" if _lost(check) else "-?"
        yield f"{cost:>6}  {sentence(t(check.title))}"
        yield from (f"{'':8}{line}" for line in _advice(check, t))
    if rest := short[MOST_CHECKS:]:
        yield f"{'':8}" + t("selfcheck.more", names=[check.title for check in rest])
    yield _standing(result, bool(short), t)
    yield from _open(result.open_checks, t)
    yield from (t(remark.message) for remark in result.remarks if remark.kind == "unreadable")
    if kinds := list(dict.fromkeys(each.kind for each in result.remarks if each.kind != "unreadable")):
        yield t("selfcheck.remarks", kinds=[kind_title(kind) for kind in kinds])


def _advice(check: CheckResult, t: Wording) -> Iterator[str]:
    reasons = [(finding.place, finding.message) for finding in check.findings]
    reasons = reasons or [(i.place or Place(), i.why or i.label) for i in check.items if i.met is False]
    lines = list(dict.fromkeys(_placed(place, reason, t) for place, reason in reasons))
    yield from lines[:MOST_REASONS]
    if lines[MOST_REASONS:]:
        yield t("selfcheck.more_reasons", count=len(lines) - MOST_REASONS)
    if check.hint:
        yield f"{t('page.hint')} {t(check.hint)}"


def _placed(place: Place | None, reason: Message, t: Wording) -> str:
    text = sentence(t(reason))
    if not (place and (place.cell or place.line or place.page)) or t(place.message()) in text:
        return text
    return f"{sentence(t(place.message()))}: {text}"


def _standing(result: Result, is_short: bool, t: Wording) -> str:
    lost = sum(map(_lost, result.checks))
    undecided = sum(check.max_points for check in result.open_checks)
    points = {"earned": result.score, "lost": lost, "open": undecided, "total": result.max_score}
    values = {name: t.number(value, 2) for name, value in points.items()}
    if result.open_checks:
        return t("selfcheck.standing_open", **values)
    return t("selfcheck.standing" if is_short else "selfcheck.all_passed", **values)


def _open(checks: Sequence[CheckResult], t: Wording) -> Iterator[str]:
    """Checks that are open for the same reason share a line."""
    by_reason: dict[str, list[CheckResult]] = {}
    for check in checks:
        by_reason.setdefault(_why_open(check, t), []).append(check)
    for reason, same in by_reason.items():
        points = t.number(sum(check.max_points for check in same), 2)
        names = ", ".join(check.id if check.hidden else sentence(t(check.title)) for check in same)
        yield f"{points + '?':>6}  {names}. {reason}"


def _why_open(check: CheckResult, t: Wording) -> str:
    if check.manual:
        return t("selfcheck.hidden" if check.hidden else "selfcheck.manual")
    unknown = next((item for item in check.items if item.met is None and item.why), None)
    return _placed(unknown.place, unknown.why, t) if unknown and unknown.why else t("selfcheck.review")


def _lost(check: CheckResult) -> float:
    return 0 if check.points is None else check.max_points - check.points
