"""The few lines that a student reads after a self-check."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.checks.model import CheckResult, Result
from grader.document.model import Place
from grader.document.self_check import MARK
from grader.feedback.standing import as_told, doubts, lost, stop_in, to_fix, to_look_at
from grader.feedback.wording import Wording, checked_count, kind_title, sentence
from grader.language import Message
from grader.linking.claim import Claim

MOST_CHECKS, MOST_REASONS = 5, 2  # the page has the rest

Reason = tuple[Place | None, Message]


def summary_of(
    result: Result, claims: Sequence[Claim], notes: Sequence[Message], page: Path, language: str
) -> str:
    t = Wording(language)
    lines = [
        " ".join([MARK, result.source, *([f"({result.assignment})"] if result.assignment else [])]),
        *(_checks(as_told(result), t) if result.checks else _ungraded(result, t)),
        *_statements(claims, t),
        *(sentence(t(note)) for note in notes),
        t("selfcheck.page", path=page.resolve().as_uri()),
    ]
    # An error's text, or a file's name, cannot send the terminal a command.
    return "\n".join("".join(char if char.isprintable() else " " for char in line) for line in lines)


def _ungraded(result: Result, t: Wording) -> Iterator[str]:
    yield t("selfcheck.not_checked")
    yield from (f"  {t(reason)}" for reason in [each.message for each in result.remarks] or result.notes)


def _checks(result: Result, t: Wording) -> Iterator[str]:
    short, doubted = to_fix(result), to_look_at(result)
    for check in short[:MOST_CHECKS]:
        cost = f"-{t.number(lost(check), 2)}" if lost(check) else "-?"
        yield from _entry(cost, check, _mistakes(check), t)
    if rest := short[MOST_CHECKS:]:
        yield f"{'':8}" + t("selfcheck.more", names=[check.title for check in rest])
    yield _standing(result, bool(short), t)
    for check in doubted:
        reasons = [(finding.place, finding.message) for finding in doubts(check)]
        yield from _entry(f"{t.number(check.max_points, 2)}?", check, reasons, t)
    yield from _open([check for check in result.open_checks if check not in doubted], short, t)
    yield from _remarks(result, t)


def _mistakes(check: CheckResult) -> list[Reason]:
    findings = sorted(check.findings, key=lambda finding: not finding.certain)
    items = [item for item in check.items if item.met is False or item is stop_in(check)]
    return [(each.place, each.message) for each in findings] or [(i.place, i.why or i.label) for i in items]


def _entry(points: str, check: CheckResult, reasons: Sequence[Reason], t: Wording) -> Iterator[str]:
    yield f"{points:>6}  {sentence(t(check.title))}"
    lines = list(dict.fromkeys(_placed(place, reason, t) for place, reason in reasons))
    if more := lines[MOST_REASONS:]:
        lines[MOST_REASONS:] = [t("selfcheck.more_reasons", count=len(more))]
    if (stop := stop_in(check)) and stop.met is None:
        lines.append(t("page.stopped"))
    if check.hint:
        lines.append(f"{t('page.hint')} {t(check.hint)}")
    yield from (f"{'':8}{line}" for line in lines)


def _remarks(result: Result, t: Wording) -> Iterator[str]:
    yield from (t(remark.message) for remark in result.remarks if remark.kind == "unreadable")
    others = (remark for remark in result.remarks if remark.kind != "unreadable")
    if kinds := list(dict.fromkeys(t(kind_title(each.kind)) + "?" * (not each.certain) for each in others)):
        yield t("selfcheck.remarks", kinds=kinds)


def _statements(claims: Sequence[Claim], t: Wording) -> Iterator[str]:
    if claims:
        yield t(checked_count(sum(claim.verdict != "unverified" for claim in claims), len(claims)))


def _placed(place: Place | None, reason: Message, t: Wording) -> str:
    text = sentence(t(reason))
    if not (place and (place.cell or place.line or place.page)) or t(place.message()) in text:
        return text
    return f"{sentence(t(place.message()))}: {text}"


def _standing(result: Result, is_short: bool, t: Wording) -> str:
    taken = sum(map(lost, result.checks))
    undecided = sum(check.max_points for check in result.open_checks)
    points = {"earned": result.score, "lost": taken, "open": undecided, "total": result.max_score}
    values = {name: t.number(value, 2) for name, value in points.items()}
    if result.open_checks:
        return t("selfcheck.standing_open", **values)
    return t("selfcheck.standing" if is_short else "selfcheck.all_passed", **values)


def _open(checks: Sequence[CheckResult], explained: Sequence[CheckResult], t: Wording) -> Iterator[str]:
    """List the open checks, with one line for those that are open for the same reason."""
    by_reason: dict[str, list[CheckResult]] = {}
    for check in checks:
        reason = t("selfcheck.see_above") if check in explained else _why_open(check, t)
        by_reason.setdefault(reason, []).append(check)
    for reason, same in by_reason.items():
        points = t.number(sum(check.max_points for check in same), 2)
        names = ", ".join(check.id if check.hidden else sentence(t(check.title)) for check in same)
        yield f"{points + '?':>6}  {names}. {reason}"


def _why_open(check: CheckResult, t: Wording) -> str:
    if check.manual:
        return t("selfcheck.hidden" if check.hidden else "selfcheck.manual")
    unknown = next((item for item in check.items if item.met is None and item.why), None)
    return _placed(unknown.place, unknown.why, t) if unknown and unknown.why else t("selfcheck.review")
