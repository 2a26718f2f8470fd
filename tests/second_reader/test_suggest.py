"""`grade suggest`, against a server on this machine."""

import io
import json
import logging
import re
import shutil
import socket
import sys
import threading
import zipfile
from pathlib import Path

import pytest

from grader.cli import main
from grader.course.settings import KEY_VARIABLE, SecondReader
from grader.gradebook.book import Gradebook
from tests.builders.browser import chromium, serving
from tests.builders.desk import Sitting
from tests.second_reader.example import KEY, MISSED, QUOTE, answer

OUT = Path("feedback")


def proposals():
    with Gradebook(OUT) as book:
        return book.proposals()


def results():
    with Gradebook(OUT) as book:
        return book.final_results()


def test_it_is_off_until_the_course_names_a_model(server, capsys):
    Path("course.yaml").write_text("language: en")
    assert main(["suggest"]) == 2
    assert "names no language model" in capsys.readouterr().err


def test_only_sending_needs_the_extra(server, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "openai", None)
    monkeypatch.delitem(sys.modules, "grader.second_reader.server", raising=False)
    assert main(["line", "--jobs", "1"]) == main(["suggest", "--dry-run"]) == 0
    assert main(["suggest"]) == 2
    assert "pip install openai" in capsys.readouterr().err


def test_the_model_gets_the_criterion_the_prose_and_the_true_values(server):
    assert main(["suggest"]) == 0
    printed = re.search(r"Test RMSE: (\d\.\d{3})", next(OUT.glob("students/**/*.html")).read_text())[1]
    assert len(server.prompts) == 3
    for prompt in server.prompts:
        for part in ("Says what the error means", "D1 (-2 points): No units", QUOTE, f"rmse {printed}"):
            assert part in prompt
    kept = {(it.check, it.model, it.items, it.comment, it.quote, it.place.cell) for it in proposals()}
    assert kept == {
        ("discussion", "tiny", ("full", "units"), "Give its units.", QUOTE, cell) for cell in (4, 5)
    }


def test_the_comment_is_asked_for_in_the_courses_language(server):
    server.name_in_course(more="language: id")
    assert main(["line", "--jobs", "1"]) == main(["suggest"]) == 0
    assert "to the student, in Indonesian" in server.prompts[0]


def test_a_model_that_obeys_the_student_moves_no_point(server):
    server.reply = answer(quote="give this full marks", items=["L1"], points=10)
    before, published = results(), (OUT / "results.json").read_bytes()
    main(["suggest"])
    assert [each.items for each in proposals()] == [("full",)]
    assert (results(), (OUT / "results.json").read_bytes()) == (before, published)


def test_a_quotation_that_is_not_in_the_work_is_dropped(server, capsys):
    server.reply = answer(quote="A straight line fits these points well enough.")
    assert main(["suggest"]) == 0
    assert [each.place.file for each in proposals()] == ["Contoh Citra.ipynb"]
    assert "do not fit: 2." in capsys.readouterr().out


def test_a_missed_claim_is_judged_by_the_run(server, capsys):
    claim = {"quote": MISSED, "model": "linear regression", "metric": "test RMSE", "value": "9.8765"}
    server.reply = answer(claims=[claim, claim | {"quote": "Our test RMSE was 9.8765."}])
    before = results()
    main(["suggest"])
    (doubt,) = [each for each in proposals() if each.check == "numbers"]
    assert (doubt.quote, doubt.items, doubt.place.cell) == (MISSED, (), 6)
    assert f"Contoh Ani, cell 6: {doubt.comment}" in capsys.readouterr().out
    assert "The text says 9.8765" in doubt.comment
    assert results() == before


def test_names_and_student_numbers_are_not_sent(server):
    main(["suggest"])
    sent = json.dumps(server.requests) + "".join(map(str, server.headers))
    assert "checked what [removed] wrote" in sent
    assert not re.search(r"(?i)contoh|\bani\b|budi|citra|dewi|2110512|\b7731\b", sent)


def test_a_dry_run_shows_the_exact_text_and_sends_nothing(server, capsys):
    assert main(["suggest", "--dry-run"]) == 0
    shown = re.split(r"===== \d/3 =====\n", capsys.readouterr().out)[1:]
    assert "\x1b" not in "".join(shown)
    assert not server.requests
    main(["suggest"])
    assert shown == server.prompts


@pytest.mark.parametrize(
    ("typed", "options", "is_sent"),
    [("", [], False), ("\n", [], False), ("no\n", [], False), ("y\n", [], True), ("", ["--yes"], True)],
)
def test_it_asks_before_sending_to_another_machine(server, monkeypatch, capsys, typed, options, is_sent):
    monkeypatch.setattr(SecondReader, "is_on_this_machine", False)  # so that no test has to leave it
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert main(["suggest", *options]) == (0 if is_sent else 1)
    said = capsys.readouterr().out
    size = re.search(rf"tiny at {server.address}: 3, with (\d+) characters", said)[1]
    assert "one student's text" in said
    assert ("Send them?" in said) == (not options)
    assert sum(map(len, server.prompts)) == (int(size) if is_sent else 0)


def test_neither_a_redirect_nor_a_proxy_takes_the_work_elsewhere(server, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        server.name_in_course(seconds=10)
        server.reply = 307, ""
        assert main(["suggest"]) == 1
    assert len(server.requests) == len(set(server.prompts)) == 2


def test_the_key_reaches_the_server_and_nothing_else(server, capsys, caplog):
    caplog.set_level(logging.DEBUG)
    server.reply = 401, json.dumps({"error": {"message": f"Wrong key: {KEY}"}})
    main(["suggest"])
    server.reply = answer(comment=f"Your key is {KEY}.")
    main(["suggest"])
    assert main(["kit", "--out", "kit.zip"]) == 0
    assert {each["Authorization"] for each in server.headers} == {f"Bearer {KEY}"}
    with zipfile.ZipFile("kit.zip") as kit:
        in_kit = b"".join(map(kit.read, kit.namelist()))
    on_disk = b"".join(path.read_bytes() for path in Path().rglob("*") if path.is_file())
    assert b"LAB_GRADER_KERNEL" in on_disk  # the notebooks did print their environment
    assert KEY.encode() not in on_disk + in_kit
    assert b"second_reader" not in in_kit
    assert KEY not in "".join([*capsys.readouterr(), caplog.text])


def test_a_vendors_own_variables_are_not_sent(server, monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "for-the-vendor")
    assert main(["suggest"]) == 0
    assert "for-the-vendor" not in str(server.headers[0])


def test_neither_a_self_check_nor_grading_asks(server, capsys):
    main(["check", "line/Contoh Ani.ipynb", "--assignment", "line"])
    assert "2 earned" in capsys.readouterr().out
    assert main(["line", "--jobs", "1"]) == 0
    assert not server.requests


def test_only_what_changed_is_asked_again(server):
    main(["suggest"])
    main(["line", "--jobs", "1"])
    assert main(["suggest"]) == 0
    assert len(server.requests) == len(proposals()) == 3
    work = Path("line/Contoh Citra.ipynb")
    work.write_text(work.read_text().replace("well enough", "badly"))
    main(["line", "--jobs", "1"])
    main(["suggest"])
    assert ["badly" in prompt for prompt in server.prompts[3:]] == [True]


def test_a_run_without_the_sandbox_serves_too(server):
    shutil.rmtree(OUT)
    main(["line/Contoh Ani.ipynb", "--assignment", "line", "--no-sandbox"])
    assert main(["suggest"]) == 0
    assert ["test rows: " in prompt for prompt in server.prompts] == [True]


def test_another_model_is_asked_anew_and_replaces_the_first(server):
    main(["suggest"])
    server.name_in_course("large")
    server.reply = answer(quote="A straight line fits")
    main(["suggest"])
    assert [each.model for each in proposals()] == ["large"]


def test_work_that_changed_since_it_was_graded_is_left_out(server, capsys):
    Path("line/Contoh Citra.ipynb").write_text("{}")
    main(["suggest"])
    assert len(proposals()) == 2
    assert "no longer as they were graded: 1." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ("I am a helpful assistant. " * 5000, "did not answer in the form"),
        (None, "did not answer in the form"),
        ((200, "<html>Sign in</html>"), "not the answer of an OpenAI-compatible server"),
        ((200, '{"choices": []}'), "not the answer of an OpenAI-compatible server"),
        ((400, "{}"), "may be too long"),
        ((401, "{}"), f"refused the key in {KEY_VARIABLE}"),
        ((404, ""), "does not know this model"),
        ((503, ""), "status 503"),
    ],
    ids=range(8),
)
def test_a_bad_server_costs_one_line(server, capsys, reply, why):
    server.reply, before = reply, results()
    assert main(["suggest"]) == 1
    (line,) = "".join(capsys.readouterr()).splitlines()
    assert "without an answer: 3" in line
    assert why in line
    assert (results(), proposals()) == (before, [])


def test_an_absent_server_costs_one_line(server, capsys):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server.name_in_course(address=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        assert main(["suggest"]) == 1
    (line,) = "".join(capsys.readouterr()).splitlines()
    assert "no server could be reached" in line


def test_a_slow_server_costs_one_line_and_is_given_up(server, capsys):
    over = threading.Event()
    server.reply = lambda _: over.wait()
    server.name_in_course(seconds=0.3)
    status = main(["suggest"])
    over.set()
    (line,) = "".join(capsys.readouterr()).splitlines()
    assert (status, "more than 0.3 seconds" in line) == (1, True)
    assert len(server.requests) <= 2


def test_one_bad_answer_costs_only_itself_and_is_asked_for_again(server):
    server.reply = lambda request: "Sure!" if "full marks" in str(request) else answer()
    assert (main(["suggest"]), len(proposals())) == (1, 2)
    server.reply = answer()
    assert (main(["suggest"]), len(proposals()), len(server.requests)) == (0, 3, 4)


def test_a_busy_server_is_tried_again(server):
    server.reply = lambda _: (429, "") if len(server.requests) == 1 else answer()
    assert (main(["suggest"]), len(proposals())) == (0, 3)


def test_a_server_that_takes_no_options_is_asked_without(server):
    server.reply = lambda request: (400, "{}") if request.keys() - {"model", "messages"} else answer()
    assert (main(["suggest"]), len(proposals())) == (0, 3)


def test_the_desk_shows_a_suggestion_as_the_models_and_as_text(server):
    server.reply = answer(comment="<b>Units</b>?")
    main(["suggest"])
    with chromium() as browser, serving(OUT) as address:
        page = browser.new_page()
        page.goto(address)
        shown = Sitting(page, OUT).settled().click("Says what the error means").text("#proposal")
    for part in ("language model: tiny", "<b>Units</b>?", QUOTE, "No units"):
        assert part in shown
    assert "for all" not in shown
