"""The files that lie loose in a class's folder: which belong together, and whose the data is."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from grader.intake import names
from grader.intake.mentions import Mentions, code_among, helpers_among, text_used_as_data
from grader.intake.sheet import lists_students
from grader.intake.tree import Entry, File, Folder, files_of
from grader.intake.words import fold
from grader.language import Message, say

Whose = Callable[[str], tuple[str, ...]]  # gives the same for two names of one student's files


@dataclass(eq=False)
class Group:
    """One student's loose files."""

    entries: list[Entry]
    beside: dict[str, File] = field(default_factory=dict)  # data and helper scripts


@dataclass
class Sorted:
    groups: list[Group]
    folders: list[Folder] = field(default_factory=list)  # each is a student's or a section's
    notes: list[Message] = field(default_factory=list)


def sort_out(entries: Sequence[Entry], whose: Whose, *, may_be_one: bool) -> Sorted:
    """Group loose files by student. `may_be_one`: the folder's name does not say that it is a class."""
    work, helpers = _work_and_helpers(entries)
    files = [entry for entry in entries if entry in work and isinstance(entry, File)]
    found = Sorted(_grouped(files, whose, may_be_one))
    by_stem = {fold(entry.stem): group for group in found.groups for entry in group.entries}
    data: list[Entry] = []
    for entry in (each for each in entries if each not in work or isinstance(each, Folder)):
        group = by_stem.get(fold(entry.stem.removesuffix("_files").removesuffix("_cache")))
        if isinstance(entry, Folder) and entry in work:
            found.folders.append(entry)
        elif group and not is_class_list(entry):
            group.entries.append(entry)
        elif entry in helpers or _is_data(entry):
            data.append(entry)
        elif isinstance(entry, Folder) and names.owner(entry.stem):
            found.folders.append(entry)  # a student who handed in nothing that can be graded
        else:
            found.notes.append(say("intake.ignored_file", file=entry.source))
    found.notes += _give_out(files_of(data), found.groups, whose)
    return found


def _work_and_helpers(entries: Sequence[Entry]) -> tuple[set[Entry], set[File]]:
    """Tell what may be graded from the scripts and texts that other code only uses."""
    helpers = {file for file in helpers_among(entries) if not names.owner(file.stem)}
    helpers |= text_used_as_data(entries)
    work = {each for each in entries if each.holds_work and each not in helpers and not is_material(each)}
    return work, helpers


def is_material(entry: Entry) -> bool:
    """Whether an entry is a read-me or data, and so nobody's work."""
    if fold(entry.stem) == "readme":
        return isinstance(entry, File)
    return _is_data(entry) and not entry.holds_code


def is_class_list(entry: Entry) -> bool:
    return isinstance(entry, File) and lists_students(entry.path)


def _is_data(entry: Entry) -> bool:
    named_so = not names.owner(entry.stem) and names.tokens(entry.stem)[:1] in (["data"], ["dataset"])
    files = [file for _, file in entry.walk()]
    return bool(files) and all(
        file.kind == "data" or (named_so and (file.kind == "other" or file.suffix in (".txt", ".md")))
        for file in files
    )


def _grouped(files: Sequence[File], whose: Whose, may_be_one: bool) -> list[Group]:
    """`ani.ipynb` goes with `ani.pdf`, and with `Laporan Ani.pdf` when no other code is Ani's."""
    if may_be_one and len(code_among(files)) == 1 and not any(names.owner(file.stem) for file in files):
        return [Group(list(files))]  # `tugas.ipynb` and `laporan.pdf`
    by_stem: dict[str, list[Entry]] = defaultdict(list)
    for file in files:
        by_stem[file.stem].append(file)
    coded: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for stem in dict.fromkeys(file.stem for file in code_among(files)):
        coded[whose(stem)].append(stem)
    for stem in list(by_stem):
        if len(code := coded[whose(stem)]) == 1 and code != [stem]:
            by_stem[code[0]] += by_stem.pop(stem)
    return [Group(entries) for entries in by_stem.values()]


def _give_out(data: dict[str, File], groups: Sequence[Group], whose: Whose) -> list[Message]:
    """A file goes to the student whom it is named after, or else to the only one whose code names it.

    It never goes to two, because nothing shows that it is the instructor's and not a classmate's.
    """
    owners: dict[tuple[str, ...], list[Group]] = defaultdict(list)
    for group in groups:
        owners[whose(group.entries[0].stem)].append(group)
    mentions = {group: Mentions(code_among(group.entries)) for group in groups if data}
    left: dict[str, list[str]] = defaultdict(list)
    for name, file in data.items():
        takers = owners[whose(file.stem)] or [group for group in groups if file.name in mentions[group]]
        if is_class_list(file):
            left["ignored_list"].append(file.source)
        elif len(takers) == 1:
            takers[0].beside[name] = file
        else:
            left["wanted_by_several" if takers else "nobodys_data"].append(file.source)
    return [note for why, files in left.items() for note in _notes(why, files)]


def _notes(why: str, files: list[str], most: int = 10) -> Iterator[Message]:
    yield from (say(f"intake.{why}", file=file) for file in files[:most])
    if len(files) > most:
        yield say("intake.and_more", count=len(files) - most)
