"""Which files make up one student's hand-in."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from grader.intake import lms, names
from grader.intake.hand_in import Context, HandIn, unwrapped
from grader.intake.loose import Group, is_class_list, sort_out
from grader.intake.sections import Sections, count_owners
from grader.intake.tree import Entry, Folder
from grader.intake.words import fold
from grader.language import Message, say

_LEADS = ["notebook", "script", "report", "unsupported", "link", "data", "other"]


@dataclass
class Layout:
    sections: Sections
    notes: list[Message] = field(default_factory=list)

    def hand_ins(self, root: Folder, context: Context) -> list[HandIn]:
        if self.sections.root_is_one_student(root):
            return list(self._of_student(replace(root, source=root.name), context))
        return list(self._of_class(root, context, alone=True))

    def _of_class(self, folder: Folder, context: Context, *, alone: bool) -> Iterator[HandIn]:
        """The hand-ins in a class's folder. One that is `alone` in its parent is a wrapper, not a section."""
        if assignment := self.sections.assignment(folder):
            context = replace(context, assignment=assignment)
        elif names.names_a_section(folder.stem) or not alone:
            context = replace(context, sections=(*context.sections, fold(folder.stem)))
        labels = lms.labels_in(folder)
        rest = [entry for entry in folder.entries if entry.name not in labels]
        loose = sort_out(rest, self._whose, may_be_one=not names.names_a_class(folder.stem))
        self.notes += loose.notes
        yield from lms.hand_ins(folder, context)
        yield from (_of_group(group, context) for group in loose.groups)
        only = len(loose.folders) == 1 and not loose.groups and not labels
        for inner in loose.folders:
            if self.sections.is_class(inner, expected=only and folder.zipped):
                if not only and self._may_be_a_students(inner):
                    self.notes.append(say("intake.taken_as_class", folder=inner.source))
                yield from self._of_class(inner, context, alone=only)
            else:
                yield from self._of_student(inner, context)

    def _may_be_a_students(self, folder: Folder) -> bool:
        is_named = names.names_a_person(folder.stem) and not names.names_a_sitting(folder.stem)
        return is_named and not (lms.labels_in(folder) or self.sections.assignment(folder))

    def _whose(self, stem: str) -> tuple[str, ...]:
        number = self.sections.people.number_in(stem)
        return (number,) if number else tuple(sorted(names.owner(stem))) or ("", fold(stem))

    def _of_student(self, folder: Folder, context: Context) -> Iterator[HandIn]:
        name = self._name_of(folder)
        entries = unwrapped(
            self._own_entries(folder), keep=lambda entry: bool(self.sections.assignment(entry))
        )
        parts: dict[str | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            parts[self.sections.assignment(entry) if entry.holds_work else None].append(entry)
        common = parts.pop(None, [])
        if len(parts) > 1 and not context.assignment and not any(each.holds_code for each in common):
            for assignment, part in parts.items():
                within = replace(context, assignment=assignment)
                yield HandIn(part[0].source, name, (*unwrapped(part), *common), within)
            return
        if len(entries) == 1 and isinstance(entries[0], Folder):
            context = replace(context, assignment=context.assignment or self.sections.assignment(entries[0]))
        yield HandIn(folder.source, name, unwrapped(entries), context)

    def _own_entries(self, folder: Folder) -> list[Entry]:
        """A student's entries. A class list in a folder such as `susulan` is the assistant's, not theirs."""
        is_a_sittings = names.names_a_sitting(folder.stem)
        lists = [entry for entry in folder.entries if is_a_sittings and is_class_list(entry)]
        self.notes += [say("intake.ignored_list", file=entry.source) for entry in lists]
        return [entry for entry in folder.entries if entry not in lists]

    def _name_of(self, folder: Folder) -> str:
        """The name of a student's folder, or of the work in it when that names nobody."""
        strangers = self.sections.strangers(folder)
        if count_owners(strangers) > 1:
            files = [entry.name for entry in strangers]
            self.notes.append(say("intake.taken_as_one", folder=folder.source, files=files))
        is_nobodys = not names.owner(folder.stem) or names.names_a_sitting(folder.stem)
        return strangers[0].stem if strangers and is_nobodys else folder.stem


def _of_group(group: Group, context: Context) -> HandIn:
    lead = min(group.entries, key=lambda entry: _LEADS.index(getattr(entry, "kind", "other")))
    return HandIn(lead.source, lead.stem, tuple(group.entries), context, tuple(group.beside.items()))
