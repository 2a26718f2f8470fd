"""Work written from scratch, and randomness."""

import numpy as np
import pandas as pd
import pytest

from grader.probe.tables import TooLarge, as_table


def test_calls_loops_and_cells_report_their_variables(watch):
    seen = watch(
        """
        class Model:
            def fit(self, rows, k=2):
                self.centre = [sum(rows) / k, 0.0]
                return {"error": 0.5, "items": {"b", "a"}}
        """,
        """
        results = {}
        for k in (1, 2):
            for fold in "ab":
                results[k, fold] = Model().fit([1, 2, 3], k)["error"]
                if fold == "b":
                    continue
        [4, 5]
        """,
        "%%capture\nuntouched = results",
        "results[2, 'b'] = 9",
    )
    call = seen.of("values", scope="call")[0]
    assert (call.function, call.arguments) == ("Model.fit", ["self", "rows", "k"])
    assert call.scalars == {"return[error]": 0.5, "return[items]": "a, b", "k": 1}
    assert seen.values(call.arrays["self.centre"]).tolist() == [6, 0]
    turns = seen.of("values", scope="loop", arguments=["fold"])
    assert [(turn.scalars["k"], turn.scalars["fold"]) for turn in turns] == [
        (1, "a"),
        (1, "b"),
        (2, "a"),
        (2, "b"),
    ]
    assert seen.values(seen.of("values", scope="cell", cell=2)[0].arrays["_"]).tolist() == [4, 5]
    assert seen.of("values", cell=4)[0].scalars == {"results[2, b]": 9}


def test_hot_code_cannot_crowd_out_the_models(watch):
    seen = watch(
        """
        import numpy as np
        def depth(n): return 0 if n == 0 else depth(n - 1) + 1
        def forward(x, w): return np.tanh(x * w)
        def train(x, w):
            for epoch in range(300):
                hidden = forward(x, w + epoch)
            return w + depth(20)
        x = np.linspace(0, 1, 2000)
        """,
        """
        for size in range(6):
            for fold in range(5):
                guess = forward(x[:50], train(x, size + fold / 10))
        """,
    )
    assert len(seen.of("values", function="train", scope="call")) == 30
    assert len(seen.of("values", arguments=["fold"])) == 30
    sizes = [len(seen.values(call.arrays["return"])) for call in seen.of("values", function="forward")]
    assert sizes.count(50) == 30 and sizes.count(2000) <= 2
    assert len(seen.run.record) < 1_000_000


def test_compiled_functions_are_left_alone(watch):
    seen = watch("def njit(f): return f\n@njit\ndef f(x): return x\nprint(f.__code__.co_names)")
    assert seen.text(1) == "()"


def test_seeds_are_told_apart(watch):
    seen = watch(
        """
        import random, numpy as np, pandas as pd
        from sklearn import cluster, model_selection, svm, tree
        X = np.arange(40.0).reshape(20, 2); y = np.arange(20) % 2
        """,
        "model_selection.train_test_split(X, random_state=4); np.random.RandomState(5);",
        "tree.DecisionTreeClassifier().fit(X, y); svm.SVC().fit(X, y); "
        "table = pd.DataFrame(X)\ntable.sample(3)",
        "np.random.rand(); np.random.seed(6); cluster.KMeans(2).fit(X);",
        "random.random(); np.random.default_rng();",
        "random.seed(7); random.random(); rows = pd.DataFrame(X).sample(3)",
    )
    decisive = [(each.cell, each.source, each.seeded, each.seed) for each in seen.of("random", decisive=True)]
    assert decisive == [
        (2, "train_test_split", True, 4), (2, "RandomState", True, 5),
        (4, "numpy.random", False, None), (4, "KMeans", True, 6),
        (5, "default_rng", False, None), (5, "random", False, None),
        (6, "sample", True, 6), (6, "random", True, 7),
    ]  # fmt: skip
    assert len(seen.of("random", cell=3, seeded=False)) == 3


def test_unseeded_work_repeats_and_differs_between_students(watch):
    code = """
        import random, numpy as np
        makers = [random, np.random, random.Random(), np.random.default_rng(), np.random.RandomState()]
        print(*(each.random() for each in makers))
    """
    first, again, other = (watch(code, rest).text(1).split() for rest in ("1", "1", "2"))
    assert first == again and len(set(first + other)) == 10


@pytest.mark.parametrize("seed", range(5))
def test_every_container_of_the_same_numbers_gives_the_same_table(seed):
    generator = np.random.default_rng(seed)
    values = generator.normal(size=generator.integers(2, 9, 2))
    frame = pd.DataFrame(values)
    forms = [values, np.asfortranarray(values), values.tolist(), list(values), frame, frame.astype("Float64")]
    forms += [frame.to_dict("records"), frame.to_dict("list"), values.astype(str).tolist()]
    for form in forms:
        assert np.array_equal(as_table(form, 100).values, values)
        with pytest.raises(TooLarge):
            as_table(form, 3)


def test_text_missing_values_and_baskets():
    table = as_table(pd.DataFrame({"name": ["b", None, "a"], "flag": [True, False, True]}), 100)
    assert np.array_equal(table.values, [[1, 1], [np.nan, 0], [0, 1]], equal_nan=True)
    assert (table.columns, table.levels) == (["name", "flag"], {0: ["a", "b"]})
    baskets = as_table([{"b", "a"}, set(), {"b"}], 100)
    assert (baskets.columns, baskets.values.tolist()) == (["a", "b"], [[1, 1], [0, 0], [0, 1]])
