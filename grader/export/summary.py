"""What the terminal says after an export."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.export.model import Export
from grader.language import Translator


def summary(files: Mapping[str, Export], folder: Path, t: Translator) -> Iterator[str]:
    """A student who is left out of several files for one reason is listed once."""
    told = set()
    for name, export in files.items():
        yield t("export.written", file=str(folder / name), count=export.count, held=len(export.held))
        for remark in export.held + export.notes:
            line = f"  {remark.student} ({remark.assignment or '?'}): {t(remark.text)}"
            if line not in told:
                told.add(line)
                yield line
    if any(remark.text.key == "export.in_review" for each in files.values() for remark in each.held):
        yield t("export.review_first")
    yield from (t(advice) for export in files.values() for advice in export.advice)
