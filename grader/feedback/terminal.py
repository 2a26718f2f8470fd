"""What the terminal shows after grading."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.checks.model import CheckResult, Result
from grader.feedback.attention import alarms, command, not_run
from grader.feedback.standing import has_score, kinds_of, open_points, suggested_score
from grader.feedback.style import Style
from grader.feedback.wording import Wording, kind_title
from grader.gradebook.changes import Change
from grader.gradebook.marks import WHOLE
from grader.intake.model import Student
from grader.language import Message, Translator

MOST_ROWS = 40
_MOST_ALARMS = 4
_MOST_NAMED = 2
_PIPE_WIDTH = 160


def print_class(
    results: Sequence[Result],
    changes: Sequence[Change],
    out: Path,
    style: Style,
    missing: Sequence[Student] = (),
    notes: Sequence[Message] = (),
) -> None:
    t = Wording(style.language)
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    for line in _alarm_lines(results, out, t):
        console.print(_plain(line), soft_wrap=True, style="" if line.startswith(" ") else "bold")
    print_lines(map(t, notes))
    if results:
        _print_results(console, results, t)
    if changes:
        _print_changes(console, changes, t)
    print_lines(_closing_lines(results, missing, out, t))


def _alarm_lines(results: Sequence[Result], out: Path, t: Translator) -> Iterator[str]:
    raised = alarms(results, out)
    for alarm in raised[:_MOST_ALARMS]:
        question, check = alarm.question, alarm.question.check
        heading = t("page.alarm", count=len(question.results), of=question.class_size, check=check.title)
        yield f"{question.assignment}: {heading}"
        yield "  " + t("page.for_example", text=check.message)
        if alarm.also:
            yield "  " + t("page.alarm_also", checks=[other.id for other in alarm.also])
        yield f"  {t('page.alarm_waive')} {alarm.command}"
    if rest := raised[_MOST_ALARMS:]:
        yield t("page.more_alarms", count=len(rest))
    if raised:
        yield t("page.alarm_cause", command=_review_command(out))
        yield ""


def _print_results(console: Console, results: Sequence[Result], t: Translator) -> None:
    """Print the class's table. In a large class, only the rows that need the most attention."""
    urgent = sorted(range(len(results)), key=lambda n: (-open_points(results[n]), results[n].score))
    shown = [results[number] for number in sorted(urgent[:MOST_ROWS])]
    heads = ["student", "assignment", "score", "needs_person", "findings"]
    _print_table(console, t, heads, [_row(result, t) for result in shown], len(results))


def _print_changes(console: Console, changes: Sequence[Change], t: Translator) -> None:
    """Print the changed scores, rare reasons first, so that a change for everyone does not hide them."""
    console.print(t("page.changes", count=len(changes)), style="bold")
    rows = [_change_row(change, t) for change in changes]
    alike = Counter(row[-1] for row in rows)
    rows = sorted(rows, key=lambda row: alike[row[-1]])[:MOST_ROWS]
    _print_table(console, t, ["student", "assignment", "score", "why"], rows, len(changes))


def _closing_lines(
    results: Sequence[Result], missing: Sequence[Student], out: Path, t: Translator
) -> Iterator[str]:
    yield t("page.graded", count=len(results), index=str(out / "index.html"))
    if stopped := [result.student.label for result, _ in not_run(results)]:
        yield t("page.not_run_count", count=len(stopped), names=_few(stopped))
    if missing:
        yield t("page.missing_count", count=len(missing), names=_few([each.name for each in missing]))
    if provisional := sum(result.is_provisional for result in results):
        yield t("page.provisional_count", count=provisional)
    if suggested := sum(suggested_score(result) is not None for result in results):
        yield t("page.suggested_count", count=suggested)
    if waiting := sum(result.awaits_person for result in results):
        yield t("page.waiting_count", count=waiting, command=_review_command(out))


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(_plain(line))


def _review_command(out: Path) -> str:
    return command("review", str(out))


def _row(result: Result, t: Translator) -> list[str]:
    score = f"{t.number(result.score, 2) if has_score(result) else '?'}/{t.number(result.max_score, 2)}"
    score += "*" * result.is_provisional
    automatic_first = sorted(result.open_checks, key=lambda check: check.manual)
    waiting = [_open_check(check, t) for check in automatic_first]
    kinds = [t(kind_title(kind)) + "?" * (sort == "doubt") for kind, sort in kinds_of(result).items()]
    return [result.student.label, result.assignment or "?", score, _few(waiting), _few(kinds)]


def _open_check(check: CheckResult, t: Translator) -> str:
    if check.id == WHOLE:
        return t(check.title)
    suggested = "" if check.suggested_points is None else f"{t.number(check.suggested_points, 2)}?/"
    return f"{check.id} ({suggested}{t.number(check.max_points, 2)})"


def _few(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" +{more}" if more > 0 else "")


def _change_row(change: Change, t: Translator) -> list[str]:
    score = f"{t.number(change.old, 2)} -> {t.number(change.new, 2)}"
    return [change.student.label, change.assignment or "?", score, t(change.why)]


def _print_table(console: Console, t: Translator, heads: list[str], rows: list[list[str]], of: int) -> None:
    if len({row[1] for row in rows}) == 1 and rows[0][1] != "?":  # one assignment needs no column
        console.print(_plain(f"{t('page.assignment')}: {rows[0][1]}"))
        heads, *rows = ([row[0], *row[2:]] for row in (heads, *rows))
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for head in heads:
        is_score = head == "score"
        table.add_column(t(f"page.{head}"), justify="right" if is_score else "left", no_wrap=is_score)
    for row in rows:
        table.add_row(*map(_plain, row))
    console.print(table)
    if of > len(rows):
        console.print(t("page.and_more", count=of - len(rows)))
    console.print()


def _plain(text: str) -> Text:
    """Blank out control characters, so that a file's name cannot send the terminal a command."""
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text))
