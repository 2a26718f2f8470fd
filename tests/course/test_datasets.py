import pytest

from grader.course.datasets import load_datasets

ROWS = "a,1,10\nb,2,20\nc,3,30\n"


def read(folder, text):
    (folder / "plots.csv").write_text(text)
    return load_datasets(folder).table("plots")


@pytest.mark.parametrize(
    "text",
    [
        f"plot,rain,crop\n{ROWS}Total,6,60\n",
        f"plot,rain,crop\n{ROWS}\nJUMLAH,6,60\nRata-rata,2,20\n",
        f"plot,rain,crop\n,(mm),kg/ha\n{ROWS}",
        f"plot,Measured,\n,rain,crop\n{ROWS}Grand total,,60\n",
    ],
)
def test_totals_and_a_second_header_row_are_not_data(tmp_path, text):
    table = read(tmp_path, text)
    assert table.columns == ("plot", "rain", "crop")
    assert table.values.tolist() == [[0, 1, 10], [1, 2, 20], [2, 3, 30]]


@pytest.mark.parametrize("rows", ["total,1,10\npart,2,20\ntotal,3,30\n", "a,NA,?\nb,2,20\nc,3,30\n"])
def test_rows_that_only_look_so_are_kept(tmp_path, rows):
    assert len(read(tmp_path, f"kind,rain,crop\n{rows}").values) == 3
