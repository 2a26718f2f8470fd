import csv
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import pytest
from selectolax.lexbor import LexborHTMLParser

from grader.checks.model import Finding, Item
from grader.document.model import Place
from grader.errors import UserError
from grader.feedback.paths import page_path, work_path
from grader.feedback.publish import republish, republish_pages
from grader.feedback.style import Style
from grader.feedback.terminal import print_class
from grader.gradebook.book import Gradebook
from grader.intake.model import Student
from grader.language import say, verbatim
from grader.similarity.model import Excerpt, Pair, Passage
from tests.builders.results import ENGLISH, WRONG_RMSE, check, graded, mark, notebook, published, result

ANI, BUDI = result("ani"), result("budi")


def page(out, of):
    return (out / page_path(of)).read_text(encoding="utf-8")


def texts(out, selector):
    index = LexborHTMLParser((out / "index.html").read_text(encoding="utf-8"))
    return [" ".join(node.text().split()) for node in index.css(selector)]


def test_results_json_keeps_the_public_names(tmp_path):
    graded(tmp_path, [ANI])
    row = published(tmp_path)["ani"]
    assert [row[name] for name in ("source", "assignment", "score", "max_score")] == [
        "ani.ipynb",
        "lab",
        10,
        40,
    ]
    expected = {"group": "results", "status": "review", "points": None, "max_points": 20, "message": "why"}
    assert expected.items() <= row["checks"]["discussion"].items()
    assert row["findings"] == [
        {
            "kind": "wrong_metric",
            "certain": True,
            "message": "7.16 is your MSE",
            "quote": "RMSE 7.16",
            "cell": 2,
        }
    ]


def test_names_stay_text_and_every_page_has_its_own_safe_folder(tmp_path):
    names = ["=1+1", "../../up", "Ani", "ani", "CON", "安妮", "李", "<b>x</b>", "a" * 300]
    results = [result(name, student=Student(name, name, number="0012")) for name in names]
    graded(tmp_path, results)
    with (tmp_path / "grades.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    labels = [*names[:2], "Ani (Ani.ipynb)", "ani (ani.ipynb)", *names[4:]]
    assert {row["student"] for row in rows} == {"'=1+1", *labels[1:]}
    assert {row["number"] for row in rows} == {"0012"}
    assert len({str(path).lower() for path in tmp_path.glob("students/lab/*/*")}) == len(names)
    assert set(texts(tmp_path, ".sheet tbody a")) == set(labels)


def test_only_what_changed_is_rewritten_and_a_lost_page_returns(tmp_path):
    graded(tmp_path, [ANI, BUDI])
    before = (tmp_path / page_path(BUDI)).stat().st_ino
    graded(tmp_path, [ANI], [notebook("Other outputs, the same result")])
    assert "Other outputs" in page(tmp_path, ANI)
    assert (tmp_path / page_path(BUDI)).stat().st_ino == before
    (tmp_path / page_path(BUDI)).unlink()
    republish(tmp_path)
    assert "Our RMSE" in page(tmp_path, BUDI)


def test_damaged_stored_work_costs_no_result(tmp_path):
    graded(tmp_path, [ANI])
    (tmp_path / work_path(ANI)).write_text("damaged")
    assert republish(tmp_path)[0].score == 10
    graded(tmp_path, [ANI])
    assert "Our RMSE" in page(tmp_path, ANI)


def test_a_message_that_no_longer_exists_costs_no_page(tmp_path):
    with pytest.warns(UserWarning, match="old.message"):
        graded(tmp_path, [result(notes=(say("old.message", cell=3),))])
    assert published(tmp_path)["ani"]["notes"] == ["[old.message] 3"]


def test_a_renamed_file_leaves_no_page_behind(tmp_path):
    renamed = result("anita", content_hash=ANI.content_hash)
    graded(tmp_path, [ANI])
    graded(tmp_path, [renamed])
    assert list(tmp_path.glob("students/*/*")) == [tmp_path / page_path(renamed).parent]


def test_gradings_at_the_same_time_all_appear(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: graded(tmp_path, [result(f"student{number}")]), range(6)))
    assert len(published(tmp_path)) == len(list(tmp_path.glob("students/*/*/*"))) == 6


def test_the_class_at_a_glance(tmp_path):
    perfect = result("cici", checks=(check("fit", 10), check("metrics", 10), check("discussion", 20, 20)))
    passage = Passage("code", Excerpt("a = <1>", Place(cell=1)), Excerpt("b = <1>", Place(cell=4)))
    pair = Pair(ANI.source, BUDI.source, 0.9, 0.9, 0, passages=(passage,))
    missing = [Student("dodi", "dodi"), Student("eka", "eka")]
    graded(tmp_path, [ANI, BUDI, perfect], pairs=[pair], missing=missing)
    assert texts(tmp_path, ".rate") == ["100%", "33%", "100% 2 open"]
    assert texts(tmp_path, ".histogram i") == ["", "", "2", "", "", "", "", "", "", "1"]
    assert texts(tmp_path, ".mistake summary") == ["Wrong value 2"]
    assert "budi" not in page(tmp_path, ANI)

    graded(tmp_path, [result("dodi"), result("ani", "next", source="next/ani.ipynb")])
    assert texts(tmp_path, ".sides pre") == ["a = <1>", "b = <1>"]
    assert "Nothing handed in eka" in texts(tmp_path, ".card")
    assert texts(tmp_path, "#course + div tbody tr")[0] == "ani 10* 10* 20*"

    graded(tmp_path, [replace(BUDI, content_hash="his own work")])
    assert texts(tmp_path, ".pair") == []


def test_a_course_overrides_a_template_and_later_marks_keep_its_style(tmp_path):
    out, template = tmp_path / "out", tmp_path / "templates" / "student.html"
    template.parent.mkdir()
    template.write_text('{% extends "bundled/student.html" %}{% block work %}Lab Contoh{% endblock %}')
    graded(out, [ANI], style=Style("id", tmp_path))
    with Gradebook(out) as book:
        book.decide([mark(ANI, points=12.5)])
    republish(out)
    assert all(text in page(out, ANI) for text in ("Lab Contoh", "22,5", "Dinilai oleh Asisten Satu"))


@pytest.mark.parametrize("mistake", ["{% if %}", "{{ nobody.name }}", "{{ t('no.such_message') }}"])
def test_a_broken_template_is_named_with_its_line(tmp_path, mistake):
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates" / "student.html").write_text(f"fine\n{mistake}")
    with pytest.raises(UserError, match=r"student\.html:2: "):
        graded(tmp_path / "out", [ANI], style=Style("en", tmp_path))


def test_the_terminal_says_what_is_open_and_what_changed(tmp_path, capsys):
    odd = result("[red]\x1b[2Jbudi", basis="saved")
    graded(tmp_path, [ANI, odd])
    with Gradebook(tmp_path) as book:
        changes = book.store([result(checks=(check("fit", 5, 5), *ANI.checks[1:]))])
        print_class(book.final_results(), changes, tmp_path, ENGLISH)
    shown = " ".join(capsys.readouterr().out.split())
    assert "[red] [2Jbudi 10/40* discussion (20) Wrong value" in shown
    assert "ani 10 -> 5 fit 10/10 -> 5/5" in shown
    assert f"Still needing a person: 2. Run: grade review {tmp_path}" in shown


def test_pages_carry_the_rubrics_title(tmp_path):
    graded(tmp_path, [result(title=verbatim("Regresi linear"))])
    for page in tmp_path / "index.html", *tmp_path.glob("students/*/*/feedback.html"):
        assert "Regresi linear" in page.read_text(encoding="utf-8")


def test_a_certain_mistake_in_an_open_check_is_listed_to_fix(tmp_path):
    graded(tmp_path, [result(checks=(replace(result().checks[1], status="review", points=None),))])
    (page,) = tmp_path.glob("students/*/*/feedback.html")
    assert '<span class="lost">−?</span>' in page.read_text(encoding="utf-8")


def test_alarms_come_first_with_the_command_that_decides_them(tmp_path, capsys):
    results = graded(tmp_path, [result(name) for name in ("ani", "budi", "cici")])
    print_class(results, [], tmp_path, ENGLISH, notes=[verbatim("a note")])
    first, _, action, *_ = capsys.readouterr().out.splitlines()
    assert first == "lab: Alarm: 3 of 3 fell short in the same way on “metrics”."
    assert "grade marks waive metrics --assignment lab" in action
    assert action.partition(": ")[2] in texts(tmp_path, "#attention > .alarm code")


def test_checks_that_are_open_for_one_reason_raise_one_alarm(tmp_path):
    checks = tuple(replace(check(name, None), message=say("common.somewhere")) for name in ("a", "b", "c"))
    graded(tmp_path, [result(name, checks=checks) for name in ("ani", "budi", "cici")])
    (alarm,) = texts(tmp_path, ".alarm")
    assert "Open for the same reason: b, c." in alarm


def test_suggestions_are_for_the_assistant_and_only_mistakes_are_ranked(tmp_path, capsys):
    doubt = replace(WRONG_RMSE, certain=False)
    stop = Item(say("checks.runs_label"), None, place=Place(cell=2), why=verbatim("It needs a file."))
    checks = (
        check("runs", None, items=(stop,)),
        check("metrics", None, findings=(doubt,), suggested_points=7.25),
    )
    ani = result(checks=checks, remarks=(Finding("not_reproducible", verbatim("No seed.")),))
    print_class(graded(tmp_path, [ani]), [], tmp_path, ENGLISH)
    assert "metrics (7.25?/10) Wrong value?, No seed set" in " ".join(capsys.readouterr().out.split())
    assert "Metrics · suggested 7.25/10" in texts(tmp_path, ".tag.open")
    assert texts(tmp_path, "#attention [data-row]") == ["ani It needs a file."]
    assert texts(tmp_path, ".mistake") == []
    assert "7.25" not in page(tmp_path, ani)


def test_similar_passages_show_what_differs(tmp_path):
    passage = Passage("code", Excerpt("fit(a, 1)\nb", Place(cell=1)), Excerpt("fit(x,1)\nb", Place(cell=4)))
    graded(tmp_path, [ANI, BUDI], pairs=[Pair(ANI.source, BUDI.source, 0.9, 0.9, 0, passages=(passage,))])
    assert texts(tmp_path, ".sides mark") == ["a", "x"]


def test_a_sheet_that_is_open_in_excel_stops_nothing(tmp_path, monkeypatch, capsys):
    graded(tmp_path, [ANI])
    move = Path.replace

    def as_on_windows(path, target):
        if target.name == "grades.csv":
            raise PermissionError(13, "Access is denied")
        return move(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        graded(tmp_path, [BUDI])
    assert "out of date. The new one is grades-new-1.csv" in capsys.readouterr().err
    assert "budi" in (tmp_path / "grades-new-1.csv").read_text()
    assert "grades-new-1.csv" in texts(tmp_path, "nav a")
    assert "Our RMSE" in page(tmp_path, BUDI)
    republish(tmp_path)
    assert [path.name for path in tmp_path.glob("*.csv")] == ["grades.csv"]
    assert "budi" in (tmp_path / "grades.csv").read_text()


@pytest.mark.parametrize("name", ["con", "AUX", "nul.", "com1", "what?", "a:b "])
def test_a_page_has_a_name_that_windows_allows(name):
    for part in page_path(result(name, name)).parts:
        assert not PureWindowsPath(part).is_reserved()
        assert not set(part) & set('?: <>|*"')


def test_one_page_is_published_without_reading_the_class(tmp_path, monkeypatch):
    graded(tmp_path, [ANI, BUDI])
    with Gradebook(tmp_path) as book:
        book.decide([mark(ANI, comment="Well put"), mark(BUDI, comment="Well put")])
    monkeypatch.delattr(Gradebook, "final_results")
    republish_pages(tmp_path, [("lab", "ani")])
    assert ["Well put" in page(tmp_path, each) for each in (ANI, BUDI)] == [True, False]
