"""What is taken out of a text before it is sent, and what is kept of an answer."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from grader.checks.model import CheckResult, MarkingItem, Passage
from grader.course.settings import SecondReader
from grader.document.model import Place
from grader.intake.model import Student
from grader.language import verbatim
from grader.second_reader.answer import read_answer
from grader.second_reader.privacy import REMOVED, Anonymiser
from grader.second_reader.prompt import Prompt
from tests.second_reader.example import QUOTE, answer

WRITER = Student("a", "Contoh Désirée Ma'ruf", "0211051")
CLASSMATES = [
    Student("b", "Contoh Li Utama", "21/4789/PA/207"),
    Student("c", "Kelompok 3", members=(Student("d", "Contoh Eko"),)),
]
ITEMS = (MarkingItem("full", "", 10), MarkingItem("half", "", 5), MarkingItem("units", "", 2, "deduction"))
CHECK = CheckResult(
    "discussion", verbatim(""), "report", "review", None, 10, verbatim(""), marking_items=ITEMS
)
PROMPT = Prompt("", {"C1": CHECK}, [Passage(f"{QUOTE}\nOur **RMSE**\nisn’t 0.75", Place(cell=4))])


def anonymised(text):
    return Anonymiser.of(WRITER, CLASSMATES, text)(text).replace(REMOVED, "#")


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("by DESIREE and désirée", "by # and #"),
        ("Ma'ruf's model, or Ma’ruf’s", "#'s model, or #’s"),
        ("read_csv('contohdesireemaruf_0211051.csv'), TugasDesiree", "read_csv('#_#.csv'), #"),
        ("faktor utama, kata Utama, Li dan Eko", "faktor utama, kata #, # dan #"),
        ("we are 211051, 21/4789/PA/207, G64190001 and A11.2021.13456", "we are #, #, # and #"),
        ("my number is NIM2110512009", "my number is #"),
        ("ask x.y@example.org or see https://example.org/login/lab", "ask # or see #"),
        (
            r"C:\Users\some one\lab, C:\\Users\\other\\lab, /home/login/lab",
            r"C:\Users\#\lab, C:\\Users\#\\lab, /home/#/lab",
        ),
        ("**Nama**: Fulan Sekian\nFulan thinks so.", "**Nama**: #\n# thinks so."),
        ("The MSE is 33596915.\nSquared Error: 33596916", "The MSE is #.\nSquared Error: #"),
        ("Nama | Fulan Sekian", "Nama | #"),
        ("Disusun oleh:\n\nFulan Sekian", "Disusun oleh:\n\n# #"),
        ("Fulan Sekian\nNIM 2110512009\nProgram Studi", "# #\nNIM #\nProgram Studi"),
        ("1. Fulan bin Sekian (2110512009)", "1. # bin # (#)"),
    ],
)
def test_people_are_removed(text, sent):
    assert anonymised(text) == sent


@pytest.mark.parametrize(
    "text",
    [
        "MSE 33596915.85, or 33.596.915,85, or 33,596,915.85; R² 0.7835929767 and 0,7835929767",
        "Dataset name: Wine, 1338 rows, 2021-03-15, 1e-05, 33596915.851361, 0.211051",
    ],
)
def test_results_stay(text):
    assert anonymised(text) == text


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.text(" \n.,:;()[]_-*|/'\"", min_size=1),
    st.sampled_from(["Desiree", "0211051", "Utama"]),
    st.text(" \n.,:;()_-*|/"),
)
def test_no_punctuation_hides_a_name(before, name, after):
    assert name not in anonymised(f"x{before}{name}{after}")


@pytest.mark.parametrize(
    ("changes", "items"),
    [
        ({}, ("full", "units")),
        ({"quote": "our RMSE isn't 0.75", "items": ["L2"]}, ("half",)),
        ({"quote": "Our RMSE isn't 0.7"}, None),
        ({"quote": "Our RMSE isn't 0"}, None),
        ({"quote": "The line ... the noise."}, None),
        ({"quote": "The line"}, None),
        ({"quote": ""}, None),
        ({"quote": None}, None),
        ({"criterion": "C2"}, None),
        ({"items": ["L1", "L2"]}, None),
        ({"items": ["L1", "D7"]}, None),
        ({"items": ["D1"]}, None),
    ],
)
def test_an_entry_must_quote_the_work_and_fit_the_criterion(changes, items):
    read = read_answer(answer(**changes), PROMPT)
    assert [each.items for each in read.suggestions] == ([items] if items else [])
    assert read.dropped == (not items)


@pytest.mark.parametrize(
    "around", ["```json\n%s\n```", "Sure {ok}: %s Bye!", '<think>{"criteria": []}</think>%s']
)
def test_the_answer_is_found_among_other_words(around):
    assert read_answer(around % answer(), PROMPT).suggestions


JSON = st.recursive(
    st.none() | st.floats() | st.text(max_size=5) | st.sampled_from(["C1", "L1", QUOTE]),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["criterion", "quote", "comment", "items"]), inner)
    ),
)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(JSON, JSON)
def test_any_answer_gives_only_true_quotations(criteria, claims):
    read = read_answer(json.dumps({"criteria": criteria, "claims": claims}), PROMPT)
    assert all(each.quote == QUOTE for each in read.suggestions)


@pytest.mark.parametrize(
    ("host", "is_local"),
    [
        ("LOCALHOST:11434", True), ("127.0.0.1", True), ("[::1]:8080", True),
        ("localhost.example.org", False), ("127.0.0.1.example.org", False), ("192.0.2.1", False),
    ],
)  # fmt: skip
def test_this_machine_is_told_from_the_address_alone(host, is_local):
    assert SecondReader(model="tiny", address=f"http://{host}/v1").is_on_this_machine == is_local


@pytest.mark.parametrize(
    "address", ["localhost:11434", "http://me:key@localhost", "http://localhost?key=1", "http://localhost:x"]
)
def test_an_address_is_whole_and_holds_no_key(address):
    with pytest.raises(ValidationError):
        SecondReader(model="tiny", address=address)
