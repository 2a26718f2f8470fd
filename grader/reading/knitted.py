"""Whether a report was rendered from an R Markdown source, whatever the two files are named."""

import re

from grader.document.model import Document

LEAST_SHARE = 0.5  # of the source's runs of three words


def is_knitted_from(report: Document, source: Document) -> bool:
    if source.format != "rmarkdown" or report.is_source:
        return False
    written = _runs(source)
    return bool(written) and len(written & _runs(report)) >= LEAST_SHARE * len(written)


def _runs(document: Document) -> set[tuple[str, ...]]:
    text = " ".join(block.text for block in document.blocks if block.kind in ("prose", "heading"))
    words = re.findall(r"[^\W\d]+", text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False))
