import pytest

from grader.document.model import Block, Document, Output, Place
from grader.linking.claims import read_claims
from grader.linking.evidence import Evidence
from grader.linking.work_claims import work_of
from grader.reading.vocabulary import load_vocabulary

# Each lab is a list of cells: code, and what it printed.
LABS = {
    "bagging": [
        ("X, y = make_friedman1(400)\ntrain_test_split(X, y, test_size=0.25, random_state=11)", ""),
        ("print('train:', len(a), 'test:', len(b))", "train: 300 test: 100"),
        (
            "DecisionTreeRegressor()\nfor b in (20, 40, 80):\n    BaggingRegressor(n_estimators=b)\nresults",
            "                 MSE    RMSE     MAE      R2  OOB RMSE\n"
            "Single tree  11.2896  3.3600  2.7104  0.5391       NaN\n"
            "Bagging 20    5.4289  2.3300  1.8832  0.7784    2.6412\n"
            "Bagging 40    4.5796  2.1400  1.7215  0.8130    2.5178\n"
            "Bagging 80    4.8841  2.2100  1.7653  0.8006    2.4025",
        ),
    ],
    "classifiers": [
        (
            "[LogisticRegression(), SVC(), GaussianNB(), DecisionTreeClassifier(max_depth=4)]\nscores",
            "                     accuracy  recall     AUC\n"
            "Logistic regression    0.9750  0.9600  0.9962\n"
            "SVM                    0.9750  0.9800  0.9941\n"
            "Naive Bayes            0.9250  1.0000  0.9817\n"
            "Decision tree          0.9000  0.8800  0.9135",
        ),
        ("confusion_matrix(truth, predicted)", "[[30  0]\n [ 2 48]]"),
        (
            "for k in [3, 5, 7]:\n    cross_val_score(KNeighborsClassifier(n_neighbors=k), X, y, cv=4)",
            "k=3 CV accuracy 0.9312\nk=5 CV accuracy 0.9563\nk=7 CV accuracy 0.9438",
        ),
    ],
    "cells": [
        ("show(BaggingRegressor(n_estimators=25))", "RMSE: 2.4417"),
        ("show(BaggingRegressor(n_estimators=50))", "RMSE: 2.3052"),
    ],
    "named": [
        (
            "scores",
            "     model   rmse  sMAPE\n1     mars  6.871  17.20\n"
            "2   cubist  5.733  12.81\n3  Model B  6.204  14.55",
        )
    ],
    "averages": [
        ("scores", "Naive Bayes macro F1: 0.84, weighted F1: 0.88\nSVM macro F1: 0.78, weighted F1: 0.91"),
    ],
    "inference": [
        (
            "summary(fit)$coef",
            "             Estimate Std. Error   t value     Pr(>|t|)\n"
            "(Intercept)  9.272500  1.2823649  7.230781 1.312335e-09\n"
            "dose         9.763571  0.8768343 11.135025 6.313519e-16\n"
            "suppVC      -3.700000  1.0936045 -3.383307 1.300662e-03\n"
            "age          0.120000  0.2100000  0.571429 5.700000e-01",
        ),
        (
            "t.test(len ~ supp)",
            "t = 1.2595, df = 55.309, p-value = 0.2104\n"
            "95 percent confidence interval:\n -0.1710156  7.5710156",
        ),
    ],
    "grid": [
        ("c(latih = nrow(a), uji = nrow(b))", "latih   uji \n   45     9 "),
        (
            "d.describe()",
            "           x       y\nmean  0.4812  12.431\nmin   0.0113   2.074\nmax   0.9921  23.518",
        ),
        (
            "scores",
            "  size maxit     MSE\n1   10   100 21.4410\n2   10   300 20.1170\n"
            "3   20   100  8.2230\n4   20   300  6.5150",
        ),
    ],
    "kernels": [
        (
            "for kind in ('linear', 'poly', 'rbf'):\n    SVC(kernel=kind)\ntable",
            "   kernel  accuracy\n0  linear    0.8812\n1    poly    0.8437\n2     rbf    0.9125",
        ),
    ],
    "summary": [
        ("show(scores)", "Train MAE: 1.250\nTest MAE: 1.500"),
        (
            "print(fit.summary())",
            "Dep. Variable:      price   R-squared:        0.714\n"
            "Model:                OLS   Adj. R-squared:   0.692",
        ),
        (
            "print(terms)",
            "          coef  std err  P>|t|\nconst   4.2170    0.310  0.000\n"
            "area    0.6384    0.052  0.000\nnoise  -0.2751    0.101  0.017\nfloor   0.0932    0.090  0.302",
        ),
    ],
    "pictures": [("plot([SVC(), GaussianNB(), MLPClassifier(20, max_iter=500), MLPClassifier(10)])", "")],
    "log": [("fit()", "\n".join(f"RMSE {2 + step / 997:.4f}" for step in range(400)))],
    "regression": [
        ("coef(fit)", "(Intercept)          wt \n   36.41827    -5.18342 "),
        ("summary(fit)$r.squared", "[1] 0.7643"),
        ("c(MAE = mae, RMSE = rmse)", "  MAE  RMSE \n2.314 2.876 "),
        (
            "predict(fit, data.frame(wt = 3), interval = 'prediction')",
            "       fit      lwr      upr\n1 20.86801 14.52731 27.20871",
        ),
    ],
    "unsupervised": [
        ("km = KMeans(n_clusters=3, n_init=20)", "sizes: [44 50 56]\nmean silhouette: 0.4712"),
        ("PCA().fit(z).explained_variance_ratio_", "array([0.7012, 0.2431, 0.0466, 0.0091])"),
        (
            "rules",
            "          rule  support  confidence  lift\n"
            "0  Teh -> Gula      0.3       0.750  1.25\n"
            "1  Gula -> Teh      0.3       0.625  1.25",
        ),
    ],
}


@pytest.fixture
def claims_of():
    """The claims of some prose, written under a heading at the end of a lab's notebook."""

    def claims_of(lab, prose, heading="Hasil", extra=(), **options):
        blocks = [
            Block("code", code, Place("lab", cell=cell), outputs=(Output("text", printed),))
            for cell, (code, printed) in enumerate(LABS[lab], 1)
        ]
        place = Place("lab", cell=len(blocks) + 1)
        blocks += [Block("heading", heading, place, level=1), Block("prose", prose, place), *extra]
        report = Document("lab", "notebook", tuple(blocks))
        return read_claims(report, work_of(Evidence(report, load_vocabulary())), **options)

    return claims_of
