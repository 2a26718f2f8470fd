"""The values in a work that chance decided, which no two students should share."""

import re

from grader.linking.evidence import Evidence

MIN_DIGITS = 4
# A download's or an installer's log differs on every run, and its sizes and addresses are everyone's.
_TALKS_TO_THE_SYSTEM = re.compile(
    r"(?m)^\s*(?:!|%%?(?:sh|bash|pip|conda|system))|download|install|\bsystem2?\("
)


def results_by_chance(rerun: Evidence, saved: Evidence | None) -> list[str]:
    """Saved values in whose place the re-run printed others, once unseeded numbers had been drawn."""
    if not (rerun.first_unseeded and saved):
        return []
    logs = {block.place.cell for block in saved.document.code if _TALKS_TO_THE_SYSTEM.search(block.text)}
    printing = {shown.place.cell for shown in rerun.printed} - logs
    cells = {cell for cell in printing if cell is not None and cell >= rerun.first_unseeded.cell}
    again = {shown.number.text for shown in rerun.printed}
    values = (shown.number for shown in saved.printed if shown.place.cell in cells)
    return [value.text for value in values if value.digits >= MIN_DIGITS and value.text not in again]
