"""Within one hand-in: which file is run, and which are the reports."""

import html
import re
from dataclasses import replace

from grader.intake import names
from grader.intake.kinds import head
from grader.intake.mentions import helpers_among, text_used_as_data
from grader.intake.model import Submission
from grader.intake.people import Owned
from grader.intake.signatures import signature
from grader.intake.tree import File, files_of
from grader.intake.words import fold
from grader.language import Message, say

# A stub is shorter than this many characters, beside a candidate that is this many times longer.
STUB_SIZE, STUB_RATIO = 300, 5
MAX_NOTE_WORDS = 150  # typed text that is longer is a report, not a covering note


def submission_of(owned: Owned) -> Submission:
    hand_in = owned.hand_in
    own = files_of(hand_in.entries)
    code, notes = _choose_code(own, hand_in.context.assignment)
    reports, left_out = _choose_reports(own, code)
    link = next(filter(None, map(_link, own.values())), None)
    problems = [file.problem for file in own.values() if file.problem]
    unreadable = None
    if not (code or reports) and (problems or not link):
        unreadable = problems.pop(0) if problems else _nothing_to_grade(own)
    shared = {name: file for name, file in hand_in.beside if code and name not in own}
    return Submission(
        source=hand_in.source,
        student=replace(owned.student, signed=signature(own[code])) if code else owned.student,
        files={name: file.path for name, file in (own | shared).items() if not file.problem},
        code=code,
        reports=reports,
        assignment=hand_in.context.assignment,
        submitted=owned.submitted,
        due=owned.due,
        marked_late=hand_in.late,
        link=None if code else link,
        notes=(*notes, *left_out, *problems),
        unreadable=unreadable,
        shared=tuple(shared),
        team=owned.team,
    )


def _nothing_to_grade(own: dict[str, File]) -> Message:
    return say("intake.no_work", files=list(own)[:10]) if own else say("intake.empty")


def _choose_code(own: dict[str, File], assignment: str | None) -> tuple[str | None, list[Message]]:
    helpers = helpers_among(own.values())
    code = {name: file for name, file in own.items() if file.is_code}
    candidates = {name: file for name, file in code.items() if file not in helpers} or code
    if len(candidates) < 2:
        return next(iter(candidates), None), []
    rivals = list(candidates.values())
    merits = {name: _merits(name, file, rivals, assignment) for name, file in candidates.items()}
    best, *others = sorted(merits, key=lambda name: list(merits[name].values()), reverse=True)
    why = next((key for key, value in merits[best].items() if value != merits[others[0]][key]), "first")
    return best, [say("intake.chose", file=best, others=others[:10], why=say(f"intake.why_{why}"))]


def _merits(name: str, file: File, rivals: list[File], assignment: str | None) -> dict[str, int]:
    """What speaks for a candidate, the weightiest first."""
    size = _code_size(file)
    path = name.removesuffix(file.name) + file.stem
    final = names.has_word(path, "final")
    versions = (names.version(each.stem) for each in rivals if _title(each) == _title(file))
    return {
        "has_code": size > 0,
        "not_handout": not names.has_word(path, "handout") or bool(names.owner(file.stem)),
        "not_stub": size >= STUB_SIZE or max(map(_code_size, rivals)) < max(STUB_SIZE, STUB_RATIO * size),
        "not_draft": final or not names.has_word(path, "draft"),
        "notebook": file.kind == "notebook",
        "assignment": assignment is not None and fold(assignment) in fold(path),
        "final": final,
        "version": names.version(file.stem) == max(versions),
        "most_code": size,
    }


def _title(file: File) -> str:
    """The same for all versions of one work."""
    return fold(names.split_count(names.without_version(file.stem))[0])


def _code_size(file: File) -> int:
    return len(file.typed.code.strip())


def _choose_reports(own: dict[str, File], code: str | None) -> tuple[tuple[str, ...], list[Message]]:
    """A fault in someone else's text must not be held against the student, so doubtful ones are left out."""
    data = text_used_as_data(own.values())
    written = _without_twins(
        {name: file for name, file in own.items() if _is_written(file) and file not in data}
    )
    stem = fold(own[code].stem) if code else None
    # The knitted copy of a notebook that was passed over would contradict the one that is graded.
    passed_over = {fold(file.stem) for file in own.values() if file.kind == "notebook"} - {stem}
    kept = {n: f for n, f in written.items() if fold(f.stem) not in passed_over and not _is_extra(n, f)}
    read_me = {name: file for name, file in written.items() if name.casefold() == "readme.md"}
    kept = _likeliest(kept or (read_me if code else written), stem)
    left = [name for name, file in written.items() if name not in kept and file.suffix in (".pdf", ".docx")]
    return tuple(kept), [say("intake.not_the_report", files=left[:10])] if left else []


def _likeliest(reports: dict[str, File], code_stem: str | None) -> dict[str, File]:
    """Without drafts. Where one is named as the report, also without those under unrelated names."""
    kept = {name: file for name, file in reports.items() if not names.has_word(file.stem, "draft")} or reports
    if not any(names.has_word(name, "report") for name in kept):
        return kept
    return {
        name: file
        for name, file in kept.items()
        if names.has_word(name, "report") or fold(file.stem) == code_stem or not names.owner(file.stem)
    }


def _is_extra(name: str, file: File) -> bool:
    """A read-me, the instructor's handout, a paper that the student read, or data."""
    *folders, _ = name.split("/")
    if fold(file.stem) in ("readme", "license") or (file.suffix == ".txt" and "data" in names.tokens(name)):
        return True
    if any(part.endswith(("_files", "_cache")) or fold(part) in ("data", "dataset") for part in folders):
        return True
    nameless = [part for part in (*folders, file.stem) if not names.owner(part)]
    return any(names.has_word(" ".join(names.tokens(part)[:1]), "handout") for part in nameless)


def _without_twins(written: dict[str, File]) -> dict[str, File]:
    """A PDF beside the Word file of the same name is the same report, and harder to read."""
    word = {file.stem.casefold() for file in written.values() if file.suffix == ".docx"}
    return {
        n: file for n, file in written.items() if file.suffix != ".pdf" or file.stem.casefold() not in word
    }


def _is_written(file: File) -> bool:
    if file.kind == "link":
        return file.suffix == ".html" and not _is_short(file)
    return file.kind == "report" and not _link(file)


def _is_short(file: File) -> bool:
    return len(re.sub(r"<[^<>]*>", " ", head(file.path, 100_000)).split()) <= MAX_NOTE_WORDS


def _link(file: File) -> str | None:
    """The address in a shortcut, in text typed into an LMS, or in a text file that holds little else."""
    if file.kind != "link" and (file.kind != "report" or file.suffix != ".txt"):
        return None
    text = head(file.path, 100_000)
    if file.kind == "report" and len(text.split()) > 20:
        return None
    # An address in a DOCTYPE or a namespace is not the student's.
    found = re.search(r"""https?://(?!www\.(?:w3\.org|apple\.com/DTDs))[^\s"'<>]+""", text)
    return html.unescape(found[0]).rstrip(".,)") if found else None
