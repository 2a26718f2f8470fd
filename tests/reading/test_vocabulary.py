import tomllib
from typing import get_args

import pytest

from grader.catalog.metrics import MetricType, use_course_metrics
from grader.errors import UserError
from grader.language import FOLDER
from grader.reading.mention import Subject
from grader.reading.vocabulary import load_vocabulary
from grader.terms import Rows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MSE_uji", Subject("mse", "test")),
        ("oobRMSE", Subject("rmse", "oob")),
        ("RMSEtest", Subject("rmse", "test")),
        ("Akurasi validasinya", Subject("accuracy", "validation")),
        ("Akar rata-rata galat kuadrat (test)", Subject("rmse", "test")),
        ("np.sqrt(mean_squared_error(a, b))", Subject("rmse")),
        ("mean_squared_error(a, b, squared=False)", Subject("rmse")),
        ("$R^2$", Subject("r2")),
        ("R² latih", Subject("r2", "train")),
        ("Sensitivity", Subject("recall")),
        ("%IncMSE", Subject("importance")),
        ("Bagging (nbagg = 50)", Subject(family="bagging", settings={"trees": 50})),
        ("bagged tree 25 ulangan", Subject(family="bagging", settings={"trees": 25})),
        ("size=10 | maxit=250", Subject(settings={"neurons": 10, "iterations": 250})),
        ("30 neuron 500 iterasi", Subject(settings={"neurons": 30, "iterations": 500})),
        ("H10-I250", Subject(settings={"neurons": 10, "iterations": 250})),
        ("laju 0,05", Subject(settings={"rate": 0.05})),
        ("5-NN", Subject(family="knn", settings={"k": 5})),
        ("Ward", Subject(family="hierarchical", settings={"linkage": "ward"})),
        ("Pohon tunggal", Subject(family="tree")),
        ("RandomForestClassifier", Subject(family="forest")),
        ("kmeans_sekali", Subject(family="kmeans")),
    ],
)
def test_subject(text, expected):
    assert load_vocabulary().subject(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Adjusted Rand index", "AccuracySD", "std accuracy", "P-Value [Acc > NIR]",
        "Selisih RMSE", "Koefisien korelasi",
        "min_support", "95% confidence interval", "MSE / RMSE", "K with the highest accuracy",
    ],
)  # fmt: skip
def test_other_quantities_are_not_metrics(text):
    assert load_vocabulary().subject(text).metric is None


@pytest.mark.parametrize("text", ["nbagg = 25, 50", "Klaster 1", "i = 7", "test size 40", "KNN 0.97"])
def test_no_setting_is_read_where_it_is_in_doubt(text):
    assert load_vocabulary().subject(text).settings == {}


@pytest.mark.parametrize(
    ("identifier", "expected"),
    [
        ("n_hidden", "neurons"), ("maks_iter", "iterations"), ("shrink", "rate"), ("n_estimators", "trees"),
        ("B", "trees"), ("param_knn__n_neighbors", "k"), ("test_size", None), ("error_rate", None),
    ],
)  # fmt: skip
def test_setting_named(identifier, expected):
    assert load_vocabulary().setting_named(identifier) == expected


def test_a_course_adds_words(tmp_path):
    (tmp_path / "ours.toml").write_text('[metric]\nrmse = ["AKTG"]\n', encoding="utf-8-sig")
    assert load_vocabulary(tmp_path).subject("aktg uji") == Subject("rmse", "test")


@pytest.mark.parametrize(
    "text", ["[metric\n", '[metric]\nrmse = "AKTG"\n', '[rows]\ntrian = ["a"]', "prose = 1"]
)
def test_a_bad_word_file_is_named(tmp_path, text):
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(UserError, match=r"ours\.toml"):
        load_vocabulary(tmp_path)


def test_every_kind_of_rows_has_english_words():
    terms = tomllib.loads((FOLDER / "en/words/terms.toml").read_text(encoding="utf-8"))
    assert set(terms["rows"]) == set(get_args(Rows))


@pytest.mark.parametrize(
    ("label", "subject"),
    [
        ("macro F1", Subject("f1", average="macro")),
        ("recall_weighted", Subject("recall", average="weighted")),
        ("Presisi rata-rata mikro", Subject("precision", average="micro")),
        ("Adjusted R-squared", Subject("adjusted_r2")),
        ("Balanced Accuracy", Subject("balanced_accuracy")),
        ("LogLoss", Subject("log_loss")),
    ],
)
def test_an_average_or_a_relative_is_read_under_its_own_name(label, subject):
    assert load_vocabulary().subject(label) == subject


def test_a_courses_own_metric_brings_its_words():
    use_course_metrics([MetricType("huber", words=("galat Huber",))])
    try:
        assert load_vocabulary().subject("Galat Huber uji") == Subject("huber", "test")
    finally:
        use_course_metrics([])
