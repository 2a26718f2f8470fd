"""Find the tables in printed text."""

import re
from dataclasses import replace
from itertools import groupby, pairwise
from operator import methodcaller

from grader.reading.numbers import read_numbers
from grader.reading.printed.table import Row, Table, cell_number, is_class_report, is_value

Span = tuple[int, int]

_TOKEN = re.compile(r"\S+")
_SPACED_NAME = re.compile(r"\S+(?: \S+)*")
_RULE = re.compile(r"[\s|:+=_*#~─━═┼│╞╡╪├┤┌┐└┘┬┴╒╕╘╛╤╧-]*")
_TYPES = re.compile(r"\s*\*?(?:\s*<\w+>)+\s*")  # a tibble's second line
_BARS = re.compile(r"(?<!\\)[|│┆]")
_SERIES_END = re.compile(r"(?:Name: (?P<name>.*?), )?(?:Length: \d+, )?dtype: \w+")
_STATISTIC = re.compile(r"(Min\.|1st Qu\.|Median|Mean|3rd Qu\.|Max\.|NA's) *: *(\S+)")
_INTERVAL_LEVELS = re.compile(r"\[0\.\d+ +0\.\d+\]")  # with which statsmodels heads an interval
_R_LEVELS = re.compile(r"(?<= )(\d\d?(?:\.5)? % +)(9\d(?:\.5)? %)(?= |$)")  # with which `confint` heads one
_VECTOR_OR_END = re.compile(r"\s*(?:\[\d+\] |\})")
_MATRIX = re.compile(r"\s*\[\[ *-?[\d.]+[ ,]")  # NumPy prints no names above one
_GREATEST_RATE = 0.5  # that may head a column
_WRAPS_FROM = 55  # R breaks a wide table into parts that are at least this wide


def is_rule(line: str) -> bool:
    return bool(line.strip()) and bool(_RULE.fullmatch(line))


def find_tables(lines: list[str]) -> dict[int, tuple[Table, int]]:
    """Each table by its first line, with the line after its last."""
    found = _series(lines)
    free = _with_tabs([_R_LEVELS.sub(_as_limits, line) for line in lines])
    for start, (_, end) in found.items():
        free[start:end] = [""] * (end - start)
    start, skip_rows_until = 0, 0
    last: int | None = None
    while start < len(free):
        table, end = None, start + 1
        line = free[start]
        if line.strip() and not is_rule(line) and (start >= skip_rows_until or not _is_row(line)):
            table, end = _table_at(free, start)
            skip_rows_until = end if _is_row(line) else 0  # keeps the search linear
        if table is None:
            start += 1
            continue
        if last is not None and _continues(found[last], table, free, start):
            found[last] = (_side_by_side(found[last][0], table), end)
        else:
            found[start], last = (table, end), start
        start = end
    return found


def _as_limits(levels: re.Match[str]) -> str:
    """Words in place of the two levels, which would be taken for values. The columns stay in line."""
    return "lwr".rjust(len(levels[1].rstrip())).ljust(len(levels[1])) + "upr".rjust(len(levels[2]))


def _with_tabs(lines: list[str]) -> list[str]:
    """Printed CSV, with tabs for its commas or semicolons."""
    for mark in ";,":
        groups = groupby(lines, methodcaller("count", mark))
        lines = [line for _, group in groups for line in _tabbed(list(group), mark)]
    return lines


def _tabbed(lines: list[str], mark: str) -> list[str]:
    if mark not in lines[0] or len(lines) < 2 or any(f"{mark} " in line or "  " in line for line in lines):
        return lines
    header, *rows = ([cell.strip('"') for cell in line.split(mark)] for line in lines)
    is_headed = bool(header[-1]) and not any(map(cell_number, header)) and not re.search("[:=]", lines[0])
    may_be_decimal_commas = mark == "," and not any("." in line for line in lines[1:])
    is_table = is_headed and not may_be_decimal_commas and all(any(map(cell_number, row)) for row in rows)
    return ["\t".join(row) for row in (header, *rows)] if is_table else lines


def _series(lines: list[str]) -> dict[int, tuple[Table, int]]:
    """pandas prints a series as names and values, with the series' own name below."""
    found = {}
    for end, line in enumerate(lines):
        footer = _SERIES_END.fullmatch(line.strip())
        rows: list[Row] = []
        start = end
        while footer and start and len(lines[start - 1]) == len(lines[end - 1]):
            name, gap, value = lines[start - 1].rpartition("   ")
            if not gap or not name.strip():
                break
            start -= 1
            rows.append(Row([name, value.strip()], lines[start].strip(), start))
        if footer and rows:
            above = lines[start - 1].strip() if start else ""
            index = above if re.fullmatch(r"[\w.]+", above) else ""
            name = footer["name"] or ""
            found[start] = (
                Table([index, "" if name.isdecimal() else name], _with_levels(rows[::-1])),
                end + 1,
            )
    return found


def _with_levels(rows: list[Row]) -> list[Row]:
    """In a series too, an outer level of the index is left blank where it repeats."""
    filled, above = [], ""
    for row in rows:
        name, value = row.cells
        blank = len(name) - len(name.lstrip())
        outer = above[:blank] if above[max(blank - 2, 0) : blank] == "  " else ""
        above = outer + name[len(outer) :]
        quote = f"{outer}{row.quote}" if outer.strip() else row.quote
        filled.append(replace(row, cells=[above.strip(), value], quote=quote))
    return filled


def _is_row(line: str) -> bool:
    """Whether a line holds a value with no label of its own, such as `MSE:` or `k =`, before it."""
    tokens = _BARS.sub(" ", line).split()
    values = [at for at, token in enumerate(tokens) if is_value(token) and token not in "-–—"]
    return bool(values) and (values[-1] == 0 or not tokens[values[-1] - 1].endswith((":", "=", ">")))


def _table_at(lines: list[str], start: int) -> tuple[Table | None, int]:
    """The table that line `start` heads, if any, and the line after those that were tried as its rows."""
    if start + 1 < len(lines) and _STATISTIC.match(lines[start + 1].strip()):
        return _summary(lines, start)
    header = lines[start].removesuffix("\\")
    index_names, body = _lines_below(header, lines, start)
    if not body:
        return None, start + 1
    texts, end = [lines[at] for at in body], body[-1] + 1
    grid = _grid(header, index_names, texts) if _can_head(header, texts) else None
    if grid is None:
        return None, end
    rows = [Row(cells, lines[at].strip(), at) for cells, at in zip(grid[1:], body, strict=True)]
    return Table(grid[0], _filled_down(rows) if index_names else rows), end


def _lines_below(header: str, lines: list[str], start: int) -> tuple[str, list[int]]:
    """The line on which pandas names the index, if there is one, and where the rows are."""
    index_names, body = "", list[int]()
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if _is_decoration(line, header, is_above_rows=not body):
            continue
        if _is_row(line) and (not body or _is_like(line, lines[body[-1]])):
            body.append(at)
        elif at == start + 1 and line.strip() and line.endswith("  ") and len(line) >= len(header.rstrip()):
            index_names = line
        else:
            break
    return index_names, body


def _is_decoration(line: str, header: str, *, is_above_rows: bool) -> bool:
    """A line that is no row, and does not end the table either."""
    if not line.strip():
        return is_class_report(header.split())
    if is_rule(line):
        return is_above_rows or bool(_BARS.search(header))
    return bool(_TYPES.fullmatch(line))


def _grid(header: str, index_names: str, body: list[str]) -> list[list[str]] | None:
    """The cells of the header and of each row."""
    grid = _delimited(header, body)
    if grid and any(len(cell.split()) > 1 and all(map(is_value, cell.split())) for cell in grid[1]):
        # The bars part groups of columns, and the spaces part the columns.
        header, *body = (_BARS.sub(" ", line) for line in (header, *body))
        grid = None
    return grid or _aligned(header, index_names, body) or _counted(header, body)


def _value_spans(line: str) -> list[Span]:
    return [token.span() for token in _TOKEN.finditer(_BARS.sub(" ", line)) if is_value(token[0])]


def _is_like(line: str, above: str) -> bool:
    """It has as many cells or values or the same last column, or one of the two only leaves cells blank."""
    if any(line.count(mark) == above.count(mark) > 1 for mark in "\t|"):
        return True
    fewer, more = sorted((_value_spans(line), _value_spans(above)), key=len)
    if len(fewer) == len(more) or fewer[-1][0] == more[-1][0] or fewer[-1][1] == more[-1][1]:
        return True
    is_vector = line.lstrip().startswith("[")
    lines_up = any({span[side] for span in fewer} <= {span[side] for span in more} for side in (0, 1))
    return len(fewer) > 1 and lines_up and not is_vector


def _can_head(header: str, body: list[str]) -> bool:
    """A header with numbers has to be told from a line of values, and one of words from a title."""
    if _BARS.search(header) and _BARS.search(body[0]):
        return not _is_row(header) or not _BARS.split(header.strip().strip("|"))[0].strip()
    if "\t" in header and "\t" in body[0] and not _is_row(header):
        return True
    header = _INTERVAL_LEVELS.sub("", header)
    if _holds_results(header) or _MATRIX.match(body[0]):
        return False
    tokens = header.split()
    if len(tokens) > 1 and all("/" in token for token in tokens) and not is_value(tokens[0]):
        return True  # `neurons/iterations  10/250  10/500`
    return _numbers_can_head(header, body) if any(map(cell_number, tokens)) else _words_can_head(header, body)


def _holds_results(line: str) -> bool:
    """It goes on with a list, or has a number that is no name or setting as `95%`, `K=3` and `0.05` are."""
    if line.count("]") > line.count("[") or _VECTOR_OR_END.match(line):
        return True
    decimals = (number for number in read_numbers(line) if number.step < 1)
    return any(each.digits > 2 or not 0 < each.value <= _GREATEST_RATE for each in decimals)


def _words_can_head(header: str, body: list[str]) -> bool:
    is_spaced = header != header.strip() or "  " in header or "\t" in header
    return is_spaced or (len(_value_spans(body[0])) > 1 and not header.endswith(":"))


def _numbers_can_head(header: str, body: list[str]) -> bool:
    tokens, first = header.split(), body[0].split()
    numbers = list(filter(None, map(cell_number, tokens)))
    is_vector = len(body) == 1 and all(map(is_value, first)) and header != header.strip()
    has_corner = not header[: body[0].index(first[0]) + len(first[0]) + 1].strip()
    is_rising = all(a.value < b.value for a, b in pairwise(numbers))
    if len(numbers) == len(tokens):
        return is_rising and (has_corner or (is_vector and len(first) == len(tokens)))
    if len(numbers) == len(tokens) - 1 > 1 and is_rising:  # `K  3  5  7`
        return all(number.step == 1 for number in numbers) and ("." in body[0] or body[0].startswith(" "))
    return not re.search(r"[:=] ", header) and len(_value_spans(body[0])) > 1 and (has_corner or is_vector)


def _delimited(header: str, body: list[str]) -> list[list[str]] | None:
    lines = [header, *body]
    if all("\t" in line for line in lines):
        grid = [[cell.strip() for cell in line.split("\t")] for line in lines]
    elif all(_BARS.search(line) for line in lines):
        inner = [re.sub(r"^[|│]|[|│]$", "", line.strip()) for line in lines]
        grid = [[cell.strip().replace("&#124;", "|") for cell in _BARS.split(line)] for line in inner]
    else:
        return None
    grid[0] = [""] * (len(grid[1]) == len(grid[0]) + 1) + grid[0]
    return grid if len({len(cells) for cells in grid}) == 1 else None


def _aligned(header: str, index_names: str, body: list[str]) -> list[list[str]] | None:
    """Cut at the gaps that run through every line."""
    spans = _filled_spans([header, *body])
    cells = {span: [_cut(line, span) for line in body] for span in spans}
    names = {span: _cut(header, span) for span in spans if any(cells[span])}
    headed = _value_columns(names, cells)
    strays = [span for span in spans if span not in names]
    if not headed or not _attach_words(header, strays, names, _is_flush_left(header, headed)):
        return None
    first = min(filter(names.get, names))
    index = [span for span in names if span < first]
    columns = [[names[span], *cells[span]] for span in names if span >= first]
    if index:
        columns = _index_columns(index, index_names, body) + columns
    return list(map(list, zip(*columns, strict=True)))


def _cut(line: str, span: Span) -> str:
    return line[span[0] : span[1]].strip()


def _filled_spans(lines: list[str]) -> list[Span]:
    """The stretches in which any of the lines has text."""
    filled = bytearray(max(map(len, lines)))
    for line in lines:
        for token in _TOKEN.finditer(line):
            filled[token.start() : token.end()] = b"x" * len(token[0])
    return [run.span() for run in re.finditer(b"x+", filled)]


def _value_columns(names: dict[Span, str], cells: dict[Span, list[str]]) -> list[Span]:
    """The named columns of values. Empty if a later one has no name, or if two of them ran together."""
    valued = [span for span in names if all(map(is_value, filter(None, cells[span])))]
    headed = [span for span in valued if names[span]]
    for span in (span for span in names if headed and span > headed[0] and span not in headed):
        if span in valued or any(len(_value_spans(cell)) > 1 for cell in cells[span]):
            return []
    return headed


def _is_flush_left(header: str, columns: list[Span]) -> bool:
    """More of the names touch the left edge of their column than the right."""
    left = sum(header[start : start + 1] != " " for start, _ in columns)
    right = sum(bool(header[end - 1 : end].strip()) for _, end in columns)
    return left > right


def _index_columns(index: list[Span], index_names: str, body: list[str]) -> list[list[str]]:
    """A column for each level of the row index, with its name on top."""
    name = _TOKEN if len(index_names.split()) == len(index) > 1 else _SPACED_NAME
    levels = [level.span() for level in name.finditer(index_names)] or [(0, 0)]
    cuts = pairwise([0, *(start for start, _ in levels[1:]), index[-1][1]])
    return [
        [_cut(index_names, level), *(_cut(line, cut) for line in body)]
        for level, cut in zip(levels, cuts, strict=True)
    ]


def _attach_words(header: str, strays: list[Span], names: dict[Span, str], flush_left: bool) -> bool:
    """Give each header word that has nothing below it to the column whose name it is part of."""
    owner = {span: span for span in names}
    starts = {
        span[0] + len(header[span[0] : span[1]]) - len(header[span[0] : span[1]].lstrip()): span
        for span in names
    }
    ends = {span[0] + len(header[span[0] : span[1]].rstrip()): span for span in names if names[span]}
    starts = {start: span for start, span in starts.items() if names[span]}
    for leftwards in (flush_left, not flush_left):
        for span in strays if leftwards else reversed(strays):
            column = ends.get(span[0] - 1) if leftwards else starts.get(span[1] + 1)
            if column is None or span in owner:
                continue
            word, owner[span] = header[span[0] : span[1]], column
            names[column] = f"{names[column]} {word}" if leftwards else f"{word} {names[column]}"
            (ends if leftwards else starts)[span[1] if leftwards else span[0]] = column
    first = min(span for span in names if names[span])
    return all(span in owner or span < first for span in strays)


def _counted(header: str, body: list[str]) -> list[list[str]] | None:
    """When nothing lines up: the last values of each row go with as many names of the header."""
    rows = [line.split() for line in body]
    count = min(
        next((n for n, token in enumerate(row[::-1]) if not is_value(token)), len(row)) for row in rows
    )
    has_names = any(len(row) > count for row in rows)
    has_corner = has_names and bool(header[: body[0].index(rows[0][0]) + len(rows[0][0])].strip())
    for names in (re.split(r"\s{2,}", header.strip()), header.split()):
        if count > 1 and len(names) in (count, count + has_corner):
            grid = [[" ".join(row[:-count]), *row[-count:]] for row in [names, *rows]]
            return grid if has_names else [cells[1:] for cells in grid]
    return None


def _filled_down(rows: list[Row]) -> list[Row]:
    """pandas leaves an index level blank where it repeats."""
    filled = rows[:1]
    for row in rows[1:]:
        blank = next((at for at, cell in enumerate(row.cells) if cell), 0)
        filled.append(replace(row, cells=filled[-1].cells[:blank] + row.cells[blank:]))
    return filled


def _summary(lines: list[str], start: int) -> tuple[Table | None, int]:
    """R's summary of a data frame, which names the statistic in every cell."""
    names = list(_SPACED_NAME.finditer(lines[start]))
    rows, end = [], start + 1
    while end < len(lines) and (found := list(_STATISTIC.finditer(lines[end]))):
        cells = [found[0][1]] + [""] * len(names)
        for cell in found:
            nearest = min(range(len(names)), key=lambda at: abs(sum(names[at].span()) - sum(cell.span())))
            cells[nearest + 1] = cell[2]
        rows.append(Row(cells, lines[end].strip(), end))
        end += 1
    return Table(["", *(name[0] for name in names)], rows), end


def _continues(earlier: tuple[Table, int], table: Table, lines: list[str], start: int) -> bool:
    """Whether `table` is the next columns of a table too wide for the page."""
    first, end = earlier
    return (
        start - end <= 1
        and len(lines[first.rows[0].offset]) >= _WRAPS_FROM
        and first.header[0] == table.header[0]
        and not set(first.header[1:]) >= set(table.header[1:])
        and [row.cells[0] for row in first.rows] == [row.cells[0] for row in table.rows]
    )


def _side_by_side(left: Table, right: Table) -> Table:
    shared = next((at for at, name in enumerate(right.header) if left.header[at : at + 1] != [name]), 1)
    rows = [
        Row(a.cells + b.cells[shared:], f"{a.quote} {' '.join(b.cells[shared:])}", a.offset)
        for a, b in zip(left.rows, right.rows, strict=True)
    ]
    return Table(left.header + right.header[shared:], rows)
