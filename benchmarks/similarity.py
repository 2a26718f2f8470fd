"""Do planted copies rank above every honest pair? Compares with copydetect when that is installed.

    python benchmarks/similarity.py [--students 60] [--classes 5]

The class is generated. Everyone starts from one handout and solves the same steps, each in one of a
few usual ways, so honest work is much alike. A copy is a classmate's work in one or more disguises.
"""

import argparse
import importlib.util
import io
import random
import re
import time
from dataclasses import dataclass, replace
from itertools import combinations

from grader.document.model import Block, Document, Place
from grader.similarity.fingerprint import fingerprint
from grader.similarity.pairs import similar_pairs

HANDOUT = """import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
from sklearn.datasets import make_friedman1
X, y = make_friedman1(n_samples=1200, noise=1.0, random_state=1)
X_train, X_test, y_train, y_test = X[:200], X[200:], y[:200], y[200:]
def show(name, value):
    print(name.ljust(20), round(float(value), 4))"""
TASK = "Bandingkan satu pohon regresi dengan bagging pada data Friedman, lalu bahas pengaruh banyaknya pohon."

# A step is a cell. `<a|b>` is a choice, and `$word` is a variable that each student names.
STEPS = [
    "$frame = <pd.DataFrame(X_train)|pd.DataFrame(X, columns=list('abcdefghij'))|pd.DataFrame(data=X)>\n"
    "<$frame['y'] = y[:len($frame)]|$frame = $frame.assign(y=y[:len($frame)])|>\n"
    "<$frame.describe()|print($frame.describe().T)|$frame.head(~n)|$frame.info()|$frame.corr().round(~n)>",
    "$tree = DecisionTreeRegressor(<|max_depth=~n, |min_samples_leaf=~n, |ccp_alpha=0.0~n, >random_state=~s)"
    "<\n$tree.fit(X_train, y_train)|.fit(X_train, y_train)>\n$guess = $tree.predict(X_test)\n"
    "$error = <mean_squared_error(y_test, $guess)|np.mean(($guess - y_test) ** 2)|"
    "((y_test - $guess) ** 2).mean()>"
    "\n<print('~w', $error)|show('~w', $error)|print(f'~w {$error:.3f}')|$error>",
    "$scores = []\nfor $count in <[10, 25, 50, 100]|(10, 25, 50, 100)|range(10, 101, ~n0)>:\n"
    "    $bag = BaggingRegressor(<|DecisionTreeRegressor(), |estimator=$tree, >n_estimators=$count, "
    "<|oob_score=True, |n_jobs=-1, |bootstrap=True, >random_state=~s)\n    $bag.fit(X_train, y_train)\n"
    "    <$scores.append(mean_squared_error(y_test, $bag.predict(X_test)))|$guess = $bag.predict(X_test)\n"
    "    $scores.append(np.mean(np.square($guess - y_test)))|$scores += [1 - $bag.score(X_test, y_test)]>",
    "<plt.figure(figsize=(~n, ~n))|plt.subplots(dpi=~n0)|>\n"
    "plt.<plot|scatter|step>(range(len($scores)), $scores<|, marker='o'|, color='red'|, alpha=0.~n>)\n"
    "<plt.axhline($error, ls='--')|plt.grid(True)|plt.ylim(0, ~n)|>\nplt.xlabel('~w')\n"
    "<plt.title('~w')|plt.ylabel('~w')|plt.tight_layout()>\nplt.show()",
    "$table = <pd.Series($scores)|pd.DataFrame({'mse': $scores})|np.array($scores)>\n"
    "$best = <$table.min()|np.min($table)|min($scores)|sorted($scores)[0]>\n"
    "<print('~w', $best)|show('~w', $best / $error)|print(100 * (1 - $best / $error))>",
    "$rest = <y_test - $guess|$guess - y_test|np.abs(y_test - $guess)>\n"
    "plt.<hist($rest, bins=~n0)|scatter($guess, $rest, s=~n)|boxplot($rest)|plot(np.sort($rest))>\n"
    "<print($rest.mean(), $rest.std())|print(np.percentile($rest, [~n, 50, 9~n]))|plt.show()>",
    "$weights = <$tree.feature_importances_|np.mean([t.feature_importances_ for t in $bag], axis=0)|"
    "permutation_importance($bag, X_test, y_test, n_repeats=~n).importances_mean>\n"
    "<plt.bar(range(10), $weights)|plt.barh(np.arange(10), $weights)|print(np.argsort(-$weights)[:~n])>",
    "$folds = <KFold(~n, shuffle=True, random_state=~s)|~n|RepeatedKFold(n_splits=~n)>\n"
    "$checked = cross_val_score(<$bag|$tree>, X_train, y_train, cv=$folds<|, scoring='r2'>)\n"
    "<print($checked.mean())|show('~w', np.mean($checked))|$checked.round(~n)>",
]
NAMES = "model hasil nilai data skor pred mse df tabel reg galat res out est temp val".split()  # noqa: SIM905
SENTENCES = [
    "<Berdasarkan|Dari|Menurut|Melihat> <hasil|tabel|grafik|keluaran> <di atas|tersebut|percobaan|ini>,",
    "<dapat dilihat|terlihat|tampak|diketahui|dapat disimpulkan> bahwa",
    "<model bagging|pohon tunggal|metode ensemble|penambahan pohon|rata-rata prediksi|sampel bootstrap>",
    "<memberikan|menghasilkan|memiliki|menunjukkan|mencapai> <galat|MSE|ragam|sisaan|kesalahan>",
    "yang <lebih|jauh lebih|sedikit lebih|relatif|cukup> <kecil|rendah|stabil|besar|tinggi>",
    "<pada data uji|pada data latih|secara umum|di setiap ulangan|setelah puluhan pohon>",
    "<karena|sebab|sehingga|sedangkan|meskipun> <tiap pohon|peubah penjelas|derau|bias model|ukuran contoh>",
    "<saling melengkapi|tidak banyak berubah|ikut dipelajari|masih berpengaruh|sudah memadai>.",
]
DISGUISES = [("renamed",), ("reordered",), ("reworded",), ("renamed", "reordered", "reworded", "padded")]


@dataclass(frozen=True)
class Work:
    cells: list[str]
    paragraphs: list[str]
    names: dict[str, str]

    @property
    def code(self) -> list[str]:
        return [
            HANDOUT,
            *(re.sub(r"\$(\w+)", lambda found: self.names[found[1]], each) for each in self.cells),
        ]

    def document(self) -> Document:
        texts = [("code", text) for text in self.code] + [
            ("prose", text) for text in (TASK, *self.paragraphs)
        ]
        blocks = tuple(Block(kind, text, Place(cell=at)) for at, (kind, text) in enumerate(texts, 1))
        return Document("work.ipynb", "notebook", blocks, "python")


def filled(pattern: str, rng: random.Random) -> str:
    def choose(found: re.Match[str]) -> str:
        options = found[1].split("|")
        return rng.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[
            0
        ]  # the first is usual

    values = {"n": ["2", "3", "4", "5", "5", "8"], "s": ["42", "42", "0", "1", "123"], "w": NAMES}
    return re.sub(
        r"~(\w)", lambda found: rng.choice(values[found[1]]), re.sub(r"<([^<>]*)>", choose, pattern)
    )


def new_names(rng: random.Random) -> dict[str, str]:
    variables = sorted(set(re.findall(r"\$(\w+)", "".join(STEPS))))
    return {name: f"{rng.choice(NAMES)}_{name[: rng.randint(2, 5)]}" for name in variables}


def paragraph(rng: random.Random) -> str:
    return " ".join(filled(part, rng) for _ in range(2) for part in SENTENCES)


def honest(rng: random.Random) -> Work:
    steps = STEPS[:5] + [step for step in STEPS[5:] if rng.random() < 0.6]
    return Work([filled(step, rng) for step in steps], [paragraph(rng) for _ in range(3)], new_names(rng))


def disguised(work: Work, disguises: tuple[str, ...], rng: random.Random) -> Work:
    def reworded(text: str) -> str:
        words = re.findall(r"\w+", " ".join(SENTENCES))
        return " ".join(rng.choice(words) if rng.random() < 0.2 else word for word in text.split())

    if "renamed" in disguises:
        work = replace(work, names=new_names(rng))
    if "reordered" in disguises:
        work = Work(rng.sample(work.cells, len(work.cells)), work.paragraphs[::-1], work.names)
    if "reworded" in disguises:
        cells = [f"# {rng.choice(NAMES)}\n" + re.sub(r"\('\w+", "('hasil akhir", each) for each in work.cells]
        work = replace(work, cells=cells, paragraphs=list(map(reworded, work.paragraphs)))
    if "padded" in disguises:
        work = Work([*work.cells, filled(STEPS[-1], rng)], [*work.paragraphs, paragraph(rng)], work.names)
    return work


def make_class(students: int, seed: int) -> tuple[dict[str, Work], set[tuple[str, str]]]:
    """The works, and which pairs are an original and its copy."""
    rng = random.Random(seed)
    works = {f"{at:04}": honest(rng) for at in range(students - len(DISGUISES))}
    planted = {(name, f"{name}-copy"): each for name, each in zip(works, DISGUISES, strict=False)}
    works |= {copy: disguised(works[name], each, rng) for (name, copy), each in planted.items()}
    return works, set(planted)


def by_grader(works: dict[str, Work], code_only: bool = False) -> dict[tuple[str, str], float]:
    chosen = {name: replace(work, paragraphs=[]) if code_only else work for name, work in works.items()}
    prints = {name: fingerprint([work.document()], [], []) for name, work in chosen.items()}
    handout = fingerprint([Work([], [], {}).document()], [], [])
    return {(pair.first, pair.second): pair.score for pair in similar_pairs(prints, handout)}


def by_copydetect(works: dict[str, Work]) -> dict[tuple[str, str], float]:
    """With its default settings, and the handout as boilerplate. It reads code only."""
    from copydetect import CodeFingerprint, compare_files, defaults

    def read(code: str, boilerplate: list[int] | None = None) -> CodeFingerprint:
        return CodeFingerprint("work.py", defaults.NOISE_THRESHOLD, 1, boilerplate, fp=io.StringIO(code))

    boilerplate = list(read(HANDOUT).hashes)
    prints = {name: read("\n".join(work.code), boilerplate) for name, work in sorted(works.items())}
    scores = {(a, b): max(compare_files(prints[a], prints[b])[1]) for a, b in combinations(prints, 2)}
    return {pair: score for pair, score in scores.items() if score > defaults.DISPLAY_THRESHOLD}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--classes", type=int, default=5)
    parser.add_argument(
        "--no-peer", action="store_true", help="leave out copydetect, which compares every pair"
    )
    arguments = parser.parse_args()
    tools = {"grade": by_grader, "grade, code only": lambda works: by_grader(works, code_only=True)}
    if not arguments.no_peer and importlib.util.find_spec("copydetect"):
        tools["copydetect"] = by_copydetect
    classes = [make_class(arguments.students, seed) for seed in range(arguments.classes)]
    copies = sum(len(planted) for _, planted in classes)
    print(f"{len(classes)} classes of {arguments.students}, with {copies} planted copies in all")
    print(f"{'':18}{'copies listed':>15}{'above all honest':>18}{'honest listed':>15}{'CPU s a class':>15}")
    for name, tool in tools.items():
        listed = above = wrongly = 0
        start = time.process_time()
        for works, planted in classes:
            scores = tool(works)
            others = [score for pair, score in scores.items() if pair not in planted]
            listed += len(planted & set(scores))
            above += sum(scores.get(pair, 0) > max(others, default=0) for pair in planted)
            wrongly += len(others)
        seconds = (time.process_time() - start) / len(classes)
        print(f"{name:18}{listed:15}{above:18}{wrongly:15}{seconds:15.2f}")


if __name__ == "__main__":
    main()
