import pytest

from grader.document.model import Block, Document, Output, Place
from grader.linking.claims import read_claims
from grader.reading.printed import read_printed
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
    "loop": [
        ("for model in (dt, second):\n    print('accuracy', score(model))", "accuracy 0.911\naccuracy 0.956"),
        ("search(KNeighborsClassifier())", "k=3 CV accuracy 0.9312\nk=5 CV accuracy 0.9463"),
        ("importance(model)", "Variable importance\nx1 6.675\nx2 1.204"),
        ("print(error)", "MSE 6.587"),
    ],
    "search": [("search(KNeighborsClassifier())", "k=3 CV accuracy 0.9312\nk=5 CV accuracy 0.9463")],
    "tie": [
        ("score(rpart(Species ~ ., train))", "Accuracy 0.9333333"),
        ("score(second)", "Accuracy 0.9333333"),
        ("sapply(ks, function(k) score(knn.cv(z, y, k)))", "   K=3    K=5 \n0.9429 0.9524 "),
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
        report, vocabulary = Document("lab", "notebook", tuple(blocks)), load_vocabulary()
        return read_claims(report, [(report, read_printed(report, vocabulary))], vocabulary, **options)

    return claims_of
