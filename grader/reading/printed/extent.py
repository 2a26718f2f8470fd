"""How much of a document's printed text is read. Of a long output only the ends are: between lies a log."""

from grader.document.model import Block, Document

READ_AT_EACH_END = 40_000  # characters
MOST_READ = 400_000  # of all outputs together; past this, less is read at each end
LONGEST_LINE = 4_000
_LEAST_AT_EACH_END = 1_250


def read_at_each_end(document: Document) -> int:
    sizes, end = [len(text) for _, text in _printed(document)], READ_AT_EACH_END
    while end > _LEAST_AT_EACH_END and sum(min(size, 2 * end) for size in sizes) > MOST_READ:
        end //= 2
    return end


def unread_parts(document: Document) -> list[tuple[Block, str]]:
    """Where there are any, a value that is not found may be shown all the same."""
    end = read_at_each_end(document)
    printed = _printed(document)
    middles = [(block, text[end:-end]) for block, text in printed if len(text) > 2 * end]
    lines = (
        (block, line) for block, text in printed if len(text) > LONGEST_LINE for line in text.split("\n")
    )
    return middles + [(block, line[LONGEST_LINE:]) for block, line in lines if len(line) > LONGEST_LINE]


def _printed(document: Document) -> list[tuple[Block, str]]:
    return [(block, out.text) for block in document.code for out in block.outputs if out.kind == "text"]
