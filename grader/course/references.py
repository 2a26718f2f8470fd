"""An assignment's expected values: stored in `reference/expected/`, or computed by its reference module."""

import hashlib
import importlib
import json
import sys
import uuid
import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from types import ModuleType

from pydantic import TypeAdapter, ValidationError

from grader.course.expected import Expected, Value
from grader.errors import UserError
from grader.files import write_whole

DEFAULT_SEEDS = 30  # a slow reference sets a smaller `SEEDS` of its own


@dataclass(frozen=True)
class _Stored:
    values: tuple[Value, ...]
    sources: dict[str, str] = field(default_factory=dict)  # path under `reference/` -> hash


def load_expected(course: Path, assignment: str) -> Expected:
    """The stored values. When the reference has changed since, it runs once, and gives no spreads."""
    if is_stale(course, assignment):
        with _running(course, assignment) as module:
            return Expected(_solve(module))
    path = _stored_path(course, assignment)
    if not path.is_file():
        return Expected()
    stored = _read(path)
    if stored is None:
        raise UserError(f"{path} does not hold expected values. Restore it, or delete it to grade without.")
    return Expected(stored.values)


def is_stale(course: Path, assignment: str) -> bool:
    """Whether there is a reference module whose stored values are missing or came from other sources."""
    if not _module_path(course, assignment).is_file():
        return False
    stored = _read(_stored_path(course, assignment))
    if stored is None or not stored.sources:
        return True
    return stored.sources != _hashes(course, [course / "reference" / name for name in stored.sources])


def save_expected(course: Path, assignment: str, expected: Expected, sources: Iterable[Path] = ()) -> None:
    """Store values, a line each, with the hashes of the files under `reference/` that they came from."""
    hashes = json.dumps(_hashes(course, sources))
    values = ",\n".join(json.dumps(asdict(value), ensure_ascii=False) for value in expected.values)
    write_whole(_stored_path(course, assignment), f'{{"sources": {hashes},\n"values": [\n{values}\n]}}\n')


def update_expected(course: Path, assignment: str, seeds: int | None = None) -> Expected:
    """Run the reference on the course's seeds, then on other seeds in each variant, and store the result."""
    with _running(course, assignment) as module:
        values = _solve(module)
        seen: dict[Hashable, list[float]] = defaultdict(list)
        others = [
            value
            for variant in getattr(module, "VARIANTS", ["course"])
            for seed in range(1, (seeds or getattr(module, "SEEDS", DEFAULT_SEEDS)) + 1)
            for value in _solve(module, seed, variant)
        ]
        sources = _sources(course, module)
    for value in [*values, *others]:
        seen[_identity(value)] += value.numbers
    spreads = {identity: (min(numbers), max(numbers)) for identity, numbers in seen.items()}
    expected = Expected(tuple(replace(value, spread=spreads[_identity(value)]) for value in values))
    save_expected(course, assignment, expected, sources)
    return expected


def referenced_assignments(course: Path) -> list[str]:
    """The assignments that have a reference module. A shared module has no `solve`."""
    modules = [path for path in (course / "reference").glob("*.py") if b"def solve(" in path.read_bytes()]
    rubrics = {_module_path(course, path.stem): path.stem for path in (course / "rubrics").glob("*.yaml")}
    return sorted(rubrics.get(path, path.stem.replace("_", "-")) for path in modules)


def _module_path(course: Path, assignment: str) -> Path:
    return course / "reference" / f"{assignment.replace('-', '_')}.py"


def _stored_path(course: Path, assignment: str) -> Path:
    return course / "reference" / "expected" / f"{assignment}.json"


def _read(path: Path) -> _Stored | None:
    try:
        return TypeAdapter(_Stored).validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except (FileNotFoundError, ValidationError):
        return None


def _hashes(course: Path, paths: Iterable[Path]) -> dict[str, str]:
    """The hash of each file, ignoring line endings, which git changes on Windows."""
    return {
        path.resolve().relative_to((course / "reference").resolve()).as_posix(): hashlib.sha256(
            b"\n".join(path.read_bytes().splitlines())
        ).hexdigest()[:16]
        for path in sorted(paths)
        if path.is_file()
    }


def _sources(course: Path, module: ModuleType) -> list[Path]:
    """The course's modules that a reference imported, and the data files that those name."""
    loaded = (sys.modules[name] for name in _members(str(module.__package__)))
    code = [Path(file) for member in loaded if (file := getattr(member, "__file__", None))]
    text = b"".join(path.read_bytes() for path in code)
    data = [path for path in (course / "reference" / "data").glob("*") if path.name.encode() in text]
    return code + data


def _members(package: str) -> list[str]:
    return [name for name in sys.modules if name.partition(".")[0] == package]


@contextmanager
def _running(course: Path, assignment: str) -> Iterator[ModuleType]:
    """Import a reference under a throwaway package name, so that a course adds no import name."""
    from threadpoolctl import threadpool_limits

    path = _module_path(course, assignment)
    if not path.is_file():
        raise UserError(f"There is no reference module {path}.")
    package = ModuleType(f"_reference_{uuid.uuid4().hex}")
    package.__path__ = [str(path.parent.resolve())]
    sys.modules[package.__name__] = package
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(f"{package.__name__}.{path.stem}")
        # Lab-size models run slower on several threads, and their convergence warnings are no news.
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
            yield module
    except Exception as error:
        raise UserError(f"The reference {path} failed: {type(error).__name__}: {error}") from error
    finally:
        for name in _members(package.__name__):
            del sys.modules[name]


def _solve(module: ModuleType, *arguments: int | str) -> tuple[Value, ...]:
    """Run a reference and validate its values. Ten digits are kept, to hide a machine's rounding."""
    values = [
        asdict(value) | {"numbers": [float(f"{number:.10g}") for number in value.numbers]}
        for value in module.solve(*arguments)
    ]
    return TypeAdapter(tuple[Value, ...]).validate_python(values)


def _identity(value: Value) -> Hashable:
    return value.metric, value.model, frozenset(value.settings.items()), value.rows, value.of
