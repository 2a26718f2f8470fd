"""Unpacking a zip within limits, and never outside its folder."""

import lzma
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.intake.kinds import is_litter
from grader.intake.portable import original_name, stored_name
from grader.language import Message, say

MB = 2**20
MAX_NESTING = 4
MAX_FOLDER_DEPTH = 32
# Bytes and files, with the zips inside counted in: of the zip that is graded, and of any other.
OUTER_LIMITS = (16_384 * MB, 20_000)
INNER_LIMITS = (1_024 * MB, 5_000)
# Real work shrinks some tenfold, so a zip may grow a hundredfold, or to this size if that is more.
MAX_GROWTH, ALWAYS_ALLOWED = 100, 200 * MB

_BROKEN = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError, OSError)


class ArchiveError(Exception):
    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass
class Allowance:
    """What one zip may still unpack. The zips inside it draw on it too."""

    size: int
    files: int
    outer: "Allowance | None" = None

    @classmethod
    def of(cls, path: Path, outer: "Allowance | None", *, graded: bool) -> "Allowance":
        size, files = OUTER_LIMITS if graded else INNER_LIMITS
        return cls(min(size, max(ALWAYS_ALLOWED, MAX_GROWTH * path.stat().st_size)), files, outer)

    def chain(self) -> list["Allowance"]:
        return [self, *(self.outer.chain() if self.outer else [])]

    def spend(self, name: str, size: int, files: int) -> None:
        chain = self.chain()
        if len(chain) > MAX_NESTING:
            raise ArchiveError(say("intake.zip_too_deep", file=name, limit=MAX_NESTING))
        if size > (limit := min(each.size for each in chain)):
            raise ArchiveError(say("intake.zip_too_large", file=name, size=size // MB, limit=limit // MB))
        if files > (limit := min(each.files for each in chain)):
            raise ArchiveError(say("intake.zip_too_many", file=name, count=files, limit=limit))
        for each in chain:
            each.size -= size
            each.files -= files


def unpack(path: Path, into: Path, allowance: Allowance) -> dict[Path, Message]:
    """Fill `into` afresh. Returns the files that could not be read, which are left empty, and why."""
    try:
        archive = zipfile.ZipFile(path)
    except _BROKEN:
        raise ArchiveError(say("intake.zip_broken", file=path.name)) from None
    with archive:
        members = list(_members(archive))
        # zipfile stops at a member's declared size, so the declared sizes can be trusted.
        allowance.spend(path.name, sum(member.file_size for member, _ in members), len(members))
        if any(len(name.parts) > MAX_FOLDER_DEPTH for _, name in members):
            raise ArchiveError(say("intake.folder_too_deep", file=path.name, limit=MAX_FOLDER_DEPTH))
        if any(member.flag_bits & 1 for member, _ in members):
            raise ArchiveError(say("intake.zip_locked", file=path.name))
        shutil.rmtree(into, ignore_errors=True)
        into.mkdir(parents=True)
        return dict(filter(None, (_extract(archive, member, into / name) for member, name in members)))


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[zipfile.ZipInfo, PurePosixPath]]:
    """Each file with a name that stays inside, the deepest first so that no file takes a folder's place."""
    for member in sorted(archive.infolist(), key=lambda each: -len(_parts(each.filename))):
        name = member.filename
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 names and does not say so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        parts = [part for part in _parts(name) if part.strip(". ") and part[1:] != ":"]
        is_file = not name.endswith(("/", "\\")) and not stat.S_ISLNK(member.external_attr >> 16)
        if is_file and parts and not any(map(is_litter, parts)):
            yield member, PurePosixPath(*(_shortened(stored_name(part)) for part in parts))


def _parts(name: str) -> list[str]:
    return name.replace("\\", "/").split("/")


def _shortened(name: str) -> str:
    """Fit a name into 255 bytes, keeping its start, which names the student, and its suffix."""
    raw = name.encode()
    return name if len(raw) <= 240 else (raw[:200] + raw[-40:]).decode(errors="ignore")


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> tuple[Path, Message] | None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists():  # a zip can hold one name twice
        target = target.with_stem(f"{target.stem} ({member.header_offset})")
    with target.open("wb") as file:
        try:
            with archive.open(member) as packed:
                shutil.copyfileobj(packed, file)
        except _BROKEN as error:
            if isinstance(error, OSError) and error.errno:  # a full disk is not the student's fault
                raise
            file.truncate(0)
            return target, say("intake.zip_member_broken", file=original_name(target.name))
    return None
