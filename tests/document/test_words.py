import pytest

import grader
from grader.document.words import use_course
from grader.files import BUNDLED_COURSE
from tests.builders.line_lab import make_course

RUBRIC = "checks: [{id: parts, sections: conclusion, points: 1}]"
REPORT = "# Hasil\n\nGalatnya kecil.\n\nIlustrasi 1. Sebaran galat\n\n5. INTINYA\n\nModel ini cukup baik.\n"


@pytest.fixture
def course(tmp_path):
    """It is not the working directory."""
    folder = make_course(tmp_path / "course", RUBRIC)
    (folder / "words").mkdir()
    (folder / "words/layout.toml").write_text('figure = ["ilustrasi"]\n[sections]\nconclusion = ["Intinya"]')
    (tmp_path / "laporan.md").write_text(REPORT)
    yield folder
    use_course(BUNDLED_COURSE)


def test_a_courses_words_count_for_that_course_alone(course, tmp_path):
    def kinds(**given):
        return [block.kind for block in grader.check_report(tmp_path / "laporan.md", **given).document.blocks]

    assert "caption" not in kinds()
    assert "caption" in kinds(course=course)
    assert "caption" not in kinds()


def test_a_kits_headings_count_in_the_self_check(course, tmp_path):
    checked = grader.check(
        tmp_path / "laporan.md", assignment="line", kit=course, page=tmp_path / "page.html"
    )
    assert checked.result.score == 1
