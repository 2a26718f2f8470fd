"""Every language says all that the code and the templates ask for."""

import ast
import re
from string import Formatter

import pytest
from jinja2 import Environment, nodes

from grader.files import BUNDLED_COURSE
from grader.language import FOLDER, LANGUAGES, Translator, catalogue, retired

ENGLISH = catalogue("en")
TOPICS = "|".join({key.partition(".")[0] for key in ENGLISH})
LOOKS_LIKE_A_KEY = re.compile(rf"({TOPICS})\.(?!(toml|html|css|js|json|csv|zip|sqlite|R|py)$)\w*")
NAMED_BY_DATA = ("terms.", "obstacles.")  # by the catalog, and by the patterns of errors
SOURCES = {
    path: ast.parse(path.read_text(encoding="utf-8"))
    for path in sorted(FOLDER.parent.rglob("*.py"))
    if "probe" not in path.parts and path != FOLDER.parent / "__init__.py"  # names of modules, not keys
}
TEMPLATES = {
    path: Environment().parse(path.read_text(encoding="utf-8"))
    for path in sorted((BUNDLED_COURSE / "templates").glob("*.html"))
}


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def keys_in_source():
    """With whether each is only the start of a key, as in `f"terms.{name}"`."""
    for path, tree in SOURCES.items():
        starts = {
            node.values[0] for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) and node.values
        }
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and LOOKS_LIKE_A_KEY.fullmatch(str(node.value)):
                yield f"{path}:{node.lineno}", node.value, node in starts


def keys_in_templates():
    for path, tree in TEMPLATES.items():
        starts = {id(node.nodes[0]) for node in tree.find_all(nodes.Concat)}
        for node in tree.find_all(nodes.Const):
            if LOOKS_LIKE_A_KEY.fullmatch(str(node.value)):
                yield f"{path}:{node.lineno}", node.value, id(node) in starts


def calls():
    """Those that name their key and all their values."""
    for path, tree in SOURCES.items():
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args):
            is_wording = getattr(call.func, "id", "") in ("say", "t", "words")
            if is_wording and isinstance(call.args[0], ast.Constant) and all(k.arg for k in call.keywords):
                yield f"{path}:{call.lineno}", call.args[0].value, {k.arg for k in call.keywords}
    for path, tree in TEMPLATES.items():
        for call in tree.find_all(nodes.Call):
            is_wording = getattr(call.node, "name", "") == "t"
            if is_wording and isinstance(call.args[0], nodes.Const) and not call.dyn_kwargs:
                yield f"{path}:{call.lineno}", call.args[0].value, {k.key for k in call.kwargs}


@pytest.mark.parametrize("language", sorted({*LANGUAGES, "id"} - {"en"}))
def test_a_language_has_the_same_keys_and_placeholders_as_english(language):
    other = catalogue(language)
    assert other.keys() ^ ENGLISH.keys() == set()
    assert [key for key in ENGLISH if placeholders(other[key]) != placeholders(ENGLISH[key])] == []
    assert [key for key, text in other.items() if not text.strip()] == []


@pytest.mark.parametrize("found", [keys_in_source, keys_in_templates])
def test_every_key_that_is_used_exists(found):
    used = list(found())
    assert len(used) > 50
    missing = [
        (where, key)
        for where, key, is_start in used
        if not (any(each.startswith(key) for each in ENGLISH) if is_start else key in ENGLISH)
    ]
    assert missing == []


def test_every_key_is_used():
    """A key that is put together counts by its start or, if that is only its topic, by its name."""
    found = [(key, is_start) for _, key, is_start in (*keys_in_source(), *keys_in_templates())]
    starts = tuple(key for key, is_start in found if is_start and not key.endswith("."))
    texts = {
        node.value for tree in SOURCES.values() for node in ast.walk(tree) if isinstance(node, ast.Constant)
    }
    texts |= {node.value for tree in TEMPLATES.values() for node in tree.find_all(nodes.Const)}
    unused = [key for key in ENGLISH if key not in texts and not key.startswith((*starts, *NAMED_BY_DATA))]
    parts = (key.partition(".") for key in unused)
    assert [(topic, name) for topic, _, name in parts if not {f"{topic}.", name} <= texts] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_message_that_an_earlier_release_stored_is_still_worded(language):
    assert retired(language).keys() >= retired("en").keys()
    for key, text in retired(language).items():
        values = dict.fromkeys(placeholders(text), "x")
        assert Translator(language)(key, **values) == text.format_map(values)


def test_every_call_gives_the_values_that_its_message_needs():
    made = [call for call in calls() if re.fullmatch(r"\w+\.\w+", call[1])]
    assert len(made) > 200
    assert [
        (at, key) for at, key, given in made if key not in ENGLISH or placeholders(ENGLISH[key]) - given
    ] == []


def test_numbers_take_the_languages_decimal_mark():
    assert [Translator(language).value([0.25, 3.0]) for language in ("en", "id")] == ["0.25; 3", "0,25; 3"]


@pytest.mark.parametrize(
    ("printed", "told"),
    [("8.329", "8,329"), ("4,181.19", "4.181,19"), ("-0.5; 96.7%; …", "-0,5; 96,7%; …"), ("v1.2", "v1.2")],
)
def test_a_students_numbers_keep_their_digits_and_take_the_languages_mark(printed, told):
    assert [Translator(language).quoted(printed) for language in ("en", "id")] == [printed, told]


def test_what_may_be_thousands_in_indonesian_prose_is_quoted_as_written():
    assert [Translator("id").quoted(text, prose=True) for text in ("1.000", "0.125")] == ["1.000", "0,125"]
