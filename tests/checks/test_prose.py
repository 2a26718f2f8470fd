import pytest

from grader.checks.gate import Sight, decide
from grader.checks.rules.prose import check_claims, check_conclusion
from grader.document.read import read_document
from grader.linking.claims import read_claims
from grader.linking.evidence import Evidence
from grader.linking.work_claims import work_of
from grader.reading.vocabulary import load_vocabulary

RESULTS = "# Hasil\n\n```r\nfit(shrinkage = 0.05, test_size = 0.3)\n```\n\n```\n## RMSE: 2.134\n```\n\n"


@pytest.fixture
def read(tmp_path):
    def read(ending):
        (tmp_path / "a.md").write_text(RESULTS + ending)
        report = read_document(tmp_path / "a.md")
        return report, read_claims(report, work_of(Evidence(report, load_vocabulary())))

    return read


def decided(outcome):
    decision = decide(outcome, Sight(), 10, partial=True, charged=set())
    assert not any(finding.certain for finding in decision.findings)
    return decision.status, decision.suggested_points, [finding.kind for finding in decision.findings]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RMSE-nya 2,13.", ("passed", None, [])),
        ("RMSE-nya 2,31.", ("review", 0, ["number_mismatch"])),
        ("RMSE-nya 2,13. Data dibagi 80/20.", ("review", 0, ["number_mismatch"])),
        ("Data dibagi 80% latih dan 20% uji.", ("review", 0, ["number_mismatch"])),
        ("Nilai p 0,21 berarti hasilnya signifikan.", ("review", 0, ["wrong_conclusion"])),
    ],
)
def test_claims_pass_or_ask(read, text, expected):
    assert decided(check_claims(read(text)[1])) == expected


@pytest.mark.parametrize("text", ["", "Shrinkage 0,05 dipakai.", "Jika RMSE 2, modelnya baik."])
def test_prose_with_no_result_is_always_the_same_question(read, text):
    (item,) = check_claims(read(text)[1]).items
    assert (item.met, item.likely, item.why.key) == (None, False, "claims.no_result")


def test_a_tests_level_is_no_result(read):
    text = "```r\nsummary(m)\n```\n\n```\n## p-value: 0.0512\n```\n\nWe use a p-value of 0.05."
    assert decided(check_claims(read(text)[1]))[0] == "review"
    assert decided(check_claims(read(text.replace("0.05.", "0.0512."))[1]))[0] == "passed"


WITHOUT = ("review", 0, ["conclusion_without_result"])


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("# Kesimpulan\n\nModel mencapai RMSE 2,13.", ("passed", None, [])),
        ("# Kesimpulan\n\nModel mencapai RMSE 9,99.", ("passed", None, [])),
        ("Jadi RMSE model ini 2,13.", ("passed", None, [])),
        ("RMSE-nya 2,13.\n\n# Kesimpulan\n\nShrinkage 0,05 dicoba, dan hasilnya baik.", WITHOUT),
        ("# Kesimpulan\n\nMisalnya, RMSE 1,5 berarti galat 1,5 satuan.", WITHOUT),
        ("", WITHOUT),
        ("# Kesimpulan\n\nAkurasinya 91,2%.", ("review", 10, [])),
    ],
)
def test_conclusion(read, ending, expected):
    assert decided(check_conclusion(*read(ending))) == expected


@pytest.mark.parametrize(
    ("output", "text"),
    [
        (
            "dispersion ratio 2.75\n## AIC 1657.82\n## AIC 1485.03",
            "The ratio is 2.75, so AIC 1485.03 beats AIC 1657.82.",
        ),
        (
            "          accuracy\n## Voting    80.7%\n## Stacking  80.0%",
            "Voting got 80.7% and stacking 80.0%.",
        ),
    ],
)
def test_a_printed_number_is_not_taken_for_a_slip_in_its_neighbours(read, output, text):
    _, claims = read(f"```r\nshow()\n```\n\n```\n## {output}\n```\n\n{text}")
    assert claims and "contradicted" not in {claim.verdict for claim in claims}


def test_a_number_under_a_name_of_its_own_is_not_the_statistic_before_it(read):
    output = "```r\nshow()\n```\n\n```\n## F value: 39.846\n## omega squared: 0.681\n```\n\n"
    _, claims = read(f"{output}The groups differ (F = 39.8, omega squared 0.68).")
    assert [claim.verdict for claim in claims] == ["supported", "supported"]
