"""A course's settings and data files, as people save them."""

import numpy as np
import pytest

from grader.course.datasets import load_datasets
from grader.course.settings import load_settings
from grader.errors import UserError


@pytest.mark.parametrize(
    "text",
    [
        "harga,kota\n1250.5,Depok\nNA,Bogor\n980,Depok\n",
        "\ufeffHarga rumah;\r\n\r\nharga;kota\r\n1250,5;Depok\r\n;Bogor\r\n980;Depok\r\n",
        "harga;kota\n1.250,50;Depok\n#N/A;Bogor\n980,00;Depok\n",
        'harga,kota\n"1,250.5",Depok\n?,Bogor\n980,Depok\n',
        "harga\tkota\n1 250,5\tDepok\nn/a\tBogor\n980\tDepok\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "rumah.CSV").write_bytes(text.encode())
    table = load_datasets(tmp_path).table("rumah")
    assert (table.columns, table.levels) == (("harga", "kota"), {1: ["Bogor", "Depok"]})
    np.testing.assert_array_equal(table.values, [[1250.5, 1], [np.nan, 0], [980, 1]])


def test_a_script_among_the_data_is_refused_by_name(tmp_path):
    (tmp_path / "download.py").write_text("ADDRESS = 1\n")
    with pytest.raises(UserError, match=r"download\.py.*simulated data set"):
        load_datasets(tmp_path)


@pytest.mark.parametrize(
    ("text", "language"), [("", "en"), ("# nothing\n", "en"), ("language: ID\r\n", "id")]
)
def test_settings_have_defaults(tmp_path, text, language):
    (tmp_path / "course.yaml").write_bytes(text.encode())
    assert load_settings(tmp_path).language == language


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nlangauge: id", "2: unknown key `langauge`; did you mean `language`"),
        ("language: fr", "from en, id"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(tmp_path, text, message):
    (tmp_path / "course.yaml").write_text(text)
    with pytest.raises(UserError, match=message):
        load_settings(tmp_path)
