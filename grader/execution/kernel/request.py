"""What the grader tells a kernel's process, as JSON. A student's code can read all of it."""

from typing import TypedDict


class Request(TypedDict):
    command: list[str]  # another language's kernel; empty for Python
    embedded_r: dict[str, str]  # how a warm parent can hold R, which then takes the place of `command`
    libraries: list[str]  # to import before the fork
    connection: str  # Jupyter's connection file
    settings: str  # the probe's settings file
    log: str
    cwd: str
    variables: dict[str, str]
    limits: dict[str, float]
    landlock: int  # the version to confine with; 0 is unconfined
    writable: str
    readable: list[str]  # besides the system and the installed libraries
    hidden: list[str]
