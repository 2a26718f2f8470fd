"""A self-check run from a cell leaves its summary among the outputs, where it is not the student's work."""

from dataclasses import replace

from grader.document.model import Block, Document, Output

MARK = "[grade check]"  # a summary starts with this, in every language


def without_summaries(document: Document) -> Document:
    """Remove self-check summaries, so that the values they quote do not count as the student's."""
    return replace(document, blocks=tuple(map(_cleaned, document.blocks)))


def _cleaned(block: Block) -> Block:
    if not any(MARK in output.text for output in block.outputs):
        return block
    outputs = (
        Output(output.kind, output.text.partition(MARK)[0], line=output.line)
        if MARK in output.text
        else output
        for output in block.outputs
    )
    return replace(block, outputs=tuple(output for output in outputs if output.text or output.kind != "text"))
