import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.cli import main

REPORTS = Path(__file__).parents[2] / "benchmarks" / "reports"
REPORT = """# Hasil

```r
rbind(pohon = skor(p), bag25 = skor(b))
```

```
##        RMSE   MAE
## pohon 3.157 2.476
## bag25 2.755 2.202
```

RMSE pohon tunggal adalah 3,16, sedangkan
MAE bagging adalah 2,022.

# Kesimpulan

Model terbaik adalah pohon tunggal, dengan RMSE 3,157.
"""


@pytest.fixture
def report(tmp_path):
    (tmp_path / "laporan.md").write_text(REPORT, encoding="utf-8")
    return tmp_path / "laporan.md"


def checked(capsys, *arguments):
    assert main(["report", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_json_gives_each_claim_its_own_line_and_its_evidence(report, capsys):
    result = checked(capsys, report)
    claims = [
        (each["text"], each["verdict"], each["line"], each["evidence"]["line"]) for each in result["claims"]
    ]
    assert claims[:2] == [("3,16", "supported", 13, 9), ("2,022", "contradicted", 14, 10)]
    findings = [(each["kind"], each["line"]) for each in result["findings"] if "line" in each]
    assert findings == [("number_mismatch", 14), ("wrong_best_model", 18)]


@pytest.mark.parametrize("suffix", ["html", "docx", "pdf"])
def test_every_format_gives_the_same_verdicts(report, capsys, suffix):
    made = report.with_suffix(".docx" if suffix == "docx" else ".html")
    subprocess.run(["pandoc", "-s", "--quiet", report, "-o", made], check=True)
    if suffix == "pdf":
        from playwright.sync_api import sync_playwright

        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_content(made.read_text(encoding="utf-8"))
            page.pdf(path=(made := report.with_suffix(".pdf")))
    first, second = (
        [(c["text"], c["verdict"]) for c in checked(capsys, each)["claims"]] for each in (report, made)
    )
    assert ("2,022", "contradicted") in first
    assert first == second


def test_terminal_and_page_in_indonesian(report, tmp_path, capsys):
    assert main(["report", str(report), "--lang", "id", "--page", str(tmp_path / "out.html")]) == 0
    assert "Teks menyebut 2,022, tetapi output di baris 10 menunjukkan 2,202." in capsys.readouterr().out
    assert "2,022" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_a_report_is_checked_against_the_notebook_beside_it(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("The data set consists of 187 samples.")
    assert checked(capsys, tmp_path / "a.txt")["claims"][0]["verdict"] == "unverified"
    (claim,) = checked(capsys, tmp_path / "a.txt", "--with", REPORTS / "classifiers.ipynb")["claims"]
    assert (claim["verdict"], claim["evidence"]["file"]) == ("contradicted", "classifiers.ipynb")


def test_a_broken_file_is_a_finding(tmp_path, capsys):
    (tmp_path / "a.ipynb").write_text("{")
    assert [each["kind"] for each in checked(capsys, tmp_path / "a.ipynb")["findings"]] == ["unreadable"]


def test_wrong_calls(report, tmp_path, capsys):
    assert main(["report", str(tmp_path / "none.md")]) == 2
    assert main(["report", str(report), "--page", str(report)]) == 2
    assert report.read_text(encoding="utf-8") == REPORT
    assert "none.md is not a file" in capsys.readouterr().err


def test_no_heavy_library_is_loaded(report):
    code = "import sys; from grader.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code, "report", report], capture_output=True, text=True, check=True
    )
    assert not {"pandas", "sklearn", "scipy"} & set(run.stdout.split())


def test_planted_errors_are_found_without_false_alarms():
    benchmark = [sys.executable, REPORTS.parent / "planted_errors.py", "--misses"]
    run = subprocess.run(benchmark, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
