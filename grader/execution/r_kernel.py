"""The R kernel."""

from pathlib import Path

from grader.language import Message, say


def command(connection_file: Path, settings_file: Path) -> list[str]:
    return ["R", "--slave", "-e", "IRkernel::main()", "--args", str(connection_file)]


def readable_paths() -> list[Path]:
    return [Path("/etc/R")]


def fingerprint() -> str:
    return ""


def why_unavailable() -> Message | None:
    return None
