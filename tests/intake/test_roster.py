import openpyxl
import pytest

from grader.errors import UserError
from grader.intake.roster import read_roster

ROSTER = """No,NIM,Nama
1,0211001,Contoh Ani Lestari
2,0211002,Contoh Budi Santoso
3,0211003,Contoh Budi Wijaya
4,G64190004,Contoh Déwi
"""


def listed(path):
    return [(each.student.number, each.student.name) for each in read_roster(path)]


@pytest.mark.parametrize(
    "content",
    [
        "NIM,Nama\n0211001,Contoh Déwi\n".encode("utf-8-sig"),
        "Daftar hadir, kelas A;\r\nNama;: Dosen\r\n\r\n"
        " nim ;NAMA MAHASISWA\r\n;\r\n'0211001;Contoh  Déwi \r\n;Jumlah".encode("cp1252"),
        "Name\tStudent ID\nContoh Déwi\t0211001\n".encode("utf-16"),
        'sep=;\nFirst name;Surname;ID number\rContoh;Déwi;="0211001"'.encode(),
        "0211001,Contoh Déwi\n".encode(),
        "NIM,Nama\n0211001,Contoh Déwi\nNIM,Nama\n0211001,Contoh Déwi\n".encode(),
    ],
)  # fmt: skip
def test_a_roster_as_people_save_it(tmp_path, content):
    (tmp_path / "r.csv").write_bytes(content)
    assert listed(tmp_path / "r.csv") == [("0211001", "Contoh Déwi")]


def test_a_workbook_keeps_leading_zeros_and_every_sections_sheet(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Kelas A"], [], ["NIM", "Nama"], [211001, "Contoh Satu"], [2110512002.0, "Contoh Dua"]):
        book.active.append(row)
    book.active["A4"].number_format = "0000000"
    other = book.create_sheet()
    other.append(["Nama", "NPM"])
    other.append(["Contoh Tiga", "007"])
    book.save(tmp_path / "r.xlsx")
    assert [number for number, _ in listed(tmp_path / "r.xlsx")] == ["0211001", "2110512002", "007"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('NIM,Nama\n"2,11E+09",Contoh', "row 2: a spreadsheet has rounded"),
        ("NIM,Nama\n1,Contoh Satu\n\n1,Contoh Dua", "row 4: .* the same number"),
        ("a,b\nc,d", "no header row"),
        ("NIM,Nama", "lists no students"),
        ("", "is empty"),
        (
            "Identifier,Grade,Last modified (submission)\nParticipant 1,,03/04/2027 10:00",
            "row 2: .* two ways",
        ),
    ],
)
def test_what_is_unclear_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "r.csv").write_text(content)
    with pytest.raises(UserError, match=cause):
        read_roster(tmp_path / "r.csv")


@pytest.mark.parametrize(
    ("stem", "number", "note"),
    [
        ("tugas3_211001", "0211001", None),
        ("g64190004-final", "G64190004", None),
        ("Tugas 3 - Contoh Budi Wijaya", "0211003", None),
        ("LESTARI_contoh_ani (1)", "0211001", None),
        ("ContohDewi_tugas", "G64190004", None),
        ("contohanilestari", "0211001", None),
        ("budi_0211002", "0211002", None),
        ("ani", "0211001", "partial_match"),
        ("budi", None, "ambiguous"),
        ("Contoh Ani Lestari 0211002", "0211002", "ambiguous"),
        ("ani wijaya", None, "not_on_roster"),
        ("ani 0211999", "0211999", "not_on_roster"),
        ("tugas 1", None, "not_on_roster"),
    ],
)
def test_matching(build, stem, number, note):
    intake = build([f"{stem}.ipynb"], roster=ROSTER)
    assert intake.submissions[0].student.number == number
    assert [each.key for each in intake.notes] == ([f"intake.{note}"] if note else [])
    assert len(intake.missing) == (3 if note in (None, "partial_match") else 4)


def test_a_short_name_that_is_also_part_of_another_is_not_guessed(build):
    intake = build(["ani.py"], roster="Nama\nAni\nAni Lestari")
    assert [each.key for each in intake.notes] == ["intake.ambiguous"]


def test_a_students_latest_attempt_counts_with_their_report(build):
    files = ["0211001.ipynb", "0211001 (1).ipynb", "Uraian - Contoh Ani Lestari.pdf"]
    (ani,) = build(files, roster=ROSTER).submissions
    assert (ani.code, ani.reports) == ("0211001 (1).ipynb", ("Uraian - Contoh Ani Lestari.pdf",))


def test_a_students_different_works_are_both_graded(build):
    intake = build(["0211001 tugas-1.ipynb", "0211001 tugas-2.ipynb"], roster=ROSTER)
    assert (len(intake.submissions), intake.notes[0].key) == (2, "intake.same_student")


def test_a_roster_in_the_class_folder_is_not_offered_as_data(build):
    root = build.write({"ani.py": None, "daftar.csv": ROSTER})
    assert list(build.read(root, roster=root / "daftar.csv").submissions[0].files) == ["ani.py"]
    assert list(build.read(root).submissions[0].files) == ["ani.py"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_one_accented_name_in_a_short_roster(tmp_path, encoding):
    for name in ("Contoh Ñandú", "Contoh Ma’ruf", "É", "Contoh Zoë", "Contoh Ångström", "Contoh Søren"):
        (tmp_path / "r.csv").write_bytes(f"NIM,Nama\n0211001,{name}\n".encode(encoding))
        assert listed(tmp_path / "r.csv") == [("0211001", name)]


def test_work_under_nobodys_name_is_matched_by_the_name_at_its_top(build):
    tops = {"Untitled0": "Contoh Ani", "tugas": "Budi", "gita": "Contoh Citra"}
    files = {f"{name}.ipynb": build.notebook(f"# Nama: {top}") for name, top in tops.items()}
    intake = build(files, roster="Nama\nContoh Ani\nContoh Budi\nContoh Citra\n")
    assert [each.student.name for each in intake.submissions] == ["Contoh Ani", "gita", "tugas"]
    assert {note.key for note in intake.notes} == {
        *("intake.by_signature", "intake.ambiguous", "intake.not_on_roster")
    }


@pytest.mark.parametrize(
    "header",
    [
        "No.,N I M,N A M A",
        "No,NIM/NPM,Nama Mhs",
        "No,NIU,Nama (sesuai KTM)",
        "No,N.P.M.,Praktikan",
        "No,Kode,Nama",
    ],
)
def test_headers_as_campuses_write_them(tmp_path, header):
    (tmp_path / "r.csv").write_text(f"{header}\n1,0211001,Contoh Ani\n2,21/473001/PA/20001,Contoh Budi\n")
    assert listed(tmp_path / "r.csv") == [("0211001", "Contoh Ani"), ("21/473001/PA/20001", "Contoh Budi")]


@pytest.mark.parametrize("cell", ["081234567890", "17/08/2005", "3201011708050001"])
def test_a_phone_or_a_date_is_no_student_number(tmp_path, cell):
    (tmp_path / "r.csv").write_text(f"Nama,Lainnya\nContoh Ani,{cell}\n")
    assert listed(tmp_path / "r.csv") == [(None, "Contoh Ani")]
