"""Code that was written on another machine."""

import pytest

from grader.facts.obstacles import find_obstacle


@pytest.fixture
def table(tmp_path):
    def write(number):
        path = tmp_path / f"{number}.csv"
        path.write_text(f"a,b{number}\n{number},2\n")
        return path

    return write


@pytest.mark.parametrize(
    "code",
    [
        r"read.csv('C:\\Users\\Ani\\NILAI.csv')",
        "read.table('/content/drive/My Drive/nilai.csv', TRUE, ',')",
        "read.csv(url('https://example.org/nilai.csv?raw=true'))",
        "read.csv(file.choose())",
        "read.csv('nilai.csv')",
        "{ download.file('https://example.org/nilai.csv', 'copy.csv'); read.csv('copy.csv') }",
        "if (file.exists('D:/nilai.csv')) readr::read_csv('D:/nilai.csv')",
        "data.table::fread('https://example.org/nilai.csv')",
    ],
)
def test_a_file_is_found_by_name_among_the_students_own_first(watch, table, code):
    seen = watch(
        f"a <- ({code})$a",
        files={"data/Nilai.csv": table(1)},
        data={"nilai.csv": table(7)},
        needs="readr data.table",
    )
    assert seen.variable("a") == 1
    assert seen.one("accommodation", kind="own_file").used == "Nilai.csv"


def test_the_courses_file_stands_in(watch, table):
    seen = watch("a <- read.csv('D:/nilai.csv')$a", data={"nilai.csv": table(7)})
    assert seen.variable("a") == 7
    assert seen.one("accommodation").kind == "course_file"
    assert seen.one("values", scope="data").scalars == {"course_file": "nilai.csv"}


def test_what_is_saved_elsewhere_can_be_read_back(watch):
    seen = watch(
        "x <- 1:2; save(x, file = 'D:/x.RData'); rm(x); load('D:/x.RData')\n"
        "write.csv(x, '/home/ani/x.csv'); x"
    )
    assert seen.printed() == "[1] 1 2\n"


def test_the_desktop_is_skipped(watch):
    seen = watch(
        "setwd('D:/Kuliah'); setwd('/'); View(iris); install.packages('abc')\n"
        "devtools::install_github('a/b'); windows(); cat(basename(getwd()))"
    )
    assert seen.printed() == "work"
    assert {event.kind for event in seen.events("accommodation")} == {"folder", "viewer", "install"}


def test_clusters_run_in_the_kernel_and_leave_its_random_numbers_alone(watch):
    seen = watch(
        "library(parallel); cl <- makeCluster(detectCores() - 1); set.seed(1)",
        "parSapply(cl, 1:3, function(i) { set.seed(9); print('x'); i^2 }); stopCluster(cl); runif(1)",
        "mclapply(1:2, function(i) lm(mpg ~ wt, mtcars), mc.cores = 2)",
    )
    assert seen.printed(2) == "[1] 1 4 9\n[1] 0.2655087\n"
    assert len(seen.events("fit")) == 2


def test_the_rest_of_a_cell_runs_without_a_missing_package(watch):
    seen = watch("suppressMessages({ library(tidakada); library(rpart) }); cat(exists('rpart'))", flawed=True)
    assert seen.printed() == "TRUE"
    assert "tidakada" in seen.run.cells[1].error.text


OBSTACLES = {
    "tidakada::f()": "package",
    "read.csv('D:/tidak ada.csv')": "file",
    "load('x.RData')": "file",
    "readr::read_csv('x.csv')": "file",
    "readxl::read_excel('x.xlsx')": "file",
    "data.table::fread('x.csv')": "file",
    "download.file('https://example.org/x.csv', 'x.csv')": "network",
    "read.csv(file.choose())": "interactive",
    "read.delim('clipboard')": "interactive",
    "mean(tidak_ada)": None,
    "fungsi_salah(1)": None,
    "iris[, 'x']": None,
    "dplyr::select(iris, x)": None,
    "1 +* 2": None,
    "library(tidakada)": "package",
    "require(tidakada); dari_paket_itu()": "package",
}


def test_the_machines_faults_are_told_from_the_students(watch):
    seen = watch(*OBSTACLES, flawed=True, needs="readr readxl data.table dplyr")
    found = [find_obstacle(cell.error, "r") for cell in seen.run.cells.values()]
    assert dict(zip(OBSTACLES, (each and each.reason for each in found), strict=True)) == OBSTACLES


def test_a_missing_package_that_the_code_handles_is_no_error(watch):
    seen = watch(
        "tryCatch(library(tidakada), error = function(e) cat('a')); if (!require(tidakada)) cat('b')"
    )
    assert seen.printed() == "ab"


def test_pacman_is_not_needed_to_load_packages(watch):
    seen = watch(
        "if (!require(pacman)) install.packages('pacman'); library(pacman); pacman::p_load(rpart, 'class')",
        "cat(exists('rpart'), exists('knn'))",
    )
    assert seen.printed(2) == "TRUE TRUE"
