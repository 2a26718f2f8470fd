GRADEBOOK = """Student,ID,SIS User ID,Section,Lab 1: Bagging (71),Lab 2 (72),Current Score
,,,,Manual Posting,,
    Points Possible,,,,"20,00",100.00,(read only)
"Satu, Contoh",501,007,A,,90.00,90
"Dua, Contoh",502,008,A,12.00,,60
"Tiga, Contoh",503,009,A,EX,,
"""


def test_the_column_named_after_the_assignment_is_filled_on_its_scale(desk, tmp_path):
    results = [desk.result("satucontoh", 40, canvas=501), desk.result("duacontoh", None, canvas=502)]
    rows, said = desk.fill(
        desk.store(tmp_path, *results, desk.result("x", 5, number="009")), "canvas", GRADEBOOK
    )
    assert [row[4] for row in rows] == [
        "Lab 1: Bagging (71)",
        "Manual Posting",
        "20,00",
        "16.00",
        "12.00",
        "EX",
    ]
    assert rows[3] == ["Satu, Contoh", "501", "007", "A", "16.00", "90.00", "90"]
    assert "excused" in said


def test_an_unclear_column_is_asked_for(desk, tmp_path):
    desk.store(tmp_path, desk.result("Contoh Dua", 25, "gbm"))
    assert (
        "--column.\n  Lab 1: Bagging (71)\n  Lab 2 (72)"
        in desk.fill(tmp_path, "canvas", GRADEBOOK, status=2)[1]
    )
    for column in ("72", "lab 2"):
        assert desk.fill(tmp_path, "canvas", GRADEBOOK, "--column", column)[0][4][4:6] == ["12.00", "50.00"]


def test_several_assignments_are_filled_at_once(desk, tmp_path):
    desk.store(tmp_path, *(desk.result("satucontoh", 10, name, canvas=501) for name in ("bagging", "gbm")))
    rows, _ = desk.fill(tmp_path, "canvas", GRADEBOOK.replace("Lab 2", "GBM"))
    assert rows[3][4:6] == ["4.00", "20.00"]


def test_namesakes_are_told_apart_and_the_first_header_is_as_canvas_expects_it(desk, tmp_path):
    sheet = "\ufeffLastName,FirstName,ID,Section,Lab (71)\nSatu,Contoh,501,A,\nSatu,Contoh,502,A,\n"
    rows, said = desk.fill(desk.store(tmp_path, desk.result("satucontoh", 42.5, canvas=502)), "canvas", sheet)
    assert [row[4] for row in rows[1:]] == ["", "42.50"]
    assert "Contoh Satu (ID 501) (bagging): Nothing was handed in" in said
    assert (tmp_path / "export/canvas-gradebook.csv").read_bytes().startswith(b"LastName,")
