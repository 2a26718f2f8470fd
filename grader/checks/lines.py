"""Finds the line of code behind a fault in the data, for a finding to point at."""

import re
from difflib import SequenceMatcher

from grader.document.code import without_comments
from grader.document.model import Place
from grader.facts.sites import Site
from grader.reading.code import Code

FEWEST_SHARED = 4  # characters, for a line to be taken for a call that R wrote out in its own way


def locate(site: Site | None, code: Code, hint: str = "") -> tuple[Place | None, str]:
    """The place and the line. `hint` is a pattern that a line of the student's own is likely to hold."""
    if site is None or not site.cell:
        return None, ""
    # A function's lines are in the cell that defined it.
    for cell in reversed([cell for cell in code.cells if cell <= site.cell] if site.line else []):
        lines = [line.strip() for line in code.source(cell).splitlines()]
        if site.line in lines:
            return _at(code, cell, lines.index(site.line))
    lines = without_comments(code.source(site.cell)).splitlines()
    number = _likest(site.line, lines) if site.line else None
    number = _setting(site, hint, code) if number is None else number
    return (code.place(site.cell), "") if number is None else _at(code, site.cell, number)


def _at(code: Code, cell: int, number: int) -> tuple[Place, str]:
    lines = code.source(cell).splitlines()
    return code.place(cell), lines[number].strip() if number < len(lines) else ""


def _likest(call: str, lines: list[str]) -> int | None:
    def shared(line: str) -> int:
        a, b = (re.sub(r"[\s'\"]|\.(default|formula)\b", "", text) for text in (call, line))
        has_the_name = re.split(r"[(.]", a)[0] in b
        return SequenceMatcher(None, a, b, autojunk=False).find_longest_match().size * has_the_name

    best = max(range(len(lines)), key=lambda number: shared(lines[number]), default=None)
    return best if best is not None and shared(lines[best]) >= FEWEST_SHARED else None


def _setting(site: Site, hint: str, code: Code) -> int | None:
    """Among the lines that lead to the variable, the first with the hint and the column's name, if any."""
    name, statements = site.variable.partition("[")[0], code.program.at(site.cell)
    setting = [each for each in statements if name in each.binds | each.changes | each.called]
    behind = {each for statement in setting for each in code.program.sources_of(statement)}
    lines = without_comments(code.source(site.cell)).splitlines()
    column = site.column and rf"(?<!\w){re.escape(site.column)}(?!\w)"

    def fit(number: int) -> list[bool]:
        return [bool(pattern and re.search(pattern, lines[number])) for pattern in (hint, column)]

    leading = [*setting, *(each for each in statements if each in behind and not each.is_import)]
    return max((n - 1 for each in leading for n in each.lines if n <= len(lines)), key=fit, default=None)
