"""The sentiment of short reviews, from TF-IDF, by naive Bayes and a linear SVM."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from grader import metrics
from grader.course.expected import Value

from .common import read_table, split


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    seed = 123 if seed is None else seed
    reviews = read_table("synthetic_reviews.csv")
    texts, y = reviews["ulasan"].to_numpy(), reviews["label"].to_numpy(dtype=str)
    train, test = split(len(y), 300, seed)
    values = []
    for family, model in {"naive_bayes": MultinomialNB(), "svm": LinearSVC(random_state=seed)}.items():
        predicted = make_pipeline(TfidfVectorizer(), model).fit(texts[train], y[train]).predict(texts[test])
        f1 = metrics.class_rates(metrics.confusion_matrix(y[test], predicted))["f1"].mean()
        values.append(Value("accuracy", (metrics.accuracy(y[test], predicted),), family, rows="test"))
        values.append(Value("f1", (f1,), family, rows="test", of="macro"))
    return values
