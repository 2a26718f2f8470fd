"""The Jinja environment that every page is written in."""

import base64
import hashlib
import traceback
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.errors import UserError
from grader.feedback.style import Style
from grader.feedback.wording import Wording, checked_count, kind_title, moment, sentence
from grader.files import BUNDLED_COURSE, digest_of
from grader.language import FOLDER

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, style: Style, /, **values: Any) -> str:
    try:
        return _environment(style).get_template(template).render(values)
    except Exception as error:
        own = [
            frame for frame in traceback.extract_tb(error.__traceback__) if _is_courses(frame.filename, style)
        ]
        if not own:
            raise
        where = f"{own[-1].filename}:{own[-1].lineno}"
        raise UserError(f"{where}: {error}. Correct this template, or remove it.") from error


def _is_courses(file: str, style: Style) -> bool:
    return style.course != BUNDLED_COURSE and Path(file).is_relative_to(style.template_folders[0])


@cache
def code_stamp() -> str:
    """A digest of this package's code, so that an upgrade rewrites the pages."""
    return digest_of(sorted(Path(__file__).parent.glob("*.py")))


def style_stamp(style: Style) -> str:
    """A digest of the code, templates and messages that a page is made with."""
    templates = [path for folder in style.template_folders for path in folder.rglob("*") if path.is_file()]
    messages = (FOLDER / style.language / "messages").glob("*.toml")
    return code_stamp() + digest_of(sorted([*templates, *messages]))


@cache
def _environment(style: Style) -> "Environment":
    import jinja2  # workers store work and write no page

    translate = Wording(style.language)
    bundled = jinja2.FileSystemLoader(style.template_folders[-1])
    loaders = [jinja2.FileSystemLoader(style.template_folders), jinja2.PrefixLoader({"bundled": bundled})]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=jinja2.FileSystemBytecodeCache(),
    )
    environment.globals.update(
        t=translate, language=style.language, kind_title=kind_title, checked_count=checked_count
    )
    environment.filters.update(
        points=lambda value: translate.number(value, 2),
        percent=lambda share: f"{share:.0%}",
        script_hash=lambda script: base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        sentence=sentence,
        moment=moment,
    )
    return environment
