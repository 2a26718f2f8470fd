"""What `course.yaml` says of the libraries that students' work is run on."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator

from grader.course.spec import OneOrMore, Spec

_COMPARISON = r"(==?|[<>!~]=|[<>]) *\d[\w.*+!-]*"
_REQUIREMENT = re.compile(
    rf"(?P<name>[A-Za-z0-9][\w.-]*)(\[[\w,-]+\])? *(?P<versions>{_COMPARISON}( *, *{_COMPARISON})*)?",
    re.ASCII,
)


def name_and_versions(requirement: str) -> tuple[str, str]:
    """Split a requirement. An address, a path or an option is refused, as it could install anything."""
    found = _REQUIREMENT.fullmatch(requirement)
    if not found or requirement.endswith((".whl", ".zip", ".gz")):
        raise ValueError(f"`{requirement}` is not a package's name; write it as `name` or `name==1.2.3`")
    return found["name"], (found["versions"] or "").replace(" ", "")


def checked_requirement(requirement: str) -> str:
    name_and_versions(requirement)
    return re.sub(r"(?<![=<>!~])=(?!=)", "==", requirement)


def _checked_version(version: str) -> str:
    if not re.fullmatch(r"\d+\.\d+(\.\d+)?", version):
        raise ValueError(f"`{version}` is not a version such as 3.12 or 4.4")
    return version


Requirements = OneOrMore[Annotated[str, AfterValidator(checked_requirement)]]
Version = Annotated[str, AfterValidator(_checked_version)]


class Environment(Spec):
    year: Literal["2022", "2023", "2024"] | None = None
    """Python's libraries as they were in that year. 2022 has pandas 1."""
    python_version: Version | None = None
    """Such as `3.12`. The default is the grader's own, or the year's."""
    packages: Requirements = ()
    """Python packages to add or pin, as pip names them: `[jcopml, xgboost==2.1.4]`."""
    from_source: Requirements = ()
    """Python packages to build here, because they have no wheel. A build runs the package's own code."""
    r_version: Version | None = None
    """Such as `4.4`. The default is the newest that has all the packages."""
    r_packages: Requirements = ()
    """R packages to add or pin: `[skedastic, caret==6.0-94]`."""

    @property
    def for_python(self) -> list[str]:
        """Everything that the course asks of Python, in a form that can be stored and compared."""
        return [*filter(None, [self.year, self.python_version]), *self.packages, *self.from_source]

    @property
    def for_r(self) -> list[str]:
        return [*filter(None, [self.r_version]), *self.r_packages]
