"""From an instructor's solution to an assignment: a rubric, its data and its expected values."""

import re
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast, get_args

from grader.authoring.draft import rubric_text, settle
from grader.authoring.folder import DATA, add_files, frame, holds, open_course
from grader.authoring.languages import language_of
from grader.authoring.proposals import NOT_ASKED, propose
from grader.authoring.proposals.proposal import Proposal
from grader.authoring.proposals.values import own_values, printed_values
from grader.authoring.request import Request
from grader.authoring.steps import read_steps
from grader.authoring.survey import Survey, kind_of, survey
from grader.authoring.uncovered import Uncovered, uncovered
from grader.authoring.workshop import Workshop
from grader.authoring.yaml_text import yaml_text
from grader.catalog.methods import METHODS
from grader.checks.case import Case
from grader.checks.model import CheckResult
from grader.checks.rules.showing import CLASS_RATES
from grader.course.data_specs import Data
from grader.course.datasets import set_name
from grader.course.expected import Expected, Value
from grader.course.references import referenced_assignments, save_expected
from grader.course.specs import Grid, NamedValue, Show, Wanted
from grader.errors import UserError
from grader.execution.model import Run
from grader.facts.events import ValuesEvent
from grader.facts.measuring import interval_measurements
from grader.facts.models import Model, settings_of
from grader.files import write_whole
from grader.language import Translator
from grader.reading.vocabulary import handout_vocabulary
from grader.terms import Rows

_NAME = re.compile(r"[^\W_][\w-]{0,59}")
_NUMBER = re.compile(r"(?<![\w.])\d+(\.\d+)?(?!\w|\.\d)")
MOST_NOTED = 12  # parts of a handout, in the terminal; the rubric lists them all


@dataclass(frozen=True)
class Assignment:
    written: list[str]  # within the course's folder
    results: list[CheckResult]  # the solution's own; of its report, only where it has one
    notes: list[str]


def new_assignment(
    course: Path, name: str, solution: Path, handouts: Sequence[Path] = (), *, sandbox: bool = True
) -> Assignment:
    """Writes nothing until the draft is verified, and overwrites nothing."""
    _refuse_taken(course, name)
    given = _handout_files(course, name, handouts)
    with tempfile.TemporaryDirectory(prefix="grade-new-") as folder:
        workshop = Workshop(course, name, solution, given, Path(folder), sandbox=sandbox)
        _refuse_other_handouts(course, given, workshop)
        found = survey(workshop)
        request = _request(workshop, found, course) if given else None
        proposals = propose(found, request, is_follow_along=workshop.is_follow_along)
        settle(proposals, workshop)
        left = uncovered(request.steps, proposals) if request else Uncovered(asks_for_prose=True)
        rubric = rubric_text(name, proposals, left, workshop)
        notes = [*_notes(proposals, found, workshop), *_handout_notes(request, left)]
        notes.insert(0, _against_a_flawed_copy(rubric, workshop, notes))
        results, case = _own_results(rubric, workshop), workshop.case_under(rubric)
        files = frame(course, _language(workshop)) | _reference_files(name, workshop, case)
    written = _by_folder(add_files(course, files))
    save_expected(course, name, _expected(case, found))
    written += [
        f"reference/expected/{name}.json",
        *add_files(course, {f"rubrics/{name}.yaml": rubric.encode()}),
    ]
    return Assignment(written, results, notes)


def update_assignment(
    course: Path, name: str, solution: Path, handouts: Sequence[Path] = (), *, sandbox: bool = True
) -> Assignment:
    """Replace the stored solution, its values and any handout that is given. The rubric stays as it is."""
    if not (course / "rubrics").is_dir():
        raise UserError("There is no course here to update. Run this in the course's folder.")
    owner = open_course(course)
    name = owner.assignment(name)
    if name in referenced_assignments(course):
        raise UserError(f"`{name}` has a reference module. Run: grade reference {name} --update")
    rubric = yaml_text({"checks": [check.as_typed for check in owner.rubric(name).checks]})
    with tempfile.TemporaryDirectory(prefix="grade-new-") as folder:
        given = _handout_files(course, name, handouts)
        workshop = Workshop(course, name, solution, given, Path(folder), sandbox=sandbox)
        results, case = _own_results(rubric, workshop), workshop.case_under(rubric)
        files, expected = _reference_files(name, workshop, case), _expected(case, survey(workshop))
    own = [path for path in files if path.startswith(("reference/solutions/", "handouts/"))]
    changed = [path for path in own if not holds(course / path, files[path])]
    for path in changed:
        write_whole(course / path, files[path])
    save_expected(course, name, expected)
    added = _by_folder(add_files(course, files))
    return Assignment([*changed, *added, f"reference/expected/{name}.json"], results, [])


def _by_folder(written: Sequence[str]) -> list[str]:
    """A folder of data stands for all of its files."""
    return list(dict.fromkeys(re.sub(rf"^({DATA}/[^/]+/).+", r"\1", name) for name in written))


def _handout_files(course: Path, name: str, handouts: Sequence[Path]) -> dict[str, Path]:
    """By their names in the course. With none given, those that are there already."""
    if not handouts:
        stored = (path for path in sorted((course / "handouts").glob("*.*")) if set_name(path) == name)
        return {f"handouts/{path.name}": path for path in stored}
    files: dict[str, Path] = {}
    for number, path in enumerate(handouts, 1):
        if not path.is_file():
            raise UserError(f"{path} is not a file. Give the handout's text, or a starter notebook.")
        file = f"handouts/{name}{path.suffix}"
        files[f"handouts/{name}.{number}{path.suffix}" if file in files else file] = path
    return files


def _refuse_other_handouts(course: Path, given: dict[str, Path], workshop: Workshop) -> None:
    for file in (file for file in given | workshop.handouts if (course / file).exists()):
        if file not in workshop.handouts:
            raise UserError(
                f"{course / file} holds all of the solution's code, which would then earn nothing. "
                "Move it out of that folder, and give it with --handout."
            )
        if not holds(course / file, workshop.handouts[file].read_bytes()):
            raise UserError(f"{course / file} holds another handout, and nothing is overwritten. Remove it.")


def _request(workshop: Workshop, found: Survey, course: Path) -> Request:
    vocabulary = handout_vocabulary(course / "words", found.names())
    return Request(read_steps(workshop.handout_documents, vocabulary))


def _language(workshop: Workshop) -> str:
    """The handout's. A new course gives its feedback in it."""
    blocks = (block for each in workshop.handout_documents for block in each.blocks if block.kind != "code")
    return language_of(" ".join(block.text for block in blocks))


def _own_results(rubric: str, workshop: Workshop) -> list[CheckResult]:
    """A solution need not have a report, so there only a proved or likely fault counts."""
    results = workshop.results(rubric).values()
    has_prose = any(block.kind == "prose" for block in workshop.work.blocks)
    return [check for check in results if check.group != "report" or (has_prose and check.status != "review")]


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
    files |= {file: path.read_bytes() for file, path in workshop.handouts.items()}
    return files | workshop.data_used({name for data in case.rubric.specs(Data) for name in data.set})


def _against_a_flawed_copy(rubric: str, workshop: Workshop, notes: list[str]) -> str:
    """A draft that wrong work passes is worse than none."""
    results = workshop.results(rubric, _with_wrong_numbers(workshop.run)).values()
    if caught := [check.id for check in results if check.group == "results" and check.status != "passed"]:
        return f"A copy of it that prints wrong numbers does not pass: {', '.join(caught)}."
    if any(check.group in ("method", "results") for check in results):
        return "Warning: no printed result is checked. Label the results, and name them in the handout."
    refusal = (
        f"No model or result of {workshop.solution} can be checked, so wrong work would earn full marks. "
        "Name the models, tests and results in the handout, and print them in the solution, or write the "
        "rubric by hand. "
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


def _notes(proposals: list[Proposal], found: Survey, workshop: Workshop) -> Iterator[str]:
    if workshop.is_follow_along:
        yield (
            "The handout holds all of the solution's code, so the lab is taken for a follow-along, and only "
            "the handout's text is stored. A student who runs that code unchanged earns its points."
        )
    for proposal in (each for each in proposals if each.left_out != NOT_ASKED):
        if proposal.left_out:
            yield f"`{proposal.id}` is left as a comment, as {proposal.left_out.rstrip('.')}."
        elif proposal.loosened:
            yield f"`{proposal.id}` asks for less, as the solution falls short: {proposal.loosened}"
    if unasked := [proposal.id for proposal in proposals if proposal.left_out == NOT_ASKED]:
        yield f"Only the solution does these, so they are left as comments: {', '.join(unasked)}."
    topics = {topic for proposal in proposals for topic in proposal.topics}
    others = dict.fromkeys([*map(kind_of, found.models), *own_values(found)])
    if rest := ", ".join(name for name in others if name not in topics):
        yield f"No check comes from these parts of the solution: {textwrap.shorten(rest, 300)}"
    if doubtful := [proposal.id for proposal in proposals if proposal.confirm and not proposal.left_out]:
        yield f"These may not have been asked for, so a person confirms each loss: {', '.join(doubtful)}."
    if draw := workshop.case.evidence.first_unseeded:
        place = Translator("en")(workshop.case.evidence.code.place(draw.cell).message())
        yield f"The solution sets no seed before {place}, so its stored values are those of one draw."


def _handout_notes(request: Request | None, left: Uncovered) -> Iterator[str]:
    if request is None:
        yield "With no handout, no setting is pinned. Add --handout FILE to ask for what it asks."
    elif every := [*left.work, *left.writing]:
        yield "No check covers these parts of the handout. Look at them in `discussion`:"
        yield from (f"  - {textwrap.shorten(text, 260)}" for text in every[:MOST_NOTED])
        if every[MOST_NOTED:]:
            yield f"  and {len(every) - MOST_NOTED} more, which the rubric lists."
    if left.passed_over:
        yield f"The rubric ends with the sentences taken for no request, {len(set(left.passed_over))} in all."


def _expected(case: Case, found: Survey) -> Expected:
    """All that the solution's models give, shown or not, so that a check may be added later."""
    grids = [check.spec for check in case.rubric.checks if isinstance(check.spec, Grid)]
    values: dict[tuple[object, ...], Value] = {}
    for wanted in dict.fromkeys(wanted for grid in grids for wanted in case.rubric.select(grid)):
        validated = [model for model in case.candidates(wanted) if model.validation]
        for model in [*reversed(case.reported(wanted)), *validated]:
            for value in _values_of(model, wanted, case):
                key = value.model, *value.settings.items(), value.metric, value.rows, value.of
                values.setdefault(key, value)
    return Expected((*values.values(), *_named_values(case, found)))


def _named_values(case: Case, found: Survey) -> Iterator[Value]:
    """For each `value` check, the solution's variable or labelled number of that name."""
    held = {n: v for event in case.evidence.record.of(ValuesEvent) for n, v in event.scalars.items()}
    held |= {
        name: mention.number.value for name, mention in printed_values(found).items() if name not in held
    }
    for spec in case.rubric.specs(NamedValue):
        if not spec.equals and isinstance(value := held.get(spec.name), float):
            yield Value(spec.name, (value,), "other")


def _values_of(model: Model, wanted: Wanted, case: Case) -> Iterator[Value]:
    family = next((kind for kind in wanted.families if case.is_of(model, kind)), model.family)
    names = [*(METHODS[family].telling if family in METHODS else ()), *wanted.settings]
    settings = {name: value for name, value in settings_of(model).items() if name in names}
    points = [spec for spec in case.rubric.specs(Show) if spec.at]
    intervals = [
        each
        for spec in points
        for each in interval_measurements(model, spec.at, spec.level)
        if not each.mistake
    ]
    for quantity in [*case.measurements(model), *intervals]:
        rows = cast(Rows, quantity.rows) if quantity.rows in get_args(Rows) else None
        of = quantity.of.removeprefix("class ") if quantity.metric in CLASS_RATES else ""
        yield Value(quantity.metric, quantity.numbers, family, settings, rows, "" if of == "each" else of)
