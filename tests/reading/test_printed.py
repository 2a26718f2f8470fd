import random
import subprocess

import pandas as pd
import pytest
from sklearn.metrics import classification_report

from grader.document.model import Block, Document, Output, Place
from grader.document.notebook import read_output
from grader.reading.mention import Subject
from grader.reading.printed import read_printed
from grader.reading.printed.extent import READ_AT_EACH_END
from grader.reading.vocabulary import load_vocabulary

GRID = pd.DataFrame(
    {
        "Neuron": [10, 10, 20],
        "maxit": [250, 500, 250],
        "MSE latih": [0.51, 0.42, 0.33],
        "RMSE uji": [3.1, 2.2, 1.3],
    }
)
GRID_READ = {
    value: f"{metric} iterations={row.maxit:g} neurons={row.Neuron:g}"
    for _, row in GRID.iterrows()
    for metric, value in (("mse train", row["MSE latih"]), ("rmse test", row["RMSE uji"]))
}


def shown_in(*outputs):
    outputs = tuple(each if isinstance(each, Output) else Output("text", each) for each in outputs)
    block = Block("code", "", Place("a", cell=1), outputs=outputs)
    return read_printed(Document("a", "notebook", (block,)), load_vocabulary())


def read(*outputs):
    """Each result's value, with all that is said of it."""
    described = {}
    for each in shown_in(*outputs):
        subject = each.subject
        settings = [f"{name}={value:g}" for name, value in sorted(subject.settings.items())]
        if not each.is_setting:
            described[each.number.value] = " ".join(
                filter(None, [subject.metric, subject.rows, subject.family, *settings])
            )
    return described


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("test MSE 9.8 | RMSE 3.1", {9.8: "mse test", 3.1: "rmse test"}),
        ("MSE_train=0.5 RMSE=1.7", {0.5: "mse train", 1.7: "rmse"}),
        ("MSE: 1.2 (train), 3.4 (test)", {1.2: "mse train", 3.4: "mse test"}),
        ("k = 3 -> akurasi CV 96,19", {96.19: "accuracy validation k=3"}),
        ("0.93 accuracy", {0.93: "accuracy"}),
        ("acc: 0.95 +/- 0.02", {0.95: "accuracy", 0.02: ""}),
        ("Recall: {'a': 1.0, 'b': np.float64(0.8)}", {1.0: "recall", 0.8: "recall"}),
        ("{'rf': {'acc': 0.9}, 'knn': {'acc': 0.7}}", {0.9: "accuracy forest", 0.7: "accuracy knn"}),
        ("Cluster sizes: [(0, 38), (1, 50)]", {38: "cluster_sizes", 50: "cluster_sizes"}),
        (
            "importance: [0.5 0.3\n 0.2]\n0.7",
            {0.5: "importance", 0.3: "importance", 0.2: "importance", 0.7: ""},
        ),
        (
            "Selang prediksi 95% (wt = 3): 15.1 - 28.2",
            {15.1: "prediction_interval", 28.2: "prediction_interval"},
        ),
        ("rate=0.1 n_pohon=149 MAE=1.2", {149: "trees rate=0.1", 1.2: "mae rate=0.1"}),
        ("(np.float64(36.7), np.float64(-5.3))", {36.7: "", -5.3: ""}),
        ("RMSE test: 2.3, OOB: 0.7", {2.3: "rmse test", 0.7: "oob"}),
        ("Explained variance: [2.9 0.9]", {2.9: "", 0.9: ""}),
        ("Rules with lift > 1: 2", {2: ""}),
    ],
)
def test_lines(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pohon\nMSE 9.1\nBagging 25\nMSE 5.2", {9.1: "mse tree", 5.2: "mse bagging trees=25"}),
        ("SVM\nData uji:\nAkurasi: 0.9", {0.9: "accuracy test svm"}),
        ("B = 25 test MSE=5.1\n   OOB RMSE=2.3", {5.1: "mse test trees=25", 2.3: "rmse oob trees=25"}),
        ("SVM\nAkurasi: 0.9\nModel usulan\nAkurasi: 0.8", {0.9: "accuracy svm", 0.8: "accuracy"}),
        ("Bagging 50\n  RMSE 2.4\nBest RMSE: 2.1", {2.4: "rmse bagging trees=50", 2.1: "rmse"}),
        ("Pohon\n  MSE 9.25\n  MAE 2.11", {9.25: "mse tree", 2.11: "mae tree"}),
        ("SVM\n  n 40\n  acc 0.25", {40: "svm", 0.25: "accuracy svm"}),
        ("  MSE=3.2  MAE=1.1\n  bias 0.5", {3.2: "mse", 1.1: "mae", 0.5: ""}),
        ("{'tree': {'MSE': 9.3},\n 25: {'MSE': 5.1}}", {9.3: "mse tree", 5.1: "mse"}),
        ("== Bagging n=25 ==\nMSE: 5.1", {5.1: "mse bagging trees=25"}),
        ("Training MLP...\nMSE: 3.2", {3.2: "mse network"}),
        ("Lowest MSE: 20 units\n  x4   x2 \n18.2  8.7 ", {18.2: "neurons=20", 8.7: "neurons=20"}),
    ],
)
def test_a_title_speaks_only_for_what_stands_under_it(text, expected):
    assert read(text) == expected


def test_a_title_reaches_the_next_output_but_a_finished_block_does_not():
    assert read("kNN", "accuracy 0.9", "0.5") == {0.9: "accuracy knn", 0.5: ""}


@pytest.mark.parametrize(
    "output",
    [
        GRID.to_string(),
        GRID.to_string(index=False),
        GRID.to_string(line_width=32, col_space=30),
        GRID.set_index(["Neuron", "maxit"]).to_string(),
        GRID.T.to_string(),
        GRID.to_csv(sep="\t", index=False),
        Output("text", "", GRID.to_html()),
        Output("text", "", GRID.set_index(["Neuron", "maxit"]).to_html()),
        Output("text", "<Styler>", GRID.style.format(precision=2).to_html()),
    ],
)
def test_one_table_reads_the_same_in_every_form(output):
    assert read(output) == GRID_READ


@pytest.mark.parametrize(("column", "said"), [("param_knn__n_neighbors", " k={}"), ("banyaknya", "")])
def test_the_chosen_setting_is_not_that_of_every_row_below_it(column, said):
    table = pd.DataFrame({column: [3, 5], "accuracy": [0.91, 0.94]}).to_string()
    described = read("{'n_neighbors': 5}", table)
    assert (described[0.91], described[0.94]) == ("accuracy" + said.format(3), "accuracy" + said.format(5))


def test_series():
    assert read(repr(pd.Series({"a": 0.5, "b": 0.25}, name="recall uji"))) == {
        0.5: "recall test",
        0.25: "recall test",
    }
    assert read(repr(pd.Series({"const": 36.7, "wt": -5.2}))) == {36.7: "intercept", -5.2: "slope"}


def test_statsmodels_coefficients():
    text = (
        "             coef    std err          t      P>|t|      [0.025      0.975]\n"
        "--------------------------------------------------------------------------\n"
        "const     35.4203      1.608     22.031      0.000      32.086      38.755\n"
        "wt        -4.7191      0.463    -10.201      0.001      -5.679      -3.760\n"
    )
    assert {value: said for value, said in read(text).items() if said} == {
        35.4203: "intercept",
        -4.7191: "slope",
    }


def test_classification_report():
    shown = shown_in(classification_report([0, 1, 1, 1], [0, 1, 1, 0]))
    metrics = {(each.row, each.subject.metric): each.number.value for each in shown}
    assert metrics["accuracy", "accuracy"] == 0.75
    assert metrics["1", "recall"] == 0.67
    assert all(each.subject.metric != "support" for each in shown)


@pytest.fixture(scope="module")
def printed_by_r():
    script = """
        d <- data.frame(Neuron = c(10, 10, 20), maxit = c(250, 500, 250), `MSE latih` = c(.51, .42, .33),
                        `RMSE uji` = c(3.1, 2.2, 1.3), check.names = FALSE)
        for (each in list(d, t(d), as.matrix(d), knitr::kable(d), knitr::kable(d, "simple"),
                          list(bag25 = list(rmse = 2.3), tree = c(MAE = 1.5, R2 = 0.6)),
                          summary(lm(mpg ~ wt, mtcars)), summary(iris))) { print(each); cat("@@\\n") }
    """
    return subprocess.run(
        ["Rscript", "-"], input=script, capture_output=True, text=True, check=True
    ).stdout.split("@@\n")


def test_r_tables(printed_by_r):
    assert [read(text) for text in printed_by_r[:5]] == [GRID_READ] * 5


def test_r_lists_and_summaries(printed_by_r):
    assert read(printed_by_r[5]) == {2.3: "rmse bagging trees=25", 1.5: "mae tree", 0.6: "r2 tree"}
    labelled = {value: said for value, said in read(printed_by_r[6]).items() if said}
    assert labelled == {37.2851: "intercept", -5.3445: "slope", 0.7528: "r2", 0.7446: "adjusted_r2"}
    means = [(each.label, each.number.value) for each in shown_in(printed_by_r[7]) if each.row == "Mean"]
    assert means[:2] == [("Sepal.Length", 5.843), ("Sepal.Width", 3.057)]


def test_a_table_block_takes_its_caption_and_each_row_its_line():
    rows = (("Model", "RMSE"), ("Pohon", "3,15"), ("Bagging 50", "2,67"))
    blocks = (
        Block("caption", "Tabel 1. Hasil pada data uji", Place(line=4)),
        Block("table", "\n".join(map("\t".join, rows)), Place(line=5), rows=rows),
    )
    shown = read_printed(Document("a", "text", blocks), load_vocabulary())
    assert [(each.place.line, each.subject.rows, each.subject.family) for each in shown] == [
        (6, "test", "tree"),
        (7, "test", "bagging"),
    ]


def test_warnings_and_errors_show_nothing():
    assert shown_in(Output("stderr", "Warning: MSE 1.5"), Output("error", "MSE 2.5")) == []


def test_of_a_huge_output_both_ends_are_read_with_their_lines():
    text = "MAE: 1.5\n" + "step 0.25\n" * 1_000_000 + "RMSE: 2.5"
    shown = shown_in(Output("text", text, line=1))
    assert len(shown) < READ_AT_EACH_END
    assert (shown[0].subject.metric, shown[-1].subject.metric, shown[-1].place.line) == (
        "mae",
        "rmse",
        1_000_002,
    )


def test_every_value_of_a_damaged_table_is_one_that_its_text_holds():
    chance = random.Random(3)
    texts = [GRID.to_string(), GRID.set_index(["Neuron", "maxit"]).to_string(), repr(GRID["maxit"])]
    for _ in range(300):
        characters = list(chance.choice(texts))
        for _ in range(chance.randint(1, 6)):
            characters[chance.randrange(len(characters))] = chance.choice(
                ["", " ", "\n", "\t", "|", ":", "7", "["]
            )
        text = "".join(characters)
        assert all(each.number.text in text for each in shown_in(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("support = 2/5 (0.400)  lift = 4/3 = 1.333", {0.4: "support", 1.333: "lift"}),
        ("confidence: 3/4", {0.75: "confidence"}),
        ("{'support': Fraction(1, 5)}", {0.2: "support"}),
        ("Akurasi: 36/40 = 90.0%", {90: "accuracy"}),
        ("Split: 160/40", {160: "", 40: ""}),
        ("     rule  support\n0  A -> B      1/4", {0.25: "support"}),
    ],
)
def test_a_fraction_is_one_value_of_a_rate(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "               MSE   RMSE    OOB\nPohon         9,61   3,10\nBagging 20    4,84   2,20   2,50",
        "model,MSE,RMSE,OOB\ntree,9.61,3.10,\nBagging 20,4.84,2.20,2.50",
        "model;MSE;RMSE;OOB\ntree;9,61;3,10;\nBagging 20;4,84;2,20;2,50",
    ],
)
def test_a_row_that_ends_early_keeps_its_columns(text):
    described = read(text)
    assert [described[value] for value in (9.61, 3.1, 2.2)] == [
        "mse tree",
        "rmse tree",
        "rmse bagging trees=20",
    ]


@pytest.mark.parametrize(
    "text", ["accuracy {'LR': 0.98, 'KNN': 0.95}", "     accuracy\nLR       0.98\nKNN      0.95"]
)
def test_lr_among_classifiers_is_no_learning_rate(text):
    assert read(text) == {0.98: "accuracy logistic", 0.95: "accuracy knn"}


def test_a_classification_report_as_a_frame_shows_its_accuracy():
    frame = pd.DataFrame(classification_report([0, 0, 1, 1, 1], [0, 1, 1, 1, 1], output_dict=True))
    for each in (frame, frame.T):
        assert {s.number.value for s in shown_in(str(each)) if s.subject.metric == "accuracy"} == {0.8}


def test_counted_trees_are_a_result_of_their_rate():
    table = "    eta measure  value\n0  0.01 n_trees  400.0\n1  0.05 n_trees  310.0"
    assert read(table) == {400: "trees rate=0.01", 310: "trees rate=0.05"}
    assert read("Laju 0.05 (310 pohon)\n  RMSE 1.42")[1.42] == "rmse rate=0.05"


@pytest.mark.parametrize(
    "data",
    [
        {"text/markdown": "**Test RMSE**: 2.31"},
        {"text/html": "<style>b {width: 1.5em}</style><h3>Test</h3><p><b>RMSE</b> = 2.31</p>"},
        {"text/html": "<h4>Test</h4><table><tr><th>RMSE</th></tr><tr><td>2.31</td></tr></table>"},
        {"text/html": "<p>Test</p><table><tr><td>RMSE</td><td>2.31</td></tr></table>"},
        {"text/latex": r"$\displaystyle \text{RMSE}_{test} \approx 2{,}31$"},
    ],
)
def test_rich_displays_are_outputs(data):
    raw = {
        "output_type": "display_data",
        "data": {"text/plain": "<IPython.core.display.Thing object>", **data},
    }
    assert read(read_output(raw)) == {2.31: "rmse test"}


@pytest.mark.parametrize(
    ("heading", "code", "printed", "expected"),
    [
        ("3.2 Laju 0,05", "show(second)", "rmse=1.41", Subject("rmse", settings={"rate": 0.05})),
        ("25 replicates", "show(second)", "1.41", Subject(settings={"trees": 25})),
        ("MAE uji", "error", "1.41", Subject("mae", "test")),
        ("Pohon tunggal", "show(bagging)", "rmse=1.41", Subject("rmse")),
        ("Pohon tunggal", "show(a); show(b)", "rmse=1.41\nrmse=1.32", Subject("rmse")),
        ("Perbandingan dengan pohon tunggal", "show(a)", "rmse=1.41", Subject("rmse")),
        ("MAE dan RMSE", "a, b", "(1.41, 1.9)", Subject()),
    ],
)
def test_a_heading_labels_the_output_below_unless_in_doubt(heading, code, printed, expected):
    blocks = (
        Block("heading", heading, Place("a", cell=1), level=2),
        Block("code", code, Place("a", cell=2), outputs=(Output("text", printed),)),
    )
    assert read_printed(Document("a", "notebook", blocks), load_vocabulary())[0].subject == expected


@pytest.mark.parametrize(
    "output",
    [
        "neurons/iter   10/250   20/500\ntest MSE      12.8241   8.6027\ntest MAE       2.9004   2.4314",
        Output(
            "text",
            "",
            pd.DataFrame(
                [[12.8241, 8.6027]],
                ["test MSE"],
                pd.MultiIndex.from_tuples([(10, 250), (20, 500)], names=["neuron", "iterasi"]),
            ).to_html(),
        ),
    ],
)
def test_a_header_may_hold_two_settings(output):
    assert read(output)[8.6027] == "mse test iterations=500 neurons=20"


def test_a_closing_brace_heads_no_table():
    text = '{\n  "one tree": {\n    "mse": 11.7\n  },\n  "25 trees": {\n    "mse": 6.1\n  }\n}'
    assert read(text)[6.1] == "mse trees=25"


def test_html_that_is_printed_as_text_is_a_table():
    printed = "Test RMSE: 2.5\n<table>\n<tr> <th> </th> <th> AUC </th> </tr>\n"
    printed += "<tr> <td> SVM </td>\n<td> 0.97 </td> </tr>\n</table>"
    assert read(printed) == {2.5: "rmse test", 0.97: "auc svm"}


def test_labelled_results_in_messages_are_read_but_warnings_are_not():
    messages = (
        "MetricWarning: Precision is set to 0.0\n  warn(recall=0.5)\nMAE, RMSE\nLoaded gbm 2.1\n"
        "test MAE = 1.8; test RMSE = 2.129"
    )
    assert read(Output("stderr", messages)) == {1.8: "mae test", 2.129: "rmse test"}


def test_a_title_names_the_metric_of_a_table_of_models_by_classes():
    table = "Recall\n            Tree   kNN\nsetosa     0.875 0.933\nvirginica  0.929 0.867"
    assert read(table)[0.867] == "recall knn"


def test_a_bar_that_parts_groups_of_columns():
    table = "size  iter | MSE-latih   RMSE\n10-1   250 |    2.8071 2.4486\n20-1   500 |    1.7082 2.6803"
    assert {value: said.split()[0] for value, said in read(table).items() if value % 1} == {
        2.8071: "mse", 2.4486: "rmse", 1.7082: "mse", 2.6803: "rmse",
    }  # fmt: skip


def test_a_column_of_scores_is_no_setting_whatever_its_name():
    table = pd.DataFrame({"K-Tetangga": [95.61, 94.37], "SVM": [97.37, 98.51]}, index=["Akurasi", "Presisi"])
    assert [read(repr(table))[value].split()[0] for value in (95.61, 94.37)] == ["accuracy", "precision"]


@pytest.mark.parametrize("seed", range(40))
def test_no_result_is_lost_however_a_table_is_printed(seed):
    draw = random.Random(seed)
    values = [[round(draw.uniform(1, 99), 3) for _ in range(3)] for _ in range(3)]
    forms = [draw.choice(["{:9.3f}", "{:+9.3f}", "{:6.3f} cm", "({:7.3f})", "{:8.3f}%"]) for _ in range(3)]
    gaps = [draw.choice(["  ", " | ", "\t", " "]) for _ in range(3)]
    header = "model" + "".join(
        f"{gap}{name:>9}" for gap, name in zip(gaps, ("MSE", "MAE", "R2"), strict=True)
    )
    rows = [
        f"net {number}" + "".join(gap + form.format(v) for gap, form, v in zip(gaps, forms, row, strict=True))
        for number, row in enumerate(values)
    ]
    text = "\n".join([header] * draw.randrange(2) + rows)
    assert {value for row in values for value in row} <= {each.number.value for each in shown_in(text)}, text


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("MSE 3.363 saat latih dan 6.902 saat uji.", {3.363: "mse train", 6.902: "mse test"}),
        ("OOB RMSE: 2.563 (B=25); 2.493 (B=50)", {2.563: "rmse oob trees=25", 2.493: "rmse oob trees=50"}),
        ("MAE 4.21 mpg (1.79 km/l), RMSE 4.66 mpg", {4.21: "mae", 1.79: "", 4.66: "rmse"}),
        ("Dari yang jinak 97.1% dikenali (recall).", {97.1: "recall"}),
        ("recall: SVM 0.9861  LR 0.9583", {0.9861: "recall svm", 0.9583: "recall logistic"}),
    ],
)
def test_words_that_follow_their_value(line, said):
    assert read(line) == said


def test_a_series_repeats_the_outer_level_of_its_index():
    scores = pd.DataFrame({"MSE": [4.251, 3.172], "MAE": [1.471, 1.302]}, index=["kNN", "SVM"]).stack()
    assert read(repr(scores)) == {4.251: "mse knn", 1.471: "mae knn", 3.172: "mse svm", 1.302: "mae svm"}


def test_a_networks_layout_names_its_neurons():
    assert read("10-20-1 iter 250: MSE 6.668")[6.668] == "mse iterations=250 neurons=20"
    assert read("2026-10-1 MSE 6.668")[6.668] == "mse"


def test_the_terms_of_a_sum_are_one_list():
    said = read("cluster sizes: 49 + 30 + 71 = 150")
    assert [said[size] for size in (49, 30, 71)] == ["cluster_sizes"] * 3


def test_a_choice_after_a_dictionary_does_not_name_its_entries():
    assert "k=" not in read("accuracy {3: 0.9429, 5: 0.9524} -> K = 5")[0.9429]
    assert "k=" not in read("{3: 0.9429, 5: 0.9524} K terpilih 3")[0.9524]


def test_a_numbers_own_words_are_told_from_its_title():
    (line,) = shown_in("--- Random forest, test data ---\nRMSE: 2.31")
    assert (line.own, line.subject) == (Subject("rmse"), Subject("rmse", "test", "forest"))
    report = classification_report([0, 1, 1, 0], [0, 1, 0, 0])
    cell = next(each for each in shown_in(f"SVM\n{report}") if each.row == "macro avg")
    assert (cell.own, cell.subject.family) == (Subject("precision", average="macro"), "svm")


def test_a_line_above_a_numpy_matrix_is_not_its_header():
    shown = shown_in("{'svm__C': 1}\n[[115  12   3]\n [  9  58   0]\n [  1   2  23]]")
    assert [each.number.value for each in shown][-9:] == [115, 12, 3, 9, 58, 0, 1, 2, 23]


def test_the_levels_above_an_interval_in_r_are_its_header():
    text = "      odds_ratio      2.5 %     97.5 %\nwt    0.70128992 0.60711676 0.81007078"
    assert [(each.row, each.label) for each in shown_in(text)] == [
        ("wt", label) for label in ("odds_ratio", "lwr", "upr")
    ]
