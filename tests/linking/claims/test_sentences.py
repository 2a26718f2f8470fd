"""True, false and unverifiable sentences about the labs of conftest.py."""

import pytest

from grader.document.model import Block, Output, Place

# `[right|wrong]` marks what is stated: the sentence is tried with each.
TRUE_OR_FALSE = {
    "bagging": [
        "RMSE pohon tunggal [3,36|3,63], sedangkan bagging 40 ulangan 2,14.",
        "Bagging with 40 trees has an MAE of [1.72|1.88].",
        "RMSE is 3.36 for the tree and [2.21|2.14] for 80 trees.",
        "RMSE untuk B = 20, 40, dan 80 berturut-turut [2,33, 2,14|2,14, 2,33], dan 2,21.",
        "MSE dan MAE bagging 20 masing-masing [5,43 dan 1,88|1,88 dan 5,43].",
        "With 80 trees the OOB RMSE is [2.40|2.21].",
        "The tree explains [53.9|59.3]% of the variance.",
        "Bagging 40 punya $R^2$ = 0{,}813 atau [81,3|83,1]%.",
        "MAE berkisar antara [1,7215|1,7653] dan 2,7104.",
        "Rata-rata RMSE model bagging adalah [2,227|2,272].",
        "Dibandingkan pohon tunggal, bagging menurunkan RMSE sebesar [36,31|33,61]%.",
        "Bagging menurunkan RMSE dari 3,36 pada pohon tunggal menjadi [2,14|2,41].",
        "Bagging 40 menurunkan RMSE dari 3,36 pada pohon tunggal menjadi 2,14, dengan MAE [1,7215|1,2715].",
        "RMSE falls from 3.36 to 2.14, a drop of [36.3|46.3]%.",
        "Selisih MSE antara pohon tunggal dan bagging 40 adalah [6,71|4,5796].",
        "Dicoba 20, 40, dan [80|100] ulangan.",
        "I use `random_state = [11|42]`.",
        "Data dibagi [75:25|80:20].",
        "Sebanyak [75|70]% dipakai untuk data latih.",
        "Ada [300|100] data latih.",
        "I made training and test sets ([75|25]% training, the rest for testing).",
        "Berdasarkan RMSE uji, jumlah ulangan terbaik adalah [40|80].",
        "The lowest OOB RMSE is at [80|40] trees.",
        "The best ensemble, with [40|20] replicates, is a clear step up.",
        "Bagging with 40 trees lowers the RMSE by [36|57]%.",
        "Dengan demikian [40|20] ulangan mengungguli dua model lainnya.",
        "The worst ensemble is the one with [20|40] trees.",
    ],
    "classifiers": [
        "[Logistic regression|SVM] has the highest AUC.",
        "[SVM|Pohon keputusan] menang.",
        "[The tree loses to the SVM|The SVM loses to the tree].",
        "[Pohon keputusan masih kalah dari SVM|SVM masih kalah dari pohon keputusan].",
        "The SVM has accuracy 0.975 and AUC 0.9941; the tree has 0.900 and [0.9135|0.9315].",
        "Akurasi tertinggi dicapai oleh [SVM|Naive Bayes].",
        "[SVM|Pohon keputusan] paling unggul.",
        "The [decision tree|SVM] is the worst and logistic regression is the best.",
        "The [SVM|decision tree] comes out on top.",
        "The SVM limps home, much to our surprise, with an AUC of [0.9941|0.9491].",
        "Jika dilihat dari AUC, dapat disimpulkan bahwa [regresi logistik|SVM] berada di urutan teratas.",
        "[Naive Bayes is better than the tree|The tree is better than naive Bayes].",
        "Between naive Bayes and the tree, [naive Bayes|the tree] is the best.",
        "Recall is 88% with the tree, [98|88]% with SVM.",
        "Naive Bayes reaches [92.5|97.5]% accuracy.",
        "Naive Bayes reaches [92.5|97.5]%.",
        "[Logistic regression|Naive Bayes] and the SVM both reach an accuracy of 0.975.",
        "[The SVM|The tree] has a higher AUC than naive Bayes.",
        "Akurasi [pohon keputusan|SVM] lebih rendah dibandingkan Naive Bayes.",
        "SVM ([0,9941|0,9491]) sedikit di bawah regresi logistik menurut AUC.",
        "It classifies [78|76] of 80 cases correctly.",
        "Validasi silang [empat|lima] lipatan memilih k = 5.",
        "Cross-validation selects k = [5|7].",
        "Pohon dibatasi pada kedalaman [4|6].",
    ],
    "named": [
        "Jadi yang terbaik [Cubist|MARS].",
        "[Cubist|MARS] has the lowest RMSE.",
        "The best model is [Cubist|Model B].",
        "The RMSE of MARS is [6.871|5.733].",
        "Model B reaches an sMAPE of [14.55|15.45].",
    ],
    "averages": [
        "By macro F1 the best model is [naive Bayes|the SVM].",
        "The weighted F1 of the SVM is [0.91|0.78].",
    ],
    "inference": [
        "The means do not differ, t(55.3) = [1.26|1.62].",
        "Each unit of dose [raises|lowers] len by 9.76.",
        "For each decrease in dose, len [falls|rises] by 9.76.",
        "A higher dose [increases|decreases] the length.",
        "Variabel dose berpengaruh [positif|negatif] terhadap len.",
        "The term age is [not significant|significant].",
        "The coefficient of suppVC is [− 3.70|− 3.07].",
        "Dose has a p-value of [6.3 x 10^-16|6.3 x 10^-10].",
        "So the null hypothesis [cannot be|is] rejected.",
        "The t-test has a p-value of [0.2|0.4].",
        "So 1 minus the p-value is [0.7896|0.7986].",
        "The t-test gives p = [0.21|0.12].",
        "Diperoleh p-value 0,21, sehingga H0 [tidak ditolak|ditolak].",
        "With p = 0.0013 the effect of suppVC is [significant|not significant].",
        "Dengan p = 0,21 hasilnya [tidak signifikan|signifikan] pada taraf 5%.",
        "The intercept is [9.27|9.72], 95% CI not shown.",
        "Panjang gigi [tidak berkaitan|berkaitan] dengan suplemen (p = 0,210).",
        "Nilai p 0,21, jadi [tidak ada|ada] perbedaan antara kedua kelompok.",
        "The two groups [do not differ|differ] (p = 0.21).",
        "With p = 0.0013, length is [related to|independent of] the supplement.",
        "Dengan p = 0,21, data [berdistribusi|tidak berdistribusi] normal.",
        "Ragam homogen (p = 0,21), dan kedua kelompok [berbeda|tidak berbeda] (p = 0,0013).",
        "Perbedaan itu tidak signifikan (p = [0,21|0,12]).",
        "So dose actually [raises|lowers] the risk.",
        "Variabel dose secara nyata [meningkatkan|menurunkan] peluang sembuh.",
        "The 95% confidence interval is [-0.17 to 7.57|2.51 to 3.42].",
    ],
    "grid": [
        "MSE-nya [8,22|2,07].",
        "Ada 45 mobil untuk pelatihan dan [9|14] mobil untuk pengujian.",
        "Respons memiliki rata-rata 12,43 dan berkisar dari [2,07|2,70] hingga 23,52.",
        "Rata-rata MSE untuk maxit = 100 dan 300 berturut-turut [14,832|8,223] dan 13,316.",
    ],
    "kernels": [
        "The SVM with an RBF kernel has an accuracy of [91.25|84.37]%.",
        "Accuracy is 0.9125 with RBF and [0.8437|0.8812] with the polynomial one.",
        "Kernel [RBF|linier] memberi akurasi tertinggi.",
    ],
    "summary": [
        "The Adj. R-squared is [0.692|0.714].",
        "The adjusted R2 is [0.69|0.75].",
        "const = 4.217, area = [0.6384|0.6834]",
        "price = 4.217 + (0.6384 × area) - ([0.2751|0.2571] × noise)",
        "Difference in MAE between train and test: 0.25, from a test MAE of [1.5|1.7].",
        "The gap between R2 and adjusted R2 is small (0.714 and [0.692|0.629]).",
    ],
    "cells": ["Bagging [50|25] ulangan paling baik.", "With 25 trees the RMSE is [2.4417|2.3052]."],
    "regression": [
        "Koefisien wt adalah [-5,18|5,18].",
        "mpg = 36,418 [-|+] 5,183 wt",
        "R² latih sebesar [0,764|0,746].",
        "MAE-nya 2,31 dan RMSE-nya [2,87|2,78].",
        "Untuk wt = 3, selang prediksi 95% adalah 14,53 sampai [27,21|29,21].",
        "The prediction interval runs from [14.5|15.4] to 27.2.",
    ],
    "unsupervised": [
        "K-means finds clusters of 56, 50 and [44|41] flowers.",
        "K-means membentuk tiga klaster dengan silhouette [0,471|0,741], jadi klasternya sudah terpisah.",
        "Rata-rata silhouette [0,47|0,57].",
        "PC1 dan PC2 masing-masing menjelaskan [70,12% dan 24,31%|24,31% dan 70,12%] keragaman.",
        "The first two components explain [94.4|91.4]% of the variance.",
        "Teh -> Gula has a confidence of [75|62.5]%.",
        "Support 0,3 berarti [3|4] dari 10 transaksi.",
        "Support 0,3 berarti [3|13] dari 10 transaksi.",
        "Confidence tertinggi dimiliki [Teh → Gula|Gula → Teh].",
    ],
}

NOT_FALSE = {
    "inference": [
        "Untuk menguji apakah ada perbedaan, diperoleh p = 0,21.",
        "The means differ slightly (p = 0.21).",
        "Rata-ratanya berbeda, tetapi tidak signifikan (p = 0,21).",
        "Ragam homogen (p = 0,21), sehingga kelompok yang berbeda boleh digabung.",
        "There is no evidence that the mean lengths of the groups differ (p = 0.21).",
        "Dose nyata menaikkan panjang, age tidak nyata (p = 0,57).",
        "A low dose lowers the risk.",
        "Tanpa dose menurunkan peluang sembuh.",
        "So dose lowers the chance of not growing.",
    ],
    "summary": [
        "We remove noise, whose VIF keeps rising, as the p-value of floor is decreasing.",
        "Remove the floor term as the p-value for it is decreasing.",
        "Remove 'area' early as area's VIF is decreasing.",
        "The p-values are 0.000 except floor.",
    ],
    "bagging": [
        "The split gives 2 training tables, of features and of responses.",
        "Setiap pohon melihat sekitar 63% data latih.",
        "Next time I would try 200 or 500 trees.",
        "Breiman (1996) used 25 replicates and got an MSE of 6.2.",
        "Misalnya, RMSE 1,5 berarti galat rata-rata 1,5 satuan.",
        "Bagging with 40 trees lowers the RMSE from 3.36 to 2.14.",
        "The single tree is much worse than bagging, with an RMSE of 3.36.",
        "Model terbaik bukan 80 pohon, melainkan 40 pohon.",
        "Bagging menekan MAE sekitar 36% saja.",
        "Semakin banyak pohon, RMSE mendekati 2.",
        "Gambar 3 dan Tabel 4.1 memuat RMSE ketiga model.",
        "Pohon tunggal hafal data latih (100%).",
        "Setiap lipatan validasi memakai 240 data latih.",
    ],
    "classifiers": [
        "The best decision tree has an accuracy of 0.90.",
        "Akurasi baseline (kelas mayoritas) adalah 62,5%.",
        "AUC 0,80-0,90 dikategorikan baik.",
        "An AUC of 0.5 is no better than a coin.",
        "Semua model memiliki akurasi di atas 85%.",
        "Pohon keputusan mencapai akurasi 100% saat pelatihan.",
        "The tree labels 85% of virginica correctly.",
        "Saya memilih k = 7.",
        "The tree has the lead (recall 0.88, AUC 0.9135) in nothing, behind naive Bayes (0.925).",
        "Its accuracy is 0.975 against 0.925 for naive Bayes, and its AUC is 0.9941.",
    ],
    "regression": [
        "Model menjelaskan 76,43% keragaman, sedangkan 23,57% keragaman dijelaskan hal lain.",
        "The slope of -5.18 means that mpg drops by 5.18 per unit.",
        "Adjusted R² bernilai 0,7536.",
    ],
    "unsupervised": [
        "PC1 (70,12%) dan PC2 (24,31%) mencakup 94,43% varians.",
        "Aturan dipilih dengan minimum support 0,25.",
    ],
}


def each(sentences):
    return [(lab, sentence) for lab in sentences for sentence in sentences[lab]]


def versions(marked):
    before, rest = marked.split("[", 1)
    choices, after = rest.split("]", 1)
    return [before + choice + after for choice in choices.split("|")]


@pytest.mark.parametrize(("lab", "marked"), each(TRUE_OR_FALSE))
def test_the_true_version_is_supported_and_the_false_one_contradicted(claims_of, lab, marked):
    true, false = versions(marked)
    assert {claim.verdict for claim in claims_of(lab, true)} == {"supported"}
    assert "contradicted" in {claim.verdict for claim in claims_of(lab, false)}


@pytest.mark.parametrize(("lab", "sentence"), each(NOT_FALSE))
def test_no_accusation_without_evidence_about_that_very_thing(claims_of, lab, sentence):
    true, _ = versions(TRUE_OR_FALSE[lab][0])
    verdicts = {claim.verdict for claim in claims_of(lab, f"{true}\n\n{sentence}")}
    assert verdicts - {"unverified"} == {"supported"}


def test_a_lead_in_recall_alone_does_not_show_a_model_to_be_best(claims_of):
    (claim,) = claims_of("classifiers", "Naive Bayes is the best model.")
    assert (claim.verdict, claim.reason.key) == ("unverified", "claims.not_first")


def test_what_a_method_optimises_is_no_claim_to_be_best(claims_of):
    assert claims_of("classifiers", "The tree is a simple method that searches for the optimal split.") == []


def test_a_heading_may_name_the_winner(claims_of):
    (claim,) = claims_of("classifiers", "Sekian.", heading="Model terbaik adalah pohon keputusan")
    assert (claim.kind, claim.verdict) == ("winner", "contradicted")


def test_the_usual_level_is_not_taken_for_a_p_value(claims_of):
    claims = claims_of("inference", "Every p-value is judged against the customary 0.05.")
    assert "contradicted" not in {claim.verdict for claim in claims}


def test_a_column_of_remarks_does_not_hide_a_typed_tables_metric(claims_of):
    rows = (
        ("Model", "AUC", "Remark"),
        ("SVM", "0.9491", "It gives a balanced result with a high recall"),
        ("Decision tree", "0.9135", "It is the easiest one to explain"),
    )
    table = Block("table", "", Place("lab", cell=9), rows=rows)
    claims = claims_of("classifiers", "See the table.", extra=[table])
    assert [(each.subject.metric, each.verdict) for each in claims] == [
        ("auc", "contradicted"),
        ("auc", "supported"),
    ]


@pytest.mark.parametrize(
    ("cell", "verdict"), [("~0.99", "supported"), ("≈ 0.995", "supported"), ("~0.90", "contradicted")]
)
def test_a_typed_table_may_hedge_its_scores(claims_of, cell, verdict):
    table = Block("table", f"SVM {cell}", Place("lab", cell=9), rows=(("Model", "AUC"), ("SVM", cell)))
    assert [each.verdict for each in claims_of("classifiers", "Below.", extra=[table])] == [verdict]


@pytest.mark.parametrize(
    "text",
    ["held <- createDataPartition(d$y, p = 0.35, list = FALSE)", "The seed for the confusion matrix is 8."],
)
def test_pasted_code_and_a_tables_name_state_no_result(claims_of, text):
    assert "number" not in {claim.kind for claim in claims_of("classifiers", text)}


def test_all_of_the_variance_is_an_r2_too(claims_of):
    (claim,) = claims_of("summary", "We get 71% variance explained.")
    assert claim.verdict == "supported"


def test_a_third_part_is_what_two_others_leave(claims_of):
    code = "a <- sample(rows, 0.55 * dim(d)[1])\nb <- sample(rest, 0.35 * dim(d)[1])"
    split = Block("code", code, Place("lab", cell=9))
    claims = claims_of("named", "We split the rows into 55%, 35% and 10%.", extra=[split])
    assert [claim.verdict for claim in claims] == ["supported"] * 3


@pytest.mark.parametrize(("rows", "verdict"), [(112, "supported"), (113, "contradicted")])
def test_a_printed_size_settles_how_a_share_was_rounded(claims_of, rows, verdict):
    cells = [("d.shape", "(150, 4)"), ("split(d, test_size=0.25)\nprint(len(a))", "train: 112")]
    extra = [
        Block("code", code, Place("lab", cell=at), outputs=(Output("text", printed),))
        for at, (code, printed) in enumerate(cells, 8)
    ]
    assert [each.verdict for each in claims_of("named", f"Ada {rows} data latih.", extra=extra)] == [verdict]


@pytest.mark.parametrize(
    ("reading", "verdicts"),
    [
        ("perokok memiliki odds lebih tinggi", ["supported"]),
        ("perokok memiliki odds lebih rendah daripada bukan perokok", ["contradicted"]),
        ("bukan perokok memiliki odds lebih rendah", []),
        ("kebiasaan merokok menurunkan odds", ["contradicted"]),
        ("lansia memiliki odds lebih rendah", []),
    ],
)
def test_a_ratio_is_held_to_the_direction_that_is_read_from_it(claims_of, reading, verdicts):
    claims = claims_of("inference", f"Odds ratio merokok 4,04, artinya {reading}.")
    assert [claim.verdict for claim in claims if claim.kind == "inference"] == verdicts


def test_a_setting_that_is_given_as_an_example_is_no_choice(claims_of):
    prose = "People choose many trees (for example 80) and let validation settle the rest."
    assert "contradicted" not in {claim.verdict for claim in claims_of("bagging", prose)}


def test_a_number_in_brackets_belongs_to_the_name_before_it_though_that_is_unknown(claims_of):
    prose = "The SVM (AUC 0.9941) and the Bayesian rival (AUC 0.9817) are close."
    assert [claim.verdict for claim in claims_of("classifiers", prose)] == ["supported"] * 2


def test_a_range_that_names_no_measure_is_of_the_least_and_the_greatest(claims_of):
    assert [each.verdict for each in claims_of("grid", "y ranges from 2.074 to 23.518.")] == ["supported"] * 2


def test_a_number_for_an_unknown_name_is_not_that_of_the_model_before(claims_of):
    prose = "The AUC is 0.9941 for the SVM and 0.9817 for GNBC."
    assert [claim.verdict for claim in claims_of("classifiers", prose)] == ["supported"] * 2


@pytest.mark.parametrize(
    ("printed", "prose"),
    [
        (["CI 95%: 0.0538 to 0.1235"], "Selang kepercayaan selisih 0,0538 sampai 0,1235."),
        (
            ["normality of session length, p = 0.00019", "Mann-Whitney p = 0.37428"],
            "Session length does not differ (p = 0.374).",
        ),
    ],
)
def test_a_value_of_a_test_is_not_doubted_for_the_words_around_it(claims_of, printed, prose):
    outputs = [
        Block("code", "show()", Place(cell=90 + at), outputs=(Output("text", text),))
        for at, text in enumerate(printed)
    ]
    assert {claim.verdict for claim in claims_of("named", prose, extra=outputs)} == {"supported"}


@pytest.mark.parametrize(("stated", "verdict"), [("2,22", "supported"), ("4,62", "contradicted")])
def test_a_ratio_that_is_printed_as_such_is_no_comparison(claims_of, stated, verdict):
    extra = printed("rasio dispersi = 2.22")
    claims = claims_of("named", f"Rasio dispersi sebesar {stated}.", extra=extra)
    assert [claim.verdict for claim in claims] == [verdict]


@pytest.mark.parametrize(
    ("prose", "is_doubted"),
    [
        ("The maximum of balance is 19403.", True),
        ("The maximum of balance is 19043.", False),
        ("The mean of balance is 98.4.", True),
        ("The null hypothesis is that the mean of balance is 98.6.", False),
    ],
)
def test_a_statistic_of_a_variable_is_held_to_its_summary(claims_of, prose, is_doubted):
    table = "           balance\nmean     98.249231\nmax   19043.138560"
    extra = [Block("code", "show(mu=98.6)", Place(cell=90), outputs=(Output("text", table),))]
    assert ("contradicted" in {each.verdict for each in claims_of("named", prose, extra=extra)}) == is_doubted


def printed(text):
    return [Block("code", "show()", Place(cell=90), outputs=(Output("text", text),))]


@pytest.mark.parametrize(
    ("prose", "verdict"),
    [
        ("Bagging menurunkan RMSE, sehingga model ini yang saya pilih.", "supported"),
        ("Pohon tunggal kalah karena tidak stabil, sedangkan bagging lebih halus.", "supported"),
        ("Bagging kalah karena tidak stabil, sedangkan pohon tunggal lebih halus.", "contradicted"),
    ],
)
def test_a_winner_may_be_named_by_a_choice_or_by_its_rivals_loss(claims_of, prose, verdict):
    assert [claim.verdict for claim in claims_of("bagging", prose)] == [verdict]


@pytest.mark.parametrize(
    ("prose", "verdicts"),
    [
        ("Pakan memberi F = 8,035.", {"supported"}),
        ("Pakan memberi F = 351,5.", {"contradicted"}),
        ("Keduanya bekerja tanpa interaksi yang nyata (p = 0,7743).", {"supported"}),
    ],
)
def test_an_analysis_of_variance_is_quoted_from_the_right_column(claims_of, prose, verdicts):
    table = """\
            Df Sum Sq Mean Sq F value   Pr(>F)
pakan        2    703   351.5   8.035 0.000783
pakan:padat  4     78    19.6   0.447 0.774300"""
    assert {claim.verdict for claim in claims_of("named", prose, extra=printed(table))} == verdicts


@pytest.mark.parametrize(("word", "verdict"), [("rendah", "supported"), ("tinggi", "contradicted")])
def test_a_trend_is_held_to_the_correlation_that_it_is_read_from(claims_of, word, verdict):
    prose = f"Korelasi -0,660, artinya semakin lama menunggu semakin {word} kepuasan."
    assert [claim.verdict for claim in claims_of("named", prose) if claim.kind == "inference"] == [verdict]


def test_a_term_of_an_equation_is_not_borne_out_by_a_correlation(claims_of):
    table = "          coef  correlation\nyr      0.2462       0.5697\nAugust  0.0997       0.0097"
    claims = claims_of("named", "cnt = 0.2462 x yr + 0.0097 x August", extra=printed(table))
    assert claims[-1].verdict == "contradicted"


@pytest.mark.parametrize(
    "prose",
    [
        "We see that only some of the levels of wt are significant.",
        "We drop am, as it has the highest p-value.",
    ],
)
def test_what_may_hold_for_a_factor_is_not_held_to_one_term(claims_of, prose):
    table = "    Estimate Pr(>|t|)\nwt  -3.9165  0.58429\nam   2.9358  0.24671"
    assert "contradicted" not in {claim.verdict for claim in claims_of("named", prose, extra=printed(table))}


@pytest.mark.parametrize(("best", "verdict"), [("complete", "supported"), ("single", "contradicted")])
def test_ways_of_clustering_are_ranked_by_their_silhouette(claims_of, best, verdict):
    extra = printed("silhouette single = -0.153\nsilhouette complete = 0.386")
    assert [each.verdict for each in claims_of("named", f"Linkage terbaik adalah {best}.", extra=extra)] == [
        verdict
    ]


def test_a_count_after_a_setting_is_not_another_of_its_values(claims_of):
    claims = claims_of("bagging", "Dengan n_estimators=40, 95 dari 105 ramalan tepat.")
    assert "contradicted" not in {claim.verdict for claim in claims if claim.kind == "setting"}
