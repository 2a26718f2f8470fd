"""Which files make up one student's hand-in."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from grader.intake import lms, names
from grader.intake.kinds import kind_by_name
from grader.intake.mentions import imported_scripts, text_used_as_data
from grader.intake.model import Student
from grader.intake.sheet import lists_students
from grader.intake.signatures import signers
from grader.intake.tree import Entry, File, Folder
from grader.intake.words import fold
from grader.language import Message, say


@dataclass(frozen=True)
class Context:
    """What the folders above say."""

    assignment: str | None = None
    sections: tuple[str, ...] = ()


@dataclass(frozen=True)
class HandIn:
    source: str
    name: str
    entries: tuple[Entry, ...]
    context: Context
    beside: tuple[Entry, ...] = ()  # data that lies loose in the class's folder
    student: Student | None = None  # when an LMS says who it is
    late: bool = False
    uploads: dict[str, int] = field(default_factory=dict)  # by source: a later upload has a greater number


@dataclass
class Layout:
    assignments: Collection[str]
    identify: Callable[[str], str | None]  # a sure identity in a name: a student number or a roster entry
    is_listed: Callable[[str], bool]  # whether a name may be that of someone on the roster
    notes: list[Message] = field(default_factory=list)

    def hand_ins(self, root: Folder, context: Context) -> list[HandIn]:
        if self._root_is_one_student(root):
            return list(self._of_student(replace(root, source=root.name), context))
        return list(self._of_class(root, context, alone=True))

    def _root_is_one_student(self, root: Folder) -> bool:
        if root.zipped:
            return not self._is_class(root, expected=True)
        # A folder is a class, unless that would part the only notebook from its report.
        work = [file for _, file in root.walk() if file.holds_work]
        code = [file for file in work if file.kind == "notebook"] or [file for file in work if file.is_code]
        return (
            len(code) == 1
            and len({fold(file.stem) for file in work}) > 1
            and bool(names.owner(root.stem))
            and not self._strangers(root)
            and not self._is_class(root)
        )

    def _is_class(self, folder: Folder, *, expected: bool = False) -> bool:
        work = [entry for entry in folder.entries if entry.holds_work]
        if _labels(folder) or names.names_a_class(folder.stem) or self._assignment(folder):
            return True
        strangers = self._strangers(folder)
        if len({self.identify(entry.stem) for entry in strangers} - {None}) > 1:
            return True
        if self.identify(folder.stem):
            return False
        expected = expected or names.may_name_a_class(folder.stem)
        inner = [entry for entry in work if isinstance(entry, Folder)]
        if any(self._holds_a_class(each, expected and len(work) == 1) for each in inner):
            return True
        if not expected and sum(file.is_code for _, file in folder.walk()) == 1:
            return False  # the other names are those of papers that the student read
        return self._is_of_several(folder, strangers, expected)

    def _is_of_several(self, folder: Folder, strangers: list[Entry], expected: bool) -> bool:
        """`ani` and `budi` look like `heart` and `wine`. With no sign of one owner, both get a grade."""
        own, signed = names.telling_words(folder.stem), signers(folder)
        is_a_persons = self.is_listed(folder.stem) or any(names.may_be_one_person(own, s) for s in signed)
        if not is_a_persons and (
            not all(names.may_be_one_person(max(signed, key=len), each) for each in signed)
            or _count_owners([entry for entry in strangers if self.is_listed(entry.stem)]) > 1
        ):
            return True
        seems_one = not expected and (is_a_persons or _has_common_work(folder, strangers))
        folders = {names.owner(entry.stem) for entry in strangers if isinstance(entry, Folder)}
        return _count_owners(strangers) >= (3 if seems_one else 2) or len(folders) > 1

    def _holds_a_class(self, inner: Folder, expected: bool) -> bool:
        """Whether an inner folder makes its parent more than one student's."""
        if self._assignment(inner) or not names.owner(inner.stem):  # such a name leaves it to the parent
            return bool(_labels(inner)) or names.names_a_class(inner.stem)
        return self._is_class(inner, expected=expected)

    def _strangers(self, folder: Folder, own: set[str] | None = None) -> list[Entry]:
        """The work inside whose name is not the folder's, seen through folders that name nobody."""
        own = names.telling_words(folder.stem) if own is None else own
        found: list[Entry] = []
        imported = imported_scripts(folder.entries)
        for entry in folder.entries:
            owner = () if self._assignment(entry) else names.owner(entry.stem)
            if isinstance(entry, Folder) and not owner:
                found += self._strangers(entry, own)
            elif entry.holds_work and owner and entry not in imported:
                found += [] if names.may_be_one_person(own, set(owner)) else [entry]
        return found

    def _assignment(self, entry: Entry) -> str | None:
        return names.assignment_named(entry.stem, self.assignments)

    def _of_class(
        self, folder: Folder, context: Context, beside: tuple[Entry, ...] = (), *, alone: bool = False
    ) -> Iterator[HandIn]:
        if assignment := self._assignment(folder):
            context = replace(context, assignment=assignment)
        elif names.names_a_section(folder.stem) or not alone:
            context = replace(context, sections=(*context.sections, fold(folder.stem)))
        labels = _labels(folder)
        rest = [entry for entry in folder.entries if entry.name not in labels]
        groups, folders, data = self._sort_out(rest, may_be_one=not names.names_a_class(folder.stem))
        beside = (*beside, *data)
        yield from _of_lms(folder, labels, context, beside)
        for group in groups:
            lead = min(group, key=lambda entry: _LEADS.index(getattr(entry, "kind", "other")))
            yield HandIn(lead.source, lead.stem, tuple(group), context, beside)
        for inner in folders:
            only = len(folders) == 1 and not groups and not labels
            if self._is_class(inner, expected=only and folder.zipped):
                is_doubtful = names.names_a_person(inner.stem) and not names.names_a_sitting(inner.stem)
                if is_doubtful and not (only or _labels(inner) or self._assignment(inner)):
                    self.notes.append(say("intake.taken_as_class", folder=inner.source))
                yield from self._of_class(inner, context, beside, alone=only)
            else:
                yield from self._of_student(inner, context, beside)

    def _sort_out(
        self, entries: Sequence[Entry], *, may_be_one: bool
    ) -> tuple[list[list[Entry]], list[Folder], list[Entry]]:
        """A class's entries as groups of loose files, folders with work, and data for everyone."""
        helpers = {file for file in imported_scripts(entries) if not names.owner(file.stem)}
        helpers |= text_used_as_data(entries)
        work = [e for e in entries if e.holds_work and e not in helpers and not _is_class_material(e)]
        groups = _grouped([entry for entry in work if isinstance(entry, File)], may_be_one)
        by_stem = {fold(entry.stem): group for group in groups for entry in group}
        folders, data = [], []
        sources = {entry.source for entry in work if isinstance(entry, File)}
        for entry in entries:
            stem = fold(re.sub(r"_(files|cache)$", "", entry.stem))
            if entry.source in sources:
                continue
            if isinstance(entry, Folder) and entry.holds_work and not _is_class_material(entry):
                folders.append(entry)
            elif _is_class_list(entry):
                self.notes.append(say("intake.ignored_list", file=entry.source))
            elif stem in by_stem:
                by_stem[stem].append(entry)
            elif entry in helpers or _is_data(entry):
                data.append(entry)
                if names.owner(entry.stem):
                    self.notes.append(say("intake.only_data", file=entry.source))
            elif isinstance(entry, Folder) and names.owner(entry.stem):
                folders.append(entry)  # a student who handed in nothing that can be graded
            else:
                self.notes.append(say("intake.ignored_file", file=entry.source))
        return groups, folders, data

    def _of_student(
        self, folder: Folder, context: Context, beside: tuple[Entry, ...] = ()
    ) -> Iterator[HandIn]:
        strangers = self._strangers(folder)
        is_nobodys = not names.owner(folder.stem) or names.names_a_sitting(folder.stem)
        name = strangers[0].stem if strangers and is_nobodys else folder.stem
        if _count_owners(strangers) > 1:
            files = [entry.name for entry in strangers]
            self.notes.append(say("intake.taken_as_one", folder=folder.source, files=files))
        entries = unwrapped(folder.entries, keep=lambda entry: bool(self._assignment(entry)))
        parts: dict[str | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            parts[self._assignment(entry) if entry.holds_work else None].append(entry)
        common = parts.pop(None, [])
        if len(parts) > 1 and not context.assignment and not any(map(holds_code, common)):
            for assignment, part in parts.items():
                within = replace(context, assignment=assignment)
                yield HandIn(part[0].source, name, (*unwrapped(part), *common), within, beside)
            return
        if len(entries) == 1 and isinstance(entries[0], Folder):
            context = replace(context, assignment=context.assignment or self._assignment(entries[0]))
        yield HandIn(folder.source, name, unwrapped(entries), context, beside)


_LEADS = ["notebook", "script", "report", "unsupported", "link", "data", "other"]


def unwrapped(entries: Sequence[Entry], keep: Callable[[Entry], bool] = lambda _: False) -> tuple[Entry, ...]:
    """Without the folders and zips that only wrap everything else."""
    while len(entries) == 1 and isinstance(entries[0], Folder) and not keep(entries[0]):
        entries = entries[0].entries
    return tuple(entries)


def _labels(folder: Folder) -> dict[str, lms.Label]:
    return lms.labels([entry.name for entry in folder.entries])


def holds_code(entry: Entry) -> bool:
    return any(file.is_code for _, file in entry.walk())


def _count_owners(entries: Sequence[Entry]) -> int:
    """Reports are counted apart, because a student's code and report often have unlike names."""
    owners: dict[bool, set[tuple[str, ...]]] = defaultdict(set)
    for entry in entries:
        is_report = isinstance(entry, File) and kind_by_name(entry.name) == "report"
        owners[is_report].add(names.owner(entry.stem))
    return max(map(len, owners.values()), default=0)


def _has_common_work(folder: Folder, strangers: Sequence[Entry]) -> bool:
    """Such as one `laporan.pdf` beside two notebooks. A class's folder has a read-me or a handout too."""
    named = {file for entry in strangers for _, file in entry.walk()}
    rest = (file for _, file in folder.walk() if file.holds_work and file not in named)
    return any(not (_is_class_material(file) or names.has_word(file.stem, "handout")) for file in rest)


def _is_class_material(entry: Entry) -> bool:
    """A read-me, or text that is named as data."""
    if fold(entry.stem) == "readme":
        return isinstance(entry, File)
    return _is_data(entry) and not holds_code(entry)


def _is_class_list(entry: Entry) -> bool:
    """A roster or a worksheet, which no student's code may read."""
    return isinstance(entry, File) and entry.kind == "data" and lists_students(entry.path)


def _is_data(entry: Entry) -> bool:
    named_so = not names.owner(entry.stem) and names.tokens(entry.stem)[:1] in (["data"], ["dataset"])
    files = [file for _, file in entry.walk()]
    return bool(files) and all(
        file.kind == "data" or (named_so and (file.kind == "other" or file.suffix in (".txt", ".md")))
        for file in files
    )


def _grouped(files: Sequence[File], may_be_one: bool) -> list[list[Entry]]:
    """`ani.ipynb` goes with `ani.pdf`, and with `Laporan Ani.pdf` when no other code is Ani's."""
    if (
        may_be_one
        and sum(file.is_code for file in files) == 1
        and not any(names.owner(f.stem) for f in files)
    ):
        return [list(files)]  # `tugas.ipynb` and `laporan.pdf`
    by_stem: dict[str, list[File]] = defaultdict(list)
    for file in files:
        by_stem[file.stem].append(file)
    coded: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for stem, group in by_stem.items():
        if any(file.is_code for file in group):
            coded[_whose(stem)].append(stem)
    for stem in list(by_stem):
        if len(code := coded[_whose(stem)]) == 1 and code != [stem]:
            by_stem[code[0]] += by_stem.pop(stem)
    return [list(group) for group in by_stem.values()]


def _whose(stem: str) -> tuple[str, ...]:
    number = names.student_number(stem)
    return (number,) if number else tuple(sorted(names.owner(stem))) or ("", fold(stem))


def _of_lms(
    folder: Folder, labels: dict[str, lms.Label], context: Context, beside: tuple[Entry, ...]
) -> Iterator[HandIn]:
    by_student: dict[Student, list[tuple[Entry, lms.Label]]] = defaultdict(list)
    for entry in folder.entries:
        if label := labels.get(entry.name):
            by_student[label.student].append((entry, label))
    for student, labelled in by_student.items():
        labelled.sort(key=lambda each: (each[1].typed, not holds_code(each[0]), -each[1].upload))
        entries: dict[str, Entry] = {}
        for entry, label in labelled:
            for own in _as_handed_in(entry, label):
                entries.setdefault(own.name, own)  # of two uploads under one name, the later
        yield HandIn(
            labelled[0][0].source,
            student.name,
            unwrapped(list(entries.values())),
            context,
            beside,
            student,
            late=any(label.late for _, label in labelled),
            uploads={entry.source: label.upload for entry, label in labelled},
        )


def _as_handed_in(entry: Entry, label: lms.Label) -> list[Entry]:
    """Without the LMS's label, so that code finds its data under the name it expects."""
    bare = isinstance(entry, Folder) and not label.original
    entries = entry.entries if isinstance(entry, Folder) and bare else [entry]
    named = [each if bare else replace(each, name=label.original or each.name) for each in entries]
    return [
        replace(each, kind="link")
        if label.typed and isinstance(each, File) and each.kind == "report"
        else each
        for each in named
    ]
