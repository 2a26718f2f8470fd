"""What `grade env` will install for one language, and what it will not."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.environment import Environment, name_and_versions
from grader.document.model import CodeLanguage
from grader.environments.built import Built, Contents
from grader.environments.needs import Users
from grader.execution import r_kernel
from grader.execution.known_packages import known_packages
from grader.execution.packages import missing_in_python

_COMES_WITH_R = {
    *("base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods", "parallel", "splines"),
    *("stats", "stats4", "tcltk", "tools", "utils"),
}


@dataclass(frozen=True)
class Plan:
    built: Built
    wishes: Environment
    contents: Contents
    new: list[str]  # the well-known packages that are missing now
    unknown: list[str]  # missing, and installed only on the assistant's word
    is_needed: bool

    def carry_out(self) -> dict[str, str]:
        """Returns the well-known packages that could not be had, each with the reason."""
        if self.built.language == "r":
            from grader.environments.with_rattler import install
        else:
            from grader.environments.with_uv import install

        before = self.built.contents
        if before and before.wishes != self.contents.wishes:
            self.built.clear()  # or the versions of a pin that was lifted would stay
        left_out = install(self.built, self.contents, self.wishes)
        kept = [name for name in self.contents.known if name not in left_out]
        self.built.finish(replace(self.contents, known=kept))
        return left_out


def plan_for(built: Built, wishes: Environment, users: Users | None, added: Sequence[str]) -> Plan:
    """`users` is None when no work is written in this language."""
    language, before = built.language, built.contents or Contents()
    known = known_packages(language).requirements
    used = _most_used_first(users or {}, language)
    missing = _missing_now(built, used, has_work=users is not None)
    new = [name for name in missing if name in known]
    asked = Contents(
        wishes.for_r if language == "r" else wishes.for_python,
        added=list({_name(each): each for each in [*before.added, *added]}.values()),
    )
    has_changed = (asked.wishes, asked.added) != (before.wishes, before.added)
    is_needed = bool(new) or has_changed or (built.contents is not None and not built.is_whole)
    if is_needed and not built.contents:  # it takes the place of what this machine has, and starts empty
        missing, before = used, Contents(known=_known_on_this_machine(language))
    in_order = [*before.known, *used] if built.contents else [*used, *before.known]  # the first wins a clash
    contents = replace(asked, known=_optional(in_order, language))
    return Plan(built, wishes, contents, new, _unknown(missing, asked, language), is_needed)


def _missing_now(built: Built, used: Sequence[str], has_work: bool) -> list[str]:
    kernel = ["IRkernel"] if built.language == "r" and has_work else []
    in_use = built.interpreter if built.contents and built.is_whole else None
    return missing_packages([*kernel, *used], built.language, in_use)


def _optional(names: Sequence[str], language: CodeLanguage) -> list[str]:
    """The well-known ones that not every environment has."""
    known = known_packages(language)
    return [name for name in dict.fromkeys(names) if name in known.requirements and name not in known.base]


def _unknown(names: Sequence[str], asked: Contents, language: CodeLanguage) -> list[str]:
    known, named = known_packages(language).requirements, set(map(_name, [*asked.wishes, *asked.added]))
    return [name for name in names if name not in known and _name(name) not in named]


def missing_packages(names: Sequence[str], language: CodeLanguage, interpreter: Path | None) -> list[str]:
    if not names:
        return []
    if language == "r":
        return [name for name in names if name not in r_kernel.packages(interpreter)]
    missing = missing_in_python(names, interpreter or Path(sys.executable))
    return [name for name in names if name in missing]


def _most_used_first(users: Users, language: CodeLanguage) -> list[str]:
    built_in = _COMES_WITH_R if language == "r" else sys.stdlib_module_names
    return sorted(users.keys() - built_in, key=lambda name: (-len(users[name]), name))


def _known_on_this_machine(language: CodeLanguage) -> list[str]:
    """A new environment gets these too, so that an earlier class loses nothing by it."""
    known = list(known_packages(language).requirements)
    missing = missing_packages(known, language, None)
    return [name for name in known if name not in missing]


def _name(requirement: str) -> str:
    return name_and_versions(requirement)[0].lower()
