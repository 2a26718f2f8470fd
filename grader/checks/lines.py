"""Finds the line of code behind a fault in the data, for a finding to point at."""

import re
from difflib import SequenceMatcher

from grader.document.code import without_comments
from grader.document.model import Place
from grader.facts.lineage.sites import Site
from grader.reading.code import Code

FEWEST_SHARED = 4  # characters, for a line to be taken for a call that R wrote out in its own way


def locate(site: Site | None, code: Code, hint: str = "") -> tuple[Place | None, str]:
    """The place and text of a site's line. `hint` is a pattern that the line is likely to hold."""
    if site is None or not site.cell:
        return None, ""
    cell, number = _find(site, code, hint)
    lines = code.source(cell).splitlines()
    return code.place(cell), lines[number].strip() if number is not None and number < len(lines) else ""


def depends_on(later: Site, earlier: Site, code: Code) -> bool:
    """Whether the code at one site uses, however indirectly, what the code at the other gave."""
    program = code.program
    (cell, number), (first_cell, first) = _find(later, code), _find(earlier, code)
    if number is None or first is None:
        return False
    own, given = program.at(cell, number + 1), set(program.at(first_cell, first + 1))
    callers = [each for each in program.users_of(own) if each.cell == later.cell]
    using = callers if any(each.is_definition for each in own) else own
    return any(given & program.sources_of(each) for each in using)


def _find(site: Site, code: Code, hint: str = "") -> tuple[int, int | None]:
    """The site's cell, and its line there from 0. A function's lines are in the cell that defined it."""
    for cell in reversed([cell for cell in code.cells if cell <= site.cell] if site.line else []):
        lines = [line.strip() for line in code.source(cell).splitlines()]
        if site.line in lines:
            return cell, lines.index(site.line)
    lines = without_comments(code.source(site.cell)).splitlines()
    number = _most_alike(site.line, lines) if site.line else None
    return site.cell, _line_that_sets(site, hint, code) if number is None else number


def _most_alike(call: str, lines: list[str]) -> int | None:
    """The line that shares the longest text with a call that R wrote out in its own way."""

    def shared(line: str) -> int:
        a, b = (re.sub(r"[\s'\"]|\.(default|formula)\b", "", text) for text in (call, line))
        has_the_name = re.split(r"[(.]", a)[0] in b
        return SequenceMatcher(None, a, b, autojunk=False).find_longest_match().size * has_the_name

    best = max(range(len(lines)), key=lambda number: shared(lines[number]), default=None)
    return best if best is not None and shared(lines[best]) >= FEWEST_SHARED else None


def _line_that_sets(site: Site, hint: str, code: Code) -> int | None:
    """The line that sets the site's variable or leads to it, preferring one with the hint and column."""
    name, statements = site.variable.partition("[")[0], code.program.at(site.cell)
    setting = [each for each in statements if name in each.binds | each.changes | each.called]
    behind = {each for statement in setting for each in code.program.sources_of(statement)}
    lines = without_comments(code.source(site.cell)).splitlines()
    column = site.column and rf"(?<!\w){re.escape(site.column)}(?!\w)"

    def fit(number: int) -> list[bool]:
        return [bool(pattern and re.search(pattern, lines[number])) for pattern in (hint, column)]

    leading = [*setting, *(each for each in statements if each in behind and not each.is_import)]
    return max((n - 1 for each in leading for n in each.lines if n <= len(lines)), key=fit, default=None)
