"""Python as a notebook holds it, parsed by `ast` and checked by pyflakes."""

import ast
import re
import warnings

from grader.reading.program.statement import Unparsed

# IPython's own lines, and the Python that stands for each, line for line.
_MAGICS = (
    (r"%%(?:capture|time|timeit)\b.*", "pass"),
    (r"%time +", ""),
    (r"%(?:run|store|load|load_ext|pylab)\b.*", "_opaque()"),
    (r"(\w+) *= *[!%].*", r"\2 = _shell()"),
    (r"(?:!(?!=)|%%?[a-z])(?:.*\\\n)*.*", "_shell()"),
    (r"(?:pip|conda|cd|ls|cat|pwd|mkdir|matplotlib)(?: +[-\w/~.'\"].*)?$", "_shell()"),
    (r"\?.*|[\w.]+\?\??$", "pass"),
)
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!capture|time)")
_NAMED_OUTPUT = re.compile(r"%%capture +(\w+)")
_GIVEN = {"display", "get_ipython", "In", "Out", "_", "__", "exit", "quit", "_shell", "_opaque", "__file__"}


def parse(cells: list[str]) -> list[list[ast.stmt] | Unparsed | None]:
    return [_parse(cell) for cell in cells]


def _parse(cell: str) -> list[ast.stmt] | Unparsed | None:
    if _OTHER_LANGUAGE.match(cell):
        return None
    tree = _tree(cell)
    return (
        _tree(_without_magics(cell)) if isinstance(tree, Unparsed) or cell.strip() in ("ls", "pwd") else tree
    )


def _tree(code: str) -> list[ast.stmt] | Unparsed:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return Unparsed(getattr(error, "lineno", None) or 1, getattr(error, "msg", type(error).__name__))


def _without_magics(cell: str) -> str:
    """IPython also takes the first line's indent off every line."""
    indent = re.match(r"(?:[ \t]*\n)*([ \t]*)", cell)
    cell = re.sub(rf"(?m)^{indent[1] if indent else ''}", "", _NAMED_OUTPUT.sub(r"\1 = None #", cell))
    for magic, python in _MAGICS:
        cell = re.sub(
            rf"(?m)^([ \t]*)(?:{magic})",
            lambda found, python=python: found.expand(rf"\g<1>{python}") + "\n" * found[0].count("\n"),  # type: ignore[misc]
            cell,
        )
    return cell


def undefined_names(statements: list[ast.stmt]) -> set[str]:
    from pyflakes.checker import Checker
    from pyflakes.messages import UndefinedName

    try:
        messages = Checker(ast.Module(statements, []), builtins=_GIVEN).messages
    except RecursionError:
        return set()
    names = {str(message.message_args[0]) for message in messages if isinstance(message, UndefinedName)}
    return {name for name in names if not re.fullmatch(r"_i*\d*", name)}  # earlier inputs and outputs
