"""Whether a folder holds one student's work, or a whole section's."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grader.intake import lms, names
from grader.intake.kinds import kind_by_name
from grader.intake.loose import is_material
from grader.intake.mentions import code_among, helpers_among
from grader.intake.people import People
from grader.intake.signatures import are_of_several, signatures
from grader.intake.tree import Entry, File, Folder
from grader.intake.words import fold


@dataclass
class Sections:
    assignments: Collection[str]
    people: People

    def assignment(self, entry: Entry) -> str | None:
        return names.assignment_named(entry.stem, self.assignments)

    def root_is_one_student(self, root: Folder) -> bool:
        if root.zipped:
            return not self.is_class(root, expected=True)
        # A folder is a class, unless that would part the only notebook from its report.
        work = [file for _, file in root.walk() if file.holds_work]
        code = [file for file in work if file.kind == "notebook"] or code_among(work)
        return (
            len(code) == 1
            and len({fold(file.stem) for file in work}) > 1
            and bool(names.owner(root.stem))
            and not self.strangers(root)
            and not self.is_class(root)
        )

    def is_class(self, folder: Folder, *, expected: bool = False) -> bool:
        """Whether a folder holds a class. That is `expected` when it is all that a download holds."""
        if lms.labels_in(folder) or names.names_a_class(folder.stem) or self.assignment(folder):
            return True
        strangers = self.strangers(folder)
        if len({self.people.identify(entry.stem) for entry in strangers} - {None}) > 1:
            return True
        if self.people.identify(folder.stem):
            return False
        expected = expected or names.may_name_a_class(folder.stem)
        if self._holds_a_class(folder, expected) or _is_a_sitting(folder):
            return True
        if not expected and sum(file.is_code for _, file in folder.walk()) == 1:
            return False  # the other names are those of papers that the student read
        return self._is_of_several(folder, strangers, expected)

    def strangers(self, folder: Folder, own: set[str] | None = None) -> list[Entry]:
        """The work inside whose name is not the folder's, seen through folders that name nobody."""
        own = self._telling_words(folder.stem) if own is None else own
        found: list[Entry] = []
        helpers = helpers_among(folder.entries)
        for entry in folder.entries:
            owner = () if self.assignment(entry) else names.owner(entry.stem)
            if isinstance(entry, Folder) and not owner:
                found += self.strangers(entry, own)
            elif entry.holds_work and owner and entry not in helpers:
                found += [] if names.may_be_one_person(own, set(owner)) else [entry]
        return found

    def _telling_words(self, name: str) -> set[str]:
        """The words of a folder's name that could name its owner. A course's code is not one."""
        return names.telling_words(name) if self.people.number_in(name) else names.personal_words(name)

    def _is_of_several(self, folder: Folder, strangers: list[Entry], expected: bool) -> bool:
        """Whether the work is several students'. If nothing shows one owner, each name gets a grade."""
        own, signed = names.personal_words(folder.stem), signatures(folder)
        is_signed = any(names.may_be_one_person(own, names.personal_words(each)) for each in signed)
        is_a_persons = is_signed or self.people.is_listed(folder.stem)
        listed = [entry for entry in strangers if self.people.is_listed(entry.stem)]
        if not is_a_persons and (are_of_several(signed) or count_owners(listed) > 1):
            return True
        seems_one = not expected and (is_a_persons or _has_common_work(folder, strangers))
        folders = {names.owner(entry.stem) for entry in strangers if isinstance(entry, Folder)}
        return count_owners(strangers) >= (3 if seems_one else 2) or len(folders) > 1

    def _holds_a_class(self, folder: Folder, expected: bool) -> bool:
        work = [entry for entry in folder.entries if entry.holds_work]
        return any(
            self._is_inner_class(entry, expected and len(work) == 1)
            for entry in work
            if isinstance(entry, Folder)
        )

    def _is_inner_class(self, inner: Folder, expected: bool) -> bool:
        if self.assignment(inner) or not names.owner(inner.stem):  # such a name leaves it to the parent
            return bool(lms.labels_in(inner)) or names.names_a_class(inner.stem)
        return self.is_class(inner, expected=expected)


def count_owners(entries: Sequence[Entry]) -> int:
    """Count the different owners. Reports are counted apart, as their names often differ from the code's."""
    owners: dict[bool, set[tuple[str, ...]]] = defaultdict(set)
    for entry in entries:
        is_report = isinstance(entry, File) and kind_by_name(entry.name) == "report"
        owners[is_report].add(names.owner(entry.stem))
    return max(map(len, owners.values()), default=0)


def _is_a_sitting(folder: Folder) -> bool:
    """Whether a folder such as `pagi`, which is nobody's name, holds more than one piece of code."""
    works = {file.stem for file in set(code_among(folder.entries)) - helpers_among(folder.entries)}
    return names.names_a_sitting(folder.stem) and len(works) > 1


def _has_common_work(folder: Folder, strangers: Sequence[Entry]) -> bool:
    """Whether some work names nobody, such as one `laporan.pdf` beside two notebooks."""
    named = {file for entry in strangers for _, file in entry.walk()}
    rest = (file for _, file in folder.walk() if file.holds_work and file not in named)
    return any(not (is_material(file) or names.has_word(file.stem, "handout")) for file in rest)
