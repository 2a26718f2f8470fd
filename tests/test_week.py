"""An assistant's week, as docs/assistant.md walks it, with the real commands and a real browser."""

import csv
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from grader.files import BUNDLED_COURSE
from tests.builders.browser import chromium
from tests.builders.results import published

GRADE = [sys.executable, "-c", "import sys, grader.cli; sys.exit(grader.cli.main())"]
OUT = Path("feedback")
GOOD = (BUNDLED_COURSE / "submissions/regression/contoh-ani.ipynb").read_text(encoding="utf-8")
_notebook = nbformat.reads(GOOD, as_version=4)
_notebook.cells.append(nbformat.v4.new_code_cell("print(belum_ada)"))
FLAWED = nbformat.writes(_notebook)
HANDED_IN = {
    "Contoh Ani_101_assignsubmission_file/tugas.ipynb": GOOD,
    "Contoh Budi_102_assignsubmission_file/tugas.ipynb": FLAWED,
    "Contoh Citra_103_assignsubmission_onlinetext/onlinetext.html": "<p>https://example.org/tugas</p>",
}
WORKSHEET = """\ufeffTanda pengenal;Nama lengkap;Nilai;Nilai maksimum;Terakhir diubah (ajuan);\
Terakhir diubah (nilai);Komentar umpan balik.
Peserta101;Contoh Ani;;100,00;Senin, 15 Maret 2027, 20:15;-;
Peserta102;Contoh Budi;;100,00;Senin, 15 Maret 2027, 21:40;-;
Peserta103;Contoh Citra;;100,00;Senin, 15 Maret 2027, 23:05;-;
Peserta104;Contoh Dewi;;100,00;-;-;
"""


def grade(*arguments):
    done = subprocess.run([*GRADE, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


def download_and_grade(files, *options):
    with zipfile.ZipFile("export.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return grade(
        "export.zip", "--assignment", "regression", "--roster", "worksheet.csv", "--lang", "id", *options
    )


@contextmanager
def reviewing(browser):
    """Ends the server with SIGKILL, which must cost no mark."""
    command = [*GRADE, "review", "--by", "Asisten Satu", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = browser.new_page()
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            yield page
            page.close()
        finally:
            server.kill()


def give(page, student, check, points, comment):
    page.keyboard.type(f"/{student}\n")
    expect(page.locator("#spot h2")).to_contain_text(student)
    page.locator("#rows a", has_text=check).click()
    page.keyboard.type(f"{points}")
    page.keyboard.press("Tab")
    page.keyboard.type(comment)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#status")).to_contain_text(f"Tersimpan: {student}")


def exported():
    grade("export", "--moodle", "worksheet.csv")
    with (OUT / "export/moodle-worksheet.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["Nama lengkap"]: row for row in csv.DictReader(file)}


def grades(rows):
    return [row["Nilai"] and float(row["Nilai"]) for row in rows.values()]


def test_from_the_moodle_download_to_the_upload(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in "rubrics", "reference":
        shutil.copytree(BUNDLED_COURSE / folder, folder)
    Path("worksheet.csv").write_text(WORKSHEET, encoding="utf-8")

    assert "Masih menunggu asisten: 3" in download_and_grade(HANDED_IN)
    first = published(OUT)
    ani, budi = first["Contoh Ani"]["score"], first["Contoh Budi"]["score"]
    assert ani == 85 > budi
    assert "Contoh Dewi" in (OUT / "index.html").read_text(encoding="utf-8")
    assert grades(exported()) == ["", "", "", ""]

    with chromium() as browser:
        with reviewing(browser) as page:
            give(page, "Contoh Ani", "Menginterpretasikan", "13,5", "Interpretasinya jelas.")
            give(page, "Contoh Budi", "Menginterpretasikan", "6", "Jelaskan arti kemiringannya.")
            give(page, "Contoh Citra", "Seluruh pekerjaan", "70", "")
            expect(page.frame_locator("#work").get_by_role("link")).to_have_text("https://example.org/tugas")
        assert grades(exported()) == [98.5, budi + 6, 70, ""]

        # The discussion is now worth 20, and each mark keeps its share.
        rubric = Path("rubrics/regression.yaml")
        edited = re.sub(r"(id: discussion[\s\S]*points:) 15", r"\1 20", rubric.read_text(encoding="utf-8"))
        rubric.write_text(edited.replace("total: 100", "total: 105"), encoding="utf-8")
        assert "discussion 13,5/15 -> 18/20" in download_and_grade(HANDED_IN)
        assert published(OUT)["Contoh Budi"]["score"] == budi + 8

        # Ani changes a word of her title, which reopens nothing. Budi mends his code and his conclusion.
        again = HANDED_IN | {
            "Contoh Ani_101_assignsubmission_file/tugas.ipynb": GOOD.replace(
                "Regresi Linear", "Regresi Linier"
            ),
            "Contoh Budi_102_assignsubmission_file/tugas.ipynb": GOOD.replace("lebih boros", "lebih haus"),
        }
        assert download_and_grade(again, "--no-cache").count("dikumpulkan ulang") == 2
        kept = published(OUT)["Contoh Budi"]["checks"]["discussion"]
        assert (kept["points"], kept["mark"]["stale"], kept["mark"]["by"]) == (8, True, "Asisten Satu")
        assert grades(exported()) == [98.1, "", 70, ""]

        with reviewing(browser) as page:
            expect(page.locator("#card ins").last).to_have_text("haus:")
            page.keyboard.press("a")
            expect(page.locator("#card")).to_contain_text("Semuanya sudah dinilai.")
            page.keyboard.press("e")
            expect(page.get_by_role("link", name="moodle-worksheet.csv")).to_be_visible(timeout=30_000)

    rows = exported()
    assert grades(rows) == [98.1, 88.57, 70, ""]
    assert "Interpretasinya jelas." in rows["Contoh Ani"]["Komentar umpan balik."]
    with zipfile.ZipFile(OUT / "export/moodle-feedback-regression.zip") as archive:
        pages = {name.split("_")[0]: archive.read(name).decode() for name in archive.namelist()}
    assert "Jelaskan arti kemiringannya." in pages["Contoh Budi"]
    assert "Contoh Citra" not in pages["Contoh Ani"] + pages["Contoh Budi"]
