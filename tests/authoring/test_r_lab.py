"""A lab that no bundled assignment resembles: naive Bayes on a course's own table, in R."""

import random
import shutil
from pathlib import Path

import pytest

from tests.builders.own_course import changed, not_passed, write

pytestmark = pytest.mark.skipif(not shutil.which("R"), reason="needs R")

SOLUTION = """# Memprediksi kelulusan dengan naive Bayes

```{r}
library(e1071)
mahasiswa <- read.csv("data/kelulusan.csv", stringsAsFactors = TRUE)
set.seed(11)
dipilih <- sample(nrow(mahasiswa), 0.75 * nrow(mahasiswa))
latih <- mahasiswa[dipilih, ]
uji <- mahasiswa[-dipilih, ]
model <- naiveBayes(lulus ~ ipk + kehadiran + bekerja, data = latih)
```

```{r}
tabel <- table(aktual = uji$lulus, prediksi = predict(model, uji))
tabel
akurasi <- sum(diag(tabel)) / sum(tabel)
cat("Akurasi data uji:", round(akurasi, 4), "\\n")
write.csv(tabel, "hasil.csv")
```

## Kesimpulan

Akurasi pada data uji adalah `r round(akurasi, 4)`.
"""
ANOTHER_STYLE = """# On-time graduation

```{r}
d <- read.table("C:/Users/contoh/Downloads/kelulusan.csv", header = TRUE, sep = ",")
d[c("lulus", "bekerja")] <- lapply(d[c("lulus", "bekerja")], factor)
set.seed(2027)
d <- d[sample(nrow(d)), ]
x <- d[c("bekerja", "ipk", "kehadiran")]
nb <- e1071::naiveBayes(x[1:150, ], d$lulus[1:150])
p <- predict(nb, x[151:200, ], type = "raw")
guess <- colnames(p)[max.col(p)]
print(table(guess, d$lulus[151:200]))
score <- 100 * mean(guess == d$lulus[151:200])
sprintf("test accuracy = %.1f%%", score)
```

# Conclusion

The test accuracy is `r score`%.
"""
HANDOUT = """Bagi kelulusan.csv menjadi 75% data latih dan 25% data uji. Latih naive Bayes untuk memprediksi
lulus dari ipk, kehadiran dan bekerja. Tampilkan akurasi dan matriks konfusi pada data uji.
"""
FLAWED = {
    "overlap": changed(SOLUTION, "data = latih", "data = mahasiswa"),
    "split": changed(SOLUTION, "0.75", "0.5"),
    "features": changed(SOLUTION, "ipk + kehadiran + bekerja", "ipk + bekerja"),
    "formula": changed(SOLUTION, "sum(diag(tabel))", "(sum(tabel) - sum(diag(tabel)))"),
}


def made_up_students():
    draw, lines = random.Random(3), ["nomor,ipk,kehadiran,bekerja,lulus"]
    for number in range(1, 201):
        gpa, attendance, works = draw.uniform(2, 4), draw.uniform(50, 100), draw.random() < 0.3
        on_time = gpa + attendance / 50 - works / 2 + draw.gauss(0, 0.4) > 4.3
        lines.append(
            f"{number},{gpa:.2f},{attendance:.1f},{['tidak', 'ya'][works]},{['telat', 'tepat'][on_time]}"
        )
    return "\n".join(lines) + "\n"


def test_an_r_solution_grades_other_styles_and_flawed_copies(grade):
    write(
        {
            "mine/solusi.Rmd": SOLUTION,
            "mine/data/kelulusan.csv": made_up_students(),
            "mine/hasil.csv": "a,b\n1,2\n",
        }
    )
    write({"tugas.md": HANDOUT})
    assert "Warning" not in grade("new", "kelulusan", "--from", "mine/solusi.Rmd", "--handout", "tugas.md")
    assert [path.name for path in Path("reference/data").iterdir()] == ["kelulusan.csv"]  # not its results
    rubric = Path("rubrics/kelulusan.yaml").read_text(encoding="utf-8")
    assert "data: {set: kelulusan, response: lulus, features: [ipk, kehadiran, bekerja]}" in rubric
    assert "show: {metrics: [accuracy, confusion_matrix], rows: test}" in rubric
    assert "language: id" in Path("course.yaml").read_text(encoding="utf-8")
    grade("lint")

    write({f"class/{name}.Rmd": text for name, text in (FLAWED | {"honest": ANOTHER_STYLE}).items()})
    grade("class")
    lost = not_passed()
    assert lost["honest"] == {}
    assert lost["overlap"]["split"] in ("failed", "partial")
    assert lost["split"] == {"split": "partial"}
    assert lost["features"]["data"] == "failed"
    assert "test-results" in lost["formula"]


def test_two_models_of_a_built_in_table_are_drafted_on_that_table(grade):
    write({"cars.R": "summary(lm(mpg ~ am, mtcars))\nsummary(lm(mpg ~ am + wt + qsec, mtcars))\n"})
    grade("new", "cars", "--from", "cars.R")
    assert "data: {set: mtcars, response: mpg}" in Path("rubrics/cars.yaml").read_text(encoding="utf-8")
