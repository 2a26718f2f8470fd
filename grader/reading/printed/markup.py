"""Tables in the HTML form of an output."""

import re

from grader.reading.printed.table import Row, Table

MOST_COLUMNS = 200

_TYPE = re.compile(r"(?:<\w+.*>)?")  # IRkernel's second header row


def html_tables(html: str) -> list[Table]:
    from selectolax.lexbor import LexborHTMLParser  # most reports hold no HTML

    tables = []
    for element in LexborHTMLParser(html).css("table"):
        if element.css_first("table table") is not None and len(element.css("table")) > 1:
            continue
        head: list[list[str]] = []
        body: list[list[str]] = []
        hanging: dict[int, tuple[str, int]] = {}  # cells that reach down from the rows above
        for row in element.css("tr"):
            cells = [cell for cell in row.iter() if cell.tag in ("td", "th")]
            spans = [
                (
                    " ".join(cell.text().split()),
                    _span(cell.attributes, "colspan"),
                    _span(cell.attributes, "rowspan"),
                )
                for cell in cells
            ]
            in_head = row.parent is not None and row.parent.tag == "thead"
            named = cells if spans and spans[0][0] else cells[1:] or cells  # the corner may be a plain cell
            is_head = in_head or (not body and all(cell.tag == "th" for cell in named))
            (head if is_head else body).append(_spread(spans, hanging))
        caption = element.css_first("caption")
        title = caption.text().strip() if caption is not None else ""
        if body and head:
            tables.append(_table(head, body, "" if re.match(r"A [\w.]+: \d", title) else title))
    return tables


def _span(attributes: dict[str, str | None], name: str) -> int:
    value = attributes.get(name) or ""
    return min(max(int(value), 1), MOST_COLUMNS) if re.fullmatch(r"[0-9]{1,4}", value) else 1


def _spread(cells: list[tuple[str, int, int]], hanging: dict[int, tuple[str, int]]) -> list[str]:
    """A row with a copy of each spanning cell in every column that it covers."""
    row: list[str] = []
    for text, across, down in cells:
        while hanging.get(len(row), ("", 0))[1]:
            above, left = hanging[len(row)]
            hanging[len(row)] = (above, left - 1)
            row.append(above)
        for _ in range(min(across, MOST_COLUMNS - len(row))):
            hanging[len(row)] = (text, down - 1)
            row.append(text)
    return row


def _table(head: list[list[str]], body: list[list[str]], title: str) -> Table:
    width = max(map(len, head + body))
    head = [cells + [""] * (width - len(cells)) for cells in head if not all(map(_TYPE.fullmatch, cells))]
    header = [" ".join(dict.fromkeys(filter(None, names))) for names in zip(*head, strict=True)] or [
        ""
    ] * width
    if len(head) > 1 and not head[-1][-1]:  # pandas names the index on a row of its own
        header = [own or name for own, name in zip(head[-1], header, strict=True)]
    rows = [
        Row(cells + [""] * (width - len(cells)), " ".join(cells).strip(), at) for at, cells in enumerate(body)
    ]
    return Table(header, rows, title)
