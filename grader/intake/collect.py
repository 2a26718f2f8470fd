"""A folder, a zip or one file, turned into submissions."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from grader.errors import UserError
from grader.intake import lms, names
from grader.intake.contents import submission_of
from grader.intake.hand_in import Context, HandIn
from grader.intake.kinds import is_archive, is_litter, kind_by_name
from grader.intake.layout import Layout
from grader.intake.mentions import Mentions, code_among, helpers_among
from grader.intake.model import Intake
from grader.intake.people import Owned, People
from grader.intake.roster import read_roster
from grader.intake.sections import Sections
from grader.intake.sheet import lists_students
from grader.intake.signatures import are_of_several, signatures
from grader.intake.tree import Entry, File, Folder, Reader, files_of
from grader.intake.words import fold
from grader.language import Message, Translator, say


def collect(
    path: Path,
    assignments: Collection[str],
    unpack_into: Path,
    *,
    roster: Path | None = None,
    skip: Collection[Path] = (),
    as_one: bool = False,
) -> Intake:
    """Zips are opened under `unpack_into`. `skip` names folders inside `path` that hold no work.

    With `as_one`, all of `path` is known to be one student's.
    """
    if not path.exists():
        raise UserError(f"{path} does not exist. Give a folder, a zip or one file.")
    path = path.resolve()
    skipped = {each.resolve() for each in (*skip, unpack_into, *([roster] if roster else []))}
    members = read_roster(roster) if roster else []
    reader = Reader(path, unpack_into.resolve(), skipped)
    root = reader.read(path)
    works = [name.rpartition(".")[0] for name, file in root.walk() if file.is_code and not as_one]
    people = People(members, names.course_codes(works))
    layout = Layout(Sections(assignments, people))
    context = Context(names.assignment_named(path.parent.name, assignments))
    if not as_one and lms.labels([root.name]):  # one student's part of an export
        root = Folder("", "", (replace(root, source=root.name),))
    elif not as_one and is_archive(root.name) and not people.is_listed(root.stem):
        _refuse_unless_open(root, path)
    if isinstance(root, File):
        hand_ins = [_alone(root, path, context, skipped)]
    elif as_one:
        assignment = names.assignment_named(root.stem, assignments) or context.assignment
        hand_ins = [HandIn(root.name, root.stem, root.entries, Context(assignment))]
    else:
        hand_ins = layout.hand_ins(root, context)
    owned = people.owners(hand_ins)
    submissions = sorted(map(submission_of, owned), key=lambda each: each.source)
    notes = reader.notes + layout.notes + people.notes
    return Intake(submissions, people.missing(), notes if as_one else notes + _further_notes(owned, notes))


def _further_notes(works: list[Owned], notes: list[Message]) -> list[Message]:
    """Warn of each hand-in that may be several students', unless one of `notes` already does."""
    told = {note.values["folder"] for note in notes if note.key == "intake.taken_as_one"}
    return [note for each in works if each.hand_in.source not in told and (note := _may_be_several(each))]


def _may_be_several(owned: Owned) -> Message | None:
    """Warn if a hand-in's notebooks may be several students', since only one of them is graded."""
    code = code_among(files_of(owned.hand_in.entries).values())
    helpers = helpers_among(code)
    notebooks = [file for file in code if file.kind == "notebook" and file not in helpers]
    signed = [name for file in notebooks for name in signatures(file)]
    is_one_person = owned.sure or len(signed) == len(notebooks)
    if len(notebooks) < 2 or owned.student.lms or (is_one_person and not are_of_several(signed)):
        return None
    return say("intake.taken_as_one", folder=owned.hand_in.source, files=[file.name for file in notebooks])


def _refuse_unless_open(root: Entry, path: Path) -> None:
    """Refuse an unreadable or empty archive. It may be a whole class, and must not get one result."""
    if isinstance(root, File) and root.problem:
        raise UserError(
            f"{Translator('en')(root.problem)} Nothing was graded. Download it again, or unpack it and give "
            "the folder. If it is one student's, put it in the class's folder to give them a result."
        )
    if isinstance(root, File) or not any(root.walk()):
        raise UserError(f"{path} holds no submission: no notebook, script or report.")


def _alone(file: File, path: Path, context: Context, skipped: Collection[Path]) -> HandIn:
    folder = path.parent.name
    # `tugas.ipynb` names nobody, so its folder tells one student's from another's.
    if names.names_a_section(folder) or not (names.owner(file.stem) or context.assignment):
        context = replace(context, sections=(fold(folder),))
    mentions = Mentions(code_among([file]))
    named = [each for each in data_in(path.parent, skipped) if each[1].name in mentions]
    data = tuple((name, each) for name, each in named if not lists_students(each.path))
    return HandIn(path.name, file.stem, (file,), context, data)


def data_in(folder: Path, skipped: Collection[Path]) -> Iterator[tuple[str, File]]:
    for each in sorted([*folder.glob("*"), *folder.glob("[Dd]ata*/*")]):
        name = each.relative_to(folder).as_posix()
        is_data = kind_by_name(name) == "data" and not name.lower().endswith(".zip")
        if is_data and each.is_file() and each.resolve() == each and not (is_litter(name) or each in skipped):
            yield name, File(each.name, name, each, "data")
