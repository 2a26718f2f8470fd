"""Runs an instructor's solution in a throwaway course, so that a failure leaves the real one untouched."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from grader.authoring.folder import DATA, add_files, files_under, holds, open_course, paths_under
from grader.authoring.tables import tables_to_store
from grader.checks.case import Case
from grader.checks.judging import judge
from grader.checks.model import CheckResult
from grader.checks.scoring import score
from grader.course.datasets import set_name
from grader.course.rubric import Rubric
from grader.document.code import without_text
from grader.document.model import Document, UnreadableError
from grader.document.read import read_document
from grader.document.words import use_course
from grader.environments.built import interpreters_of
from grader.errors import UserError
from grader.execution.confinement import why_unconfinable
from grader.execution.model import Run
from grader.facts.events import AccommodationEvent, FitEvent, ValuesEvent
from grader.facts.record import read_record
from grader.files import BUNDLED_COURSE, write_whole
from grader.intake.model import Student, Submission
from grader.language import Translator
from grader.pipeline.options import Options
from grader.pipeline.submission import Grader
from grader.pipeline.views import views_of

_BARE_RUBRIC = "limits: {seconds: 1800}\nchecks: [{id: runs, runs: true, points: 1}]"
_LITERAL = re.compile(r"(?<![\w.])\d*\.?\d+(?:e-?\d+)?")


class Workshop:
    """Its data is the course's, the bundled course's and the solution's own."""

    def __init__(
        self, course: Path, name: str, solution: Path, handouts: dict[str, Path], folder: Path, *,
        sandbox: bool = True,
    ) -> None:  # fmt: skip
        use_course(course)
        self.solution, self.work = solution, _read(solution)
        self.handouts, self.handout_documents = handouts, list(map(_read_handout, handouts.values()))
        self.code = "\n".join(block.text for block in self.work.code if block.options.run)
        self.is_follow_along = _holds_all(self.handout_documents, self.code)
        if self.is_follow_along:
            self._leave_the_code_out(name, folder)
        self.literals = {float(text) for text in _LITERAL.findall(without_text(self.code))}
        self.scripts = _scripts_used(self.code, solution)
        self._course, self._folder = course, folder
        # The code is the instructor's own, so it runs even where nothing can confine it.
        self._options = Options(
            folder, sandbox=sandbox and not why_unconfinable(), interpreters=interpreters_of(course)
        )
        self._furnish()
        folders = _folders_named(self.code, solution, course)
        self._refuse_other_folders(folders)
        self.data_files = self._files_read(folders)
        for file, path in self.data_files.items():
            self._add_data(file, path)
        self.data_folders = self._folders_read(folders)
        started = time.monotonic()
        self.run = self._run(self._within(self.data_folders))
        self.seconds = time.monotonic() - started
        self.case = self._view(self.run)
        self._refuse_trouble()
        if add_files(folder, dict(tables_to_store(self.case, name))):
            self.case = self._view(self.run)

    def _leave_the_code_out(self, name: str, folder: Path) -> None:
        """A handout's code earns nothing, and here it is all the work. So only the text is kept."""
        blocks = (block for each in self.handout_documents for block in each.blocks if block.kind != "code")
        text = "\n\n".join(f"{'#' * each.level} {each.text}".strip() for each in blocks if each.text)
        write_whole(path := folder / ".text" / f"{name}.md", (text or f"# {name}") + "\n")
        self.handouts, self.handout_documents = {f"handouts/{name}.md": path}, [_read_handout(path)]

    def _view(self, run: Run) -> Case:
        return views_of(self.work, [], run, self._loaded(_BARE_RUBRIC), open_course(self._folder)).case

    def _loaded(self, rubric: str) -> Rubric:
        write_whole(self._folder / "rubrics" / "draft.yaml", rubric)
        return open_course(self._folder).rubric("draft")

    def case_under(self, rubric: str, run: Run | None = None) -> Case:
        return replace(self._view(run) if run else self.case, rubric=self._loaded(rubric))

    def results(self, rubric: str, run: Run | None = None) -> dict[str, CheckResult]:
        case = self.case_under(rubric, run)
        scores = score(judge(case, None, self._types), case.rubric, self._types, "en")
        return {check.id: check for check in scores.checks}

    def data_used(self, sets: set[str]) -> dict[str, bytes]:
        """The files of these data sets, and any other file or folder that the solution read."""
        record = self.case.evidence.record
        read = {str(event.scalars.get("course_file")) for event in record.of(ValuesEvent)}
        read |= {event.used for event in record.of(AccommodationEvent) if event.kind == "course_file"}
        sets = sets | {set_name(Path(name)) for name in [*read, *self.data_files]}
        files = files_under(self._folder, DATA, "*")
        used = {name: content for name, content in files.items() if set_name(Path(name)) in sets}
        if any(holds(BUNDLED_COURSE / name, content) for name, content in used.items()):
            used |= files_under(BUNDLED_COURSE, DATA, "README.md")  # public data keeps its credit
        within = self._within(self.data_folders)
        return used | {f"{DATA}/{name}": path.read_bytes() for name, path in within.items()}

    def _furnish(self) -> None:
        """A bundled data set gives way to the course's of its name, and to other data beside the solution."""
        own, bundled = (files_under(course, DATA) for course in (self._course, BUNDLED_COURSE))
        beside = (p for p in _files_named(self.code, self.solution) if p.read_bytes() not in bundled.values())
        taken = {set_name(path).lower() for path in [*map(Path, own), *beside]}
        files = {name: data for name, data in bundled.items() if set_name(Path(name)).lower() not in taken}
        for number, path in enumerate(self.handouts.values()):
            files[f"handouts/draft.{number}{path.suffix}"] = path.read_bytes()
        for part in ("words", "adapters", "checks"):
            files |= files_under(self._course, part)
        add_files(self._folder, files | own | {"rubrics/draft.yaml": _BARE_RUBRIC.encode()})

    def _run(self, others: dict[str, Path]) -> Run:
        grader = Grader(self._options)
        self._types = grader.types
        files = {self.work.name: self.solution, **self.scripts, **others}
        submission = Submission(self.work.name, Student("solution", "solution"), files, self.work.name)
        try:
            return grader.run(self.work, submission, grader.course.rubric("draft"))
        finally:
            grader.runner.close()

    def _files_read(self, folders: Iterable[str]) -> dict[str, Path]:
        """A file that the solution names may be its results, which must not reach students as data.

        With the files out of their place, the probe has to fetch each one that is read, and says so.
        """
        named = {path.name: path for path in _files_named(self.code, self.solution)}
        named = {name: path for name, path in named.items() if name not in self.scripts}
        if not named:
            return {}
        rest = {name: path for name, path in self._within(folders).items() if path not in named.values()}
        run = self._run(rest | {f".elsewhere/{name}": path for name, path in named.items()})
        record = read_record(run.record)
        if run.stops or any(cell.error for cell in run.cells.values()):  # a reader unknown to the probe
            return {name: path for name, path in named.items() if path.suffix}  # a bare word may be chance
        fetched = {event.used for event in record.of(AccommodationEvent) if event.kind == "own_file"}
        return {name: path for name, path in named.items() if name in fetched}

    def _within(self, folders: Iterable[str]) -> dict[str, Path]:
        home = self.solution.parent
        return {name: path for folder in folders for name, path in paths_under(home, folder).items()}

    def _folders_read(self, folders: list[str]) -> list[str]:
        """A folder that the solution names may hold its results, or share a column's name by chance.

        It is data only if the solution fails, or fits to other rows, once the folder is empty.
        """
        if not folders:
            return []
        whole = self._run(self._within(folders))
        if self._view(whole).trouble.matters:  # so that the error which is reported is the solution's own
            return folders
        write_whole(blank := self._folder / ".blank", b"")
        emptied = {
            name: self._run(self._within(set(folders) - {name}) | {f"{name}/{blank.name}": blank})
            for name in folders
        }
        return [name for name in folders if _shape_of(emptied[name]) != _shape_of(whole)]

    def _refuse_other_folders(self, folders: Iterable[str]) -> None:
        home, data = self.solution.parent, self._course / DATA
        for name in folders:
            if (stored := files_under(data, name)) and stored != files_under(home, name):
                raise _other_data(home / name, data / name)

    def _add_data(self, name: str, path: Path) -> None:
        content = path.read_bytes()
        for other in (self._course / DATA).glob("*"):
            if other.name.lower() == name.lower() and not holds(other, content):
                raise _other_data(path, other)
        write_whole(self._folder / DATA / name, content)

    def _refuse_trouble(self) -> None:
        if self.case.trouble.matters:
            why = Translator("en")(self.results(_BARE_RUBRIC)["runs"].message)
            raise UserError(
                f"{self.solution} does not run to its end here. {why}\n"
                "Correct it, keep the data that it reads beside it, and try again. Nothing was written."
            )


def _other_data(own: Path, stored: Path) -> UserError:
    return UserError(
        f"The solution reads {own}, but the course has other data under that name, {stored}. "
        "Rename yours, in the solution too."
    )


def _shape_of(run: Run) -> tuple[bool, list[int], list[int]]:
    """Whether it was stopped, the cells that failed, and how many rows each fit had."""
    record = read_record(run.record)
    sizes = [x.rows for fit in record.of(FitEvent) if (x := record.table(fit.x))]
    return bool(run.stops), [number for number, cell in run.cells.items() if cell.error], sizes


def _read(solution: Path) -> Document:
    if not solution.is_file():
        raise UserError(f"{solution} is not a file. Give your solution: .ipynb, .Rmd, .qmd, .py or .R.")
    try:
        work = read_document(solution)
    except UnreadableError as error:
        raise UserError(Translator("en")(error.reason)) from None
    if not (work.is_source and work.code and work.language):
        raise UserError(f"{solution} holds no code to run. Give a Python or R notebook, Rmd or script.")
    return work


def _read_handout(path: Path) -> Document:
    try:
        handout = read_document(path)
    except UnreadableError as error:
        raise UserError(f"The handout cannot be read. {Translator('en')(error.reason)}") from None
    if not any(block.text.strip() for block in handout.blocks if block.kind != "figure"):
        raise UserError(f"{path} holds no text. Give the handout's text, or a starter notebook.")
    return handout


def _holds_all(handouts: Iterable[Document], code: str) -> bool:
    """But for its comments and strings, as the path of the data may differ."""

    def lines(text: str) -> set[str]:
        return {"".join(line.split()) for line in without_text(text).splitlines()} - {""}

    return set() < lines(code) <= {line for each in handouts for b in each.code for line in lines(b.text)}


def _files_named(code: str, solution: Path) -> Iterator[Path]:
    """For each quoted file name: the file as written, or one of that name in or just under the folder."""
    home = solution.parent
    near = {path.name.lower(): path for path in [*home.glob("*/*"), *home.glob("*")]}
    for quoted in re.findall(r"""["']([^"'\n\0]{1,200})(?=["'])""", code):
        found = [home / quoted, near.get(re.split(r"[\\/]", quoted)[-1].lower())]
        path = next((path for path in found if path and os.path.isfile(path)), None)  # noqa: PTH113
        if path and not path.samefile(solution):
            yield path


def _folders_named(code: str, solution: Path, course: Path) -> list[str]:
    """The folders beside the solution that its quoted paths lead into, but for the course's own data."""
    home, data = solution.parent, (course / DATA).resolve()
    quoted = set(re.findall(r"""(?=["']([^"'\n\0]{1,200})["'])""", code))
    found = {folder for text in quoted if (folder := _folder_in(text, home))}
    places = {folder: (home / folder).resolve() for folder in found if found.isdisjoint(folder.parents)}
    return sorted(
        folder.as_posix()
        for folder, place in places.items()
        if not (place.is_relative_to(data) or data.is_relative_to(place))
    )


def _folder_in(quoted: str, home: Path) -> Path | None:
    """`photos/day` for `/content/photos/day/*.jpg`. None for the path of one file."""
    folder = Path()
    for step in filter(None, re.split(r"[\\/]", quoted)):
        entry = next((path for path in (home / folder).glob("[!.]*") if path.name == step), None)
        if entry and entry.is_dir():
            folder /= step
        elif entry:
            return None
        elif folder.parts:
            break
    return folder if folder.parts else None


def _scripts_used(code: str, solution: Path) -> dict[str, Path]:
    """The scripts beside the solution that it imports or sources. They are no part of the data."""
    words = set(re.findall(r"(?:import|from|%run) +(\w+)", code))
    beside = [path for path in solution.parent.glob("*.py") if path.stem in words and path != solution]
    named = [path for path in _files_named(code, solution) if path.suffix.lower() in (".py", ".r")]
    return {path.name: path for path in beside + named}
