import pytest

from grader.checks.rules.prose import check_claims, check_conclusion
from grader.document.model import Place
from grader.document.read import read_document
from grader.language import say
from grader.linking.claim import Claim
from grader.linking.claims import read_claims
from grader.reading.printed import read_printed
from grader.reading.vocabulary import load_vocabulary

RESULTS = "# Hasil\n\n```r\nrmse\n```\n\n```\n## RMSE: 2.134\n```\n\n"


def claim(verdict, kind="number"):
    return Claim("1", verdict, Place(line=3), "A sentence.", kind=kind, reason=say("common.somewhere"))


@pytest.mark.parametrize(
    ("claims", "met", "kinds"),
    [
        ([], [None], []),
        ([claim("unverified")], [None], []),
        ([claim("supported"), claim("unverified")], [True], []),
        ([claim("supported"), claim("contradicted", "setting")], [False], ["number_mismatch"]),
        ([claim("supported"), claim("contradicted", "winner")], [True, False], ["wrong_best_model"]),
    ],
)
def test_claims(claims, met, kinds):
    outcome = check_claims(claims)
    assert [item.met for item in outcome.items] == met
    assert [finding.kind for finding in outcome.findings] == kinds


@pytest.mark.parametrize(
    ("ending", "met"),
    [
        ("# Kesimpulan\n\nModel mencapai RMSE 2,13.", True),
        ("# Kesimpulan\n\nModel mencapai RMSE 9,99.", True),
        ("Jadi RMSE model ini 2,13.", True),
        ("RMSE-nya 2,13.\n\n# Kesimpulan\n\nShrinkage 0,01 dan 0,05 dicoba, dan hasilnya baik.", False),
        ("", False),
        ("# Kesimpulan\n\n```r\ncat(rmse)\n```", None),
    ],
)
def test_conclusion(tmp_path, ending, met):
    (tmp_path / "a.md").write_text(RESULTS + ending)
    report, vocabulary = read_document(tmp_path / "a.md"), load_vocabulary()
    outcome = check_conclusion(
        report, read_claims(report, [(report, read_printed(report, vocabulary))], vocabulary)
    )
    assert [item.met for item in outcome.items] == [met]
    assert [finding.kind for finding in outcome.findings] == ["conclusion_without_result"] * (met is False)
