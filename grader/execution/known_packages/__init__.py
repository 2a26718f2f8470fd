"""The well-known packages, which may be installed because a student's code names them."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grader.document.model import CodeLanguage


@dataclass(frozen=True)
class KnownPackages:
    """The content of `python.toml` or `r.toml`, which describe it."""

    base: list[str]
    requirements: dict[str, list[str]]  # by the name that code uses
    signs: dict[str, str]
    years: dict[str, dict[str, str]]

    def implied_by(self, code: str) -> set[str]:
        """Those that a library loads for the code, or that R code lists and then loads in a loop."""
        listed = re.findall(r"""["']([\w.]+)["']""", code) if "character.only" in code else []
        signalled = {name for name, sign in self.signs.items() if re.search(sign, code)}
        return signalled | self.requirements.keys() & listed


@cache
def known_packages(language: CodeLanguage) -> KnownPackages:
    listed = tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8"))
    base = listed["base"].split()
    requirements = {name: [name] for name in [*base, *listed["plain"].split()]} | listed.get("renamed", {})
    return KnownPackages(base, requirements, listed["signs"], listed.get("years", {}))
