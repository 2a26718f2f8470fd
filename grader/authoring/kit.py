"""What students get for their self-check: a course with the data and the rubrics, and none of the answers."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from grader.authoring.folder import DATA, add_files, files_under, open_course
from grader.authoring.yaml_text import as_typed, yaml_text
from grader.checks.registry import BUILT_IN, check_types
from grader.course.course import Course
from grader.course.data_specs import Data
from grader.course.datasets import set_name
from grader.course.rubric import FORMAT, Check, Rubric
from grader.course.specs import Fit, Grid
from grader.errors import UserError
from grader.files import write_whole

MARK = b"made by grade kit"  # the zip's comment: only a kit is ever replaced
CONCEALED = {"en": "Checked after you hand in", "id": "Diperiksa setelah dikumpulkan"}


@dataclass(frozen=True)
class Kit:
    files: dict[str, bytes]
    concealed: dict[str, list[str]]  # for each assignment, the ids of the checks that give only their points


def build_kit(folder: Path, names: Sequence[str] = ()) -> Kit:
    course, types = open_course(folder), check_types(folder)
    rubrics = [course.rubric(name) for name in map(course.assignment, names or course.own_rubrics)]
    if not rubrics:
        raise UserError(f"{folder / 'rubrics'} holds no rubric. Draft one with `grade new`.")
    own_types = {name for name, kind in types.items() if not any(kind is built_in for built_in in BUILT_IN)}
    # The `python` setting is about the instructor's machine.
    files = {"course.yaml": yaml_text({"language": course.settings.language}).encode()}
    files |= _data(course, rubrics) | files_under(folder, "words", "**/*.toml")
    files |= files_under(folder, "adapters", "*.py")
    given = files_under(folder, "handouts", "*")
    files |= {
        name: given[name] for name in given if any(set_name(Path(name)) == each.name for each in rubrics)
    }
    concealed = {}
    for rubric in rubrics:
        hidden = [check for check in rubric.checks if check.entry.hidden or check.type in own_types]
        hidden += [
            check for check in rubric.checks if check not in hidden and _leans_on(check, hidden, rubric)
        ]
        groups = {check.entry.id: check.entry.group or types[check.type].group for check in hidden}
        files[f"rubrics/{rubric.name}.yaml"] = _for_students(rubric, groups).encode()
        concealed[rubric.name] = list(groups)
    return Kit(files, concealed)


def write_kit(kit: Kit, out: Path) -> None:
    """A zip, or for any other name a folder. Old files in a folder could hold what is now hidden."""
    if out.suffix.lower() != ".zip":
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise UserError(f"{out} is not an empty folder. Remove it, or give another --out.")
        add_files(out, kit.files)
        return
    if out.exists() and not (out.is_file() and out.read_bytes().endswith(MARK)):
        raise UserError(f"{out} exists and is not a kit. Remove it, or give another --out.")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = MARK
        for name, data in kit.files.items():
            archive.writestr(name, data)
    write_whole(out, content.getvalue())


def _data(course: Course, rubrics: Sequence[Rubric]) -> dict[str, bytes]:
    """All but the data of other assignments."""

    def sets(some: Sequence[Rubric]) -> set[str]:
        return {name for rubric in some for data in rubric.specs(Data) for name in data.set}

    def set_of(name: str) -> str:
        return set_name(Path(Path(name).relative_to(DATA).parts[0]))

    withheld = sets([course.rubric(name) for name in course.own_rubrics]) - sets(rubrics)
    files = files_under(course.folder, DATA)
    return {name: content for name, content in files.items() if set_of(name) not in withheld}


def _leans_on(check: Check, hidden: Sequence[Check], rubric: Rubric) -> bool:
    """Without the hidden checks it would give another result than in the real grading."""
    types = {other.type for other in hidden}
    models = {wanted for other in hidden if type(other.spec) is Fit for wanted in other.spec.wanted()}
    if isinstance(check.spec, Grid) and check.type != "fit":
        return bool(models.intersection(rubric.select(check.spec)))
    if check.type in ("standardise", "scale"):
        return any(wanted.family in check.spec for wanted in models)
    return {"rules": "data", "no_leak": "data", "claims": "best"}.get(check.type) in types


def _for_students(rubric: Rubric, concealed: dict[str, Any]) -> str:
    """Written anew from what was read, which drops the comments and spells out the fragments."""
    content = {"format": str(FORMAT), **rubric.file.content, "checks": list(_checks(rubric, concealed))}
    if content.get("deadline"):  # extensions name other students
        content["deadline"] = {k: v for k, v in content["deadline"].items() if k != "extensions"}
    return yaml_text(content)


def _checks(rubric: Rubric, concealed: dict[str, Any]) -> Iterator[dict[str, Any]]:
    taken = {check.entry.id for check in rubric.checks}
    ids = (name for number in count(1) if (name := f"hidden-{number}") not in taken)
    for check in rubric.checks:
        if check.entry.id not in concealed:
            yield check.as_typed
        elif check.entry.points:
            points, group = check.entry.points, concealed[check.entry.id]
            yield as_typed(
                {"id": next(ids), "points": points, "group": group, "hidden": True, "manual": CONCEALED}
            )
