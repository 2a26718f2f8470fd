"""Who graduates late: duplicates, gaps and categories, then a logistic regression and a forest."""

from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from grader import metrics
from grader.course.expected import Value

from .common import read_table, split

SEEDS = 10


def solve(seed: int | None = None, variant: str = "course") -> list[Value]:
    seed = 123 if seed is None else seed
    students = read_table("synthetic_students.csv").drop_duplicates()
    x, y = students.drop(columns=["id", "terlambat"]), students["terlambat"].to_numpy()
    train, test = split(len(x), 320, seed)
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ["ipk", "kehadiran", "jarak_km"]),
        (OneHotEncoder(), ["jalur", "bekerja"]),
    )
    values = []
    for family, model in {
        "logistic": LogisticRegression(),
        "forest": RandomForestClassifier(random_state=seed),
    }.items():
        predicted = make_pipeline(prepare, model).fit(x.iloc[train], y[train]).predict(x.iloc[test])
        rates = metrics.class_rates(metrics.confusion_matrix(y[test], predicted))
        values.append(Value("accuracy", (metrics.accuracy(y[test], predicted),), family, rows="test"))
        values += [Value(name, (rates[name][1],), family, rows="test", of="1") for name in ("recall", "f1")]
    return values
