"""From an instructor's solution to an assignment: a rubric, its data and its expected values."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast, get_args

from grader.authoring.draft import rubric_text, settle
from grader.authoring.families import MAIN_SETTINGS
from grader.authoring.folder import add_files, frame, holds, open_course
from grader.authoring.proposals import Proposal, propose
from grader.authoring.survey import survey
from grader.authoring.workshop import Workshop
from grader.authoring.yaml_text import yaml_text
from grader.checks.case import Case
from grader.checks.model import CheckResult
from grader.checks.rules.showing import CLASS_RATES
from grader.course.data_specs import Data
from grader.course.expected import Expected, Value
from grader.course.references import referenced_assignments, save_expected
from grader.course.specs import Grid, Show, Wanted
from grader.errors import UserError
from grader.execution.model import Run
from grader.facts.measuring import interval_quantities
from grader.facts.models import Model
from grader.files import write_whole
from grader.language import Translator
from grader.terms import Rows

_NAME = re.compile(r"[^\W_][\w-]{0,59}")
_NUMBER = re.compile(r"(?<![\w.])\d+(\.\d+)?(?![\w.])")


@dataclass(frozen=True)
class Assignment:
    written: list[str]  # within the course's folder
    results: list[CheckResult]  # the solution's own
    notes: list[str]


def new_assignment(course: Path, name: str, solution: Path, *, sandbox: bool = True) -> Assignment:
    """Writes nothing until the draft is verified, and overwrites nothing."""
    _refuse_taken(course, name)
    with tempfile.TemporaryDirectory(prefix="grade-new-") as folder:
        workshop = Workshop(course, name, solution, Path(folder), sandbox=sandbox)
        proposals = propose(survey(workshop))
        settle(proposals, workshop)
        rubric = rubric_text(name, proposals, workshop)
        notes = list(_notes(proposals, workshop))
        notes.insert(0, _against_a_flawed_copy(rubric, workshop, notes))
        results, case = workshop.results(rubric), workshop.case_under(rubric)
        files = frame(course) | _reference_files(name, workshop, case)
    written = add_files(course, files)
    save_expected(course, name, _expected(case))
    written += [
        f"reference/expected/{name}.json",
        *add_files(course, {f"rubrics/{name}.yaml": rubric.encode()}),
    ]
    return Assignment(written, list(results.values()), notes)


def update_assignment(course: Path, name: str, solution: Path, *, sandbox: bool = True) -> Assignment:
    """Replace the stored solution and its values. The rubric stays as it is."""
    if not (course / "rubrics").is_dir():
        raise UserError("There is no course here to update. Run this in the course's folder.")
    owner = open_course(course)
    name = owner.assignment(name)
    if name in referenced_assignments(course):
        raise UserError(f"`{name}` has a reference module. Run: grade reference {name} --update")
    checks = [check.as_typed for check in owner.rubric(name).checks]
    with tempfile.TemporaryDirectory(prefix="grade-new-") as folder:
        workshop = Workshop(course, name, solution, Path(folder), sandbox=sandbox)
        rubric = yaml_text({"checks": checks})
        results, case = workshop.results(rubric), workshop.case_under(rubric)
        files = _reference_files(name, workshop, case)
    code = [path for path in files if path.startswith("reference/solutions/")]
    changed = [path for path in code if not holds(course / path, files[path])]
    for path in changed:
        write_whole(course / path, files[path])
    save_expected(course, name, _expected(case))
    written = [*changed, *add_files(course, files), f"reference/expected/{name}.json"]
    return Assignment(written, list(results.values()), [])


def _refuse_taken(course: Path, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise UserError(
            f"`{name}` cannot name an assignment. Use letters, digits and hyphens, as in `lab-3`."
        )
    places = ("rubrics/*.y*ml", "reference/*.py", "reference/expected/*.json", "reference/solutions/*")
    for path in (path for place in places for path in course.glob(place)):
        if path.stem.lower().replace("_", "-") == name.lower().replace("_", "-"):
            raise UserError(
                f"{path} exists, and nothing is overwritten. Choose another name, or add --update to keep "
                "the rubric and store a changed solution."
            )


def _reference_files(name: str, workshop: Workshop, case: Case) -> dict[str, bytes]:
    code = {workshop.solution.name: workshop.solution, **workshop.scripts}
    files = {f"reference/solutions/{name}/{file}": path.read_bytes() for file, path in code.items()}
    return files | workshop.data_used({name for data in case.rubric.specs(Data) for name in data.set})


def _against_a_flawed_copy(rubric: str, workshop: Workshop, notes: list[str]) -> str:
    """A draft that wrong work passes is worse than none."""
    results = workshop.results(rubric, _with_wrong_numbers(workshop.run)).values()
    if caught := [check.id for check in results if check.group == "results" and check.status != "passed"]:
        return f"A copy of it that prints wrong numbers does not pass: {', '.join(caught)}."
    if any(check.group == "method" for check in results):
        return "Warning: no result is checked, as none that it prints was recognised. Print them with labels."
    refusal = (
        f"No model or result of {workshop.solution} can be checked, so wrong work would earn full marks. "
        "Fit the model with a library and print its results, or write the rubric by hand. "
        "Nothing was written."
    )
    raise UserError("\n".join([*notes, refusal]))


def _with_wrong_numbers(run: Run) -> Run:
    def wrong(number: re.Match[str]) -> str:
        decimals = len(number[1] or ".") - 1
        return f"{float(number[0]) * 0.83 + 3 * 10**-decimals:.{decimals}f}"

    cells = {
        number: replace(
            cell,
            outputs=tuple(
                replace(each, text=_NUMBER.sub(wrong, each.text), html=_NUMBER.sub(wrong, each.html))
                for each in cell.outputs
            ),
        )
        for number, cell in run.cells.items()
    }
    return replace(run, cells=cells)


def _notes(proposals: list[Proposal], workshop: Workshop) -> Iterator[str]:
    for proposal in proposals:
        if proposal.left_out:
            yield f"`{proposal.id}` is left as a comment, as {proposal.left_out.rstrip('.')}."
    if draw := workshop.case.evidence.first_unseeded:
        place = Translator("en")(workshop.case.evidence.code.place(draw.cell).message())
        yield f"The solution sets no seed before {place}, so its stored values are those of one draw."


def _expected(case: Case) -> Expected:
    """All that the solution's models give, shown or not, so that a check may be added later."""
    grids = [check.spec for check in case.rubric.checks if isinstance(check.spec, Grid)]
    values: dict[tuple[object, ...], Value] = {}
    for wanted in dict.fromkeys(wanted for grid in grids for wanted in case.rubric.select(grid)):
        validated = [model for model in case.candidates(wanted) if model.validation]
        for model in [*reversed(case.reported(wanted)), *validated]:
            for value in _values_of(model, wanted, case):
                key = value.model, *value.settings.items(), value.metric, value.rows, value.of
                values.setdefault(key, value)
    return Expected(tuple(values.values()))


def _values_of(model: Model, wanted: Wanted, case: Case) -> Iterator[Value]:
    family = wanted.family if case.is_of(model, wanted.family) else model.family
    names = [*MAIN_SETTINGS.get(family, ()), *wanted.settings]
    settings = {name: model.settings[name] for name in names if name in model.settings}
    points = [spec for spec in case.rubric.specs(Show) if spec.at]
    intervals = [
        q for spec in points for q in interval_quantities(model, spec.at, spec.level) if not q.mistake
    ]
    for quantity in [*case.quantities(model), *intervals]:
        rows = cast(Rows, quantity.rows) if quantity.rows in get_args(Rows) else None
        of = quantity.of.removeprefix("class ") if quantity.metric in CLASS_RATES else ""
        yield Value(quantity.metric, quantity.numbers, family, settings, rows, "" if of == "each" else of)
