"""The steps of `grade env`, told as they are taken."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from filelock import FileLock

from grader.course.settings import load_settings
from grader.document.model import CodeLanguage
from grader.environments.built import Built, built_for, folder_of
from grader.environments.choosing import UnsolvableError
from grader.environments.needs import Users, packages_needed
from grader.environments.plan import Plan, plan_for
from grader.environments.proof import fault_in, trial_run
from grader.execution.confinement import why_unconfinable
from grader.execution.runner import Runner
from grader.language import Message, say

TITLES: dict[CodeLanguage, str] = {"python": "Python", "r": "R"}
_ADD_OPTIONS = {"python": "--add", "r": "--add-r"}
_LONGEST_REASON = 400


def set_up(
    course: Path, classes: Sequence[Path], added: Mapping[str, Sequence[str]], *, dry_run: bool = False
) -> Iterator[Message]:
    settings, needs = load_settings(course), packages_needed(course, classes)
    if not classes:
        yield say("environment.no_class")
    for language, title in TITLES.items():
        if language == "python" and settings.python:
            yield say("environment.own_python", python=settings.python)
            continue
        plan = plan_for(
            built_for(course, language), settings.environment, needs.get(language), added[language]
        )
        if language in needs or plan.is_needed:
            yield from _described(plan, needs.get(language, {}), title)
        if plan.is_needed and not dry_run:
            yield from _installed(plan, title)
        elif plan.built.contents and not dry_run:
            yield _tried(plan.built, title)


def remove(course: Path) -> Iterator[Message]:
    folder = folder_of(course)
    if folder.exists():
        shutil.rmtree(folder)
        yield say("environment.removed", folder=str(folder))
    else:
        yield say("environment.none")


def used_by(package: str, users: Users) -> Message:
    first, *others = users[package]
    key = "environment.used_by_many" if others else "environment.used_by"
    return say(key, name=package, first="".join(filter(str.isprintable, first)), others=len(others))


def _described(plan: Plan, users: Users, title: str) -> Iterator[Message]:
    yield say("environment.to_install" if plan.is_needed else "environment.nothing_to_install", title=title)
    if plan.is_needed:
        yield from (used_by(name, users) for name in plan.new if name in users)
        if asked := [*plan.contents.wishes, *plan.contents.added]:
            yield say("environment.asked", names=asked)
    if plan.unknown:
        yield say("environment.unknown", title=title)
        yield from (used_by(name, users) for name in plan.unknown)
        yield say("environment.vouch", option=_ADD_OPTIONS[plan.built.language])


def _installed(plan: Plan, title: str) -> Iterator[Message]:
    folder = plan.built.folder
    yield say("environment.installing", title=title, folder=str(folder))
    try:
        with FileLock(folder.with_suffix(".lock")):
            left_out = plan.carry_out()
    except UnsolvableError as error:
        yield say("environment.unsolvable", title=title, reason=str(error)[:_LONGEST_REASON])
    except OSError as error:
        why = say("environment.interrupted", error=str(error)[:_LONGEST_REASON])
        yield say("environment.failed", title=title, reason=why)
    else:
        for name, reason in left_out.items():
            yield _why_left_out(name, reason)
        yield _tried(plan.built, title)


def _tried(built: Built, title: str) -> Message:
    """Versions that an installer accepts together may still not work together."""
    python, r_home = (None, built.interpreter) if built.language == "r" else (built.interpreter, None)
    with Runner(confine=not why_unconfinable(), python=python, r_home=r_home) as runner:
        fault = fault_in(trial_run(runner, built.language))
    if fault:
        return say("environment.failed", title=title, reason=say("environment.does_not_run", why=fault))
    return say("environment.ready", title=title)


def _why_left_out(name: str, reason: str) -> Message:
    if "no usable wheels" in reason:
        return say("environment.no_wheel", name=name)
    is_absent = "No candidates were found" in reason or "not found in the package registry" in reason
    return say("environment.not_offered" if is_absent else "environment.conflict", name=name)
