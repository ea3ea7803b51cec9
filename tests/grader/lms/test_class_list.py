"""Every student here is synthetic."""

import csv
import io

import pytest
from openpyxl import Workbook

from grader.errors import CourseError
from grader.lms.class_list import read_export, students_in
from tests.grader.lms.systems import Canvas, Gradescope, Moodle, people, read_csv

CLEAN = "student_id,last_name\n007,Échantillon\ns2,Sample\n"
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert "
    "werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar"
)
CLASS = people(60)


def read(tmp_path, content):
    path = tmp_path / "roster"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return students_in(read_export(path))


def workbook(*sheets, zeros=False):
    book, file = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if isinstance(cell.value, str)):
            cell.data_type = "s"
            if zeros and cell.value.isdecimal():
                cell.value, cell.number_format = int(cell.value), "0" * len(cell.value)
    book.save(file)
    return file.getvalue()


def separated(rows, separator, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


SAVED = {
    "as it came": lambda rows: separated(rows, ","),
    "semicolons": lambda rows: separated(rows, ";", quoting=csv.QUOTE_ALL),
    "Unicode text": lambda rows: separated(rows, "\t").encode("utf-16"),
    "old Mac lines": lambda rows: separated(rows, ",", lineterminator="\r"),
    "titled": lambda rows: separated([["Clustering; spring"], [], *rows, [""] * 9], ","),
    "capitals": lambda rows: separated([[cell.upper() for cell in rows[0]], *rows[1:]], ","),
    "with a total": lambda rows: separated([*rows, ["Total", "60"]], ","),
    "with notes": lambda rows: separated([[*row, "Note"] for row in rows], ","),
    "xlsx": lambda rows: workbook([["Notes"]], [["Class list"], [], *rows]),
    "xlsx with formatted numbers": lambda rows: workbook(rows, zeros=True),
}
EXPORTS = {
    "Canvas": (lambda folder: Canvas(folder, CLASS).class_list(), "login"),
    "Moodle": (lambda folder: Moodle(folder, CLASS).class_list(), "number"),
    "worksheet": (lambda folder: Moodle(folder, CLASS).worksheet(), "email"),
    "German": (lambda f: Moodle(f, CLASS).worksheet(GERMAN, "Teilnehmer/in", ","), "email"),
    "Gradescope": (lambda folder: Gradescope(folder, CLASS).class_list(), "number"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("export", EXPORTS)
def test_each_export_however_it_is_saved(tmp_path, export, saved):
    write, id_from = EXPORTS[export]
    students = read(tmp_path, SAVED[saved](read_csv(write(tmp_path))))
    assert [(s.id, s.name) for s in students] == [(getattr(p, id_from), p.name) for p in CLASS]
    if export == "Canvas":
        assert [(s.number, s.canvas_id) for s in students] == [(p.number, p.user) for p in CLASS]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.encode("cp1252"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", " , "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("007", '="007"'),
        CLEAN.replace("007", "'007"),
        CLEAN.replace("É", "E\u0301"),
        CLEAN + "Total,2\n",
        "Email,teacher@example.edu\n" + CLEAN,
        "Surname,Group,ID\nÉchantillon,1,007\nSample,2,s2",
        "Matrikelnummer;Nachname\n007;Échantillon\ns2;Sample",
        CLEAN + CLEAN,
    ],
)
def test_a_plain_list(tmp_path, text):
    found = [(s.id, s.name) for s in read(tmp_path, text)]
    assert found == [("007", "Échantillon"), ("s2", "Sample")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name\nSample", "column headed"),
        ("", "column headed"),
        ("a@example.edu\nb@example.edu", "column headed"),
        ("id\n", "no students"),
        ("id,ID\n1,2", "two columns"),
        (CLEAN + ",Nameless", "Line 4"),
        (CLEAN + "```", "Line 4"),
        (CLEAN + "Group B\ns3,Third", "Line 4"),
        (CLEAN + "../up,Sample", "no slash"),
        (CLEAN + "S2,Other", "repeats the ID"),
        (CLEAN + "s3,Sample, Third", "more values"),
        ("login,name\nłukasz,Sample".encode("cp1250"), "'³ukasz' on line 2 may be misread"),
        ("id,email\ns1,zoë@example.edu".encode("cp1252"), "CSV UTF-8"),
        ("login\n\ufffdukasz", "was lost"),
        (CLEAN + "1.23457E+11,Long", "rounded"),
        (CLEAN + 's3,"Open\ns4,Lost', "quotation mark"),
        ('id,note\ns1,"Open\ns2,Lost\ns3,Lost', "quotation mark"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "Save it as"),
        (workbook([["id"], ["1"]])[:-99], "as a workbook"),
        (workbook([["id"], ["1"]], [["id"], ["2"]]), "several sheets"),
        ("id\n" + "x\n" * 2_500_000, "too large"),
        ("id\n" + "x\n" * 20_001, "too many"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_doubtful_list_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(CourseError, match=cause):
        read(tmp_path, content)


def test_guessed_names_are_shown_and_replace_no_known_name(desk, tmp_path):
    text, path = "id,name\ns1,Łukasz Sample\ns2,Plain Sample\n", tmp_path / "roster.csv"
    path.write_bytes(text.encode("cp1250"))
    said = desk("roster", path)
    assert "guessed: £ukasz Sample." in said and "CSV UTF-8" in said
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1250"):
        path.write_bytes(text.encode(encoding))
        assert ("not Unicode" in desk("roster", path)) == (encoding == "cp1250")
        assert "s1  Łukasz Sample" in desk("roster")


def test_students_are_added_dropped_and_brought_back(desk, tmp_path):
    desk("roster", Canvas(tmp_path, CLASS[:2]).class_list())
    desk("roster --add 0042 --name 'Late Comer'")
    desk("roster --drop", CLASS[0].number)
    said = desk("roster", Canvas(tmp_path, CLASS[:1]).class_list())
    assert "until you --drop them: 0042, syn1" in said
    assert "until you --add them: syn0" in said
    assert list(desk.rows()) == ["0042", "syn1"]
    assert "Students: 2. Dropped: 1." in desk("roster")
    assert "No student is 'syn9'" in desk("roster --drop syn1 syn9", code=1)
    desk("roster --add syn0")
    assert list(desk.rows()) == ["0042", "syn0", "syn1"]


def test_any_id_of_ones_own_picks_the_sheet_and_the_data_that_are_marked(desk, tmp_path):
    system = Canvas(tmp_path, CLASS[:5], "warmup")
    desk("roster", system.class_list())
    typed = ["SYN0", CLASS[1].number, int(CLASS[2].number), CLASS[0].number, "nobody"]
    for person, given in zip(system.class_, typed, strict=True):
        system.submit(person, desk.notebook(given))
    desk("collect warmup", system.download())
    assert list(desk.scores().values()) == ["8", "8", "8", "needs_attention", "needs_attention"]
