"""A rubric: its file, the fragments that it includes, and its checks."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field, create_model

from grader.course.spec import Amount, Count, Named, OneOrMore, Spec, Wording
from grader.course.specs import Fit, Grid, Tolerance, Wanted
from grader.course.typed_yaml import Location, TypedFile, read_typed, suggestion
from grader.errors import UserError
from grader.intake.deadline import Deadline

FORMAT = 1
S = TypeVar("S")


class RubricLimits(Spec):
    seconds: Annotated[Amount, Field(gt=0)] | None = None
    """Running time for one submission; 120 if left out."""
    memory_mb: Annotated[Count, Field(gt=0)] | None = None
    """Memory; 4096 if left out."""
    output_mb: Annotated[Amount, Field(gt=0)] | None = None
    """Printed output and plots; 10 if left out."""
    disk_mb: Annotated[Count, Field(gt=0)] | None = None
    """Files written; 1024 if left out."""
    processes: Annotated[Count, Field(gt=0)] | None = None
    """Processes and threads; 256 if left out."""


class Header(Spec):
    format: Count = FORMAT
    """The version of this file format."""
    title: Wording | None = None
    """The assignment's name, as people say it."""
    total: Amount | None = None
    """What the points should add up to; `grade lint` checks it."""
    recognise: OneOrMore[str] = ()
    """Words that mark this assignment, for when its data and models do not."""
    limits: RubricLimits = RubricLimits()
    """Limits on each run."""
    deadline: Deadline | None = None
    """When the work is due, and what lateness costs."""
    checks: list[Any] = Field(min_length=1)
    """The checks, each with one check type; or `include: NAME` for those of `rubrics/fragments/NAME.yaml`."""


def _read_tolerance(value: Any) -> Any:
    if isinstance(value, str) and not value.endswith("%"):
        number = value.replace(",", ".")
        raise ValueError(
            f"`{value}` can be read in two ways; write `{{absolute: {number}}}`, or a share such as 1%"
        )
    return {"relative": value} if isinstance(value, str) else value


class Entry(Spec):
    """The keys that every check has, whatever its type."""

    id: Annotated[str, Field(min_length=1)]
    """A name that no other check has. A person's marks are stored under it."""
    points: Annotated[Amount, Field(ge=0)]
    """Shared evenly among the things that the check asks for. With 0, its findings are remarks."""
    title: Wording | None = None
    """What the student sees as its name. Any text may also be given as `{en: ..., id: ...}`."""
    hint: Wording | None = None
    """Shown to a student who loses points here."""
    group: Named[Literal["execution", "data", "method", "results", "figures", "report"]] | None = None
    """Each check type has its own, which this replaces."""
    tolerance: Annotated[Tolerance, BeforeValidator(_read_tolerance)] = Tolerance()
    """For `show`, `value` and `rules`: how far a shown value may be from the right one."""
    partial: bool = True
    """With false, the check gives all of its points or none."""
    confirm: bool = False
    """With true, it takes no points by itself: a person confirms each loss."""
    hidden: bool = False
    """The students' kit gives its points only, and the self-check says that it cannot tell them."""


@dataclass(frozen=True)
class Check:
    entry: Entry
    type: str
    spec: Any
    file: TypedFile
    location: Location

    @property
    def as_typed(self) -> dict[str, Any]:
        return dict(self.file.content["checks"][self.location[-1]])

    def fault(self, text: str, *steps: str) -> str:
        return self.file.fault((*self.location, *steps), text)


@dataclass(frozen=True)
class Rubric:
    name: str
    header: Header
    checks: tuple[Check, ...]
    file: TypedFile

    def has_check(self, name: str) -> bool:
        return any(check.type == name for check in self.checks)

    def specs(self, kind: type[S]) -> list[S]:
        return [check.spec for check in self.checks if type(check.spec) is kind]

    @property
    def wanted(self) -> list[Wanted]:
        return list(dict.fromkeys(wanted for fit in self.specs(Fit) for wanted in fit.wanted()))

    def select(self, grid: Grid) -> list[Wanted]:
        """The models that a check is about: its own, or those of the `fit` checks."""
        if grid.has_settings:
            return grid.wanted()
        fitted = [wanted for wanted in self.wanted if not grid.model or {*wanted.families} <= {*grid.model}]
        return fitted + [w for w in grid.wanted() if all(w.family not in each.families for each in fitted)]


def entry_model(spec_types: Mapping[str, Any]) -> type[Entry]:
    """A check's model, with a key for each check type."""
    fields: dict[str, Any] = {name: (spec, None) for name, spec in spec_types.items()}
    return create_model("Check", __base__=Entry, **fields)


def load_rubric(path: Path, entry: type[Entry]) -> Rubric:
    """Read a rubric. One `UserError` lists every fault of the file, a line each."""
    file, faults = read_typed(path), list[str]()
    version = str(file.content.get("format", FORMAT)) if isinstance(file.content, dict) else ""
    if version.isdecimal() and int(version) > FORMAT:
        raise UserError(file.fault(("format",), f"format {version} is newer than this program; upgrade it"))
    with _noting(faults):
        header = file.parse(Header, file.content)
    checks = tuple(_checks(file, entry, (path,), faults))
    seen: set[str] = set()
    for check in checks:
        if check.entry.id in seen:
            faults.append(
                check.fault(f"the id `{check.entry.id}` is used twice; give each check its own", "id")
            )
        seen.add(check.entry.id)
    if faults:
        raise UserError("\n".join(faults))
    return Rubric(path.stem, header, checks, file)


@contextmanager
def _noting(faults: list[str]) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        faults.append(str(error))


def _checks(
    file: TypedFile, entry: type[Entry], including: tuple[Path, ...], faults: list[str]
) -> Iterator[Check]:
    listed = file.content.get("checks") if isinstance(file.content, dict) else None
    for index, content in enumerate(listed if isinstance(listed, list) else ()):
        location = ("checks", index)
        with _noting(faults):
            if not (isinstance(content, dict) and "include" in content):
                yield _check(file, location, content, entry)
                continue
            if len(content) > 1:
                raise UserError(
                    file.fault(location, "`include` stands alone; edit the fragment to change it")
                )
            fragment = _fragment(file, location, str(content["include"]), including)
            fragment.parse(Header, fragment.content)
            yield from _checks(fragment, entry, (*including, fragment.path), faults)


def _check(file: TypedFile, location: Location, content: Any, entry: type[Entry]) -> Check:
    types = entry.model_fields.keys() - Entry.model_fields.keys()
    parsed = file.parse(entry, content, location)
    given = sorted(parsed.model_fields_set & types)
    if len(given) > 1:
        both = f"this check has both `{given[0]}` and `{given[1]}`; make them two checks"
        raise UserError(file.fault(location, both))
    if not given:
        nothing = f"this check does not say what to check; give one of {', '.join(sorted(types))}"
        raise UserError(file.fault(location, nothing))
    return Check(parsed, given[0], getattr(parsed, given[0]), file, location)


def _fragment(file: TypedFile, location: Location, name: str, including: tuple[Path, ...]) -> TypedFile:
    fragments = {path.stem: path for path in (including[0].parent / "fragments").glob("*.yaml")}
    path = fragments.get(name.removesuffix(".yaml"))
    if path is None:
        advice = suggestion(name, fragments) if fragments else "put it in rubrics/fragments/"
        raise UserError(file.fault(location, f"there is no fragment `{name}`; {advice}"))
    if path in including:
        raise UserError(file.fault(location, f"`{name}` includes itself; remove this line"))
    return read_typed(path)
