"""Installs R and its packages from conda-forge, already compiled and without root."""

import asyncio
import os
from collections.abc import Sequence

import rattler
from rattler import exceptions

from grader.course.environment import Environment, name_and_versions
from grader.environments.built import Built, Contents
from grader.environments.choosing import UnsolvableError, as_many_as_possible
from grader.execution.known_packages import known_packages

_FAILURES = (exceptions.GatewayError, exceptions.InstallerError, exceptions.InvalidMatchSpecError)


def install(built: Built, contents: Contents, wishes: Environment) -> dict[str, str]:
    """Returns the well-known packages that could not be had, each with the reason."""
    r = f"r-base {wishes.r_version}.*" if wishes.r_version else "r-base >=4.1"
    required = [r, *map(_spec, [*known_packages("r").base, *wishes.r_packages, *contents.added])]
    channel = os.environ.get("LAB_GRADER_CONDA_CHANNEL", "conda-forge")
    gateway, machine = rattler.Gateway(), rattler.VirtualPackage.detect()
    installed = [rattler.PrefixRecord.from_path(path) for path in built.folder.glob("conda-meta/*.json")]

    def solve(optional: Sequence[str]) -> list[rattler.RepoDataRecord]:
        specs = [*required, *map(_spec, optional)]
        try:
            return asyncio.run(
                rattler.solve([channel], specs, gateway, locked_packages=installed, virtual_packages=machine)
            )
        except exceptions.SolverError as error:
            raise UnsolvableError(" ".join(str(error).split())) from None

    try:
        records, left_out = as_many_as_possible(contents.known, solve)
        built.begin()
        asyncio.run(rattler.install(records, built.folder, execute_link_scripts=False, show_progress=False))
    except _FAILURES as error:
        raise OSError(str(error)) from None
    return left_out


def _spec(requirement: str) -> str:
    """`caret==6.0-94` is `r-caret ==6.0_94` there."""
    name, versions = name_and_versions(requirement)
    return f"r-{name.lower()} {versions.replace('-', '_')}".strip()
