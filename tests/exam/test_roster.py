from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcexam import McexamError
from mcexam.exam.limits import MAX_PAPERS, MAX_ROSTER_BYTES
from mcexam.exam.roster import read_roster
from tests.exam.samples import refusal

CLEAN = "Matricola,Nome,Cognome\n007,Studènte,Uno\n10123456,Studènte,Uno\n"
EXPECTED = [("007", "Studènte Uno", ""), ("10123456", "Studènte Uno", "")]


def students(path):
    return [paper[:3] for paper in read_roster(path)]


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "\ufeffsep=;\n" + CLEAN.replace(",", ";"),
        "Studente,,\nElenco degli iscritti,,\n,,\n" + CLEAN + ",,\nTotale iscritti,2,\n",
        CLEAN.replace("\n101", "\nMatricola,Nome,Cognome\n101"),
        CLEAN.replace("Matricola,Nome", " N. MATRICOLA , nome"),
        CLEAN.replace("Matricola", "Matricola studente"),
        CLEAN.replace("007", "'007").replace("10123456", "10123456.0"),
        CLEAN.replace("007", '"=""007"""').replace("10123456", "10.123.456"),
        CLEAN.replace("è", "e\u0300"),
        "id,Cognome e nome,Codice persona\n1,Studènte Uno,007\n2,Studènte  Uno,10123456\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(write, content):
    assert students(write("roster.csv", content)) == EXPECTED


def test_a_workbook_may_have_other_sheets(tmp_path):
    rows = [["Matricola", "Nome"], ["007", "Studènte Uno"], [10123456, "Studènte Uno"]]
    assert students(workbook(tmp_path / "r.xlsx", [["Aula 3"]], rows)) == EXPECTED
    assert refusal(read_roster, workbook(tmp_path / "r.xlsx", rows, rows)).id.endswith("sheets")
    dated = workbook(tmp_path / "r.xlsx", [*rows, [date(2027, 2, 1), "Studente"]])
    assert refusal(read_roster, dated).id == "exam.spoilt_id"


@pytest.mark.parametrize(
    "header",
    [
        "First name,Last name,ID number,Email address,Groups",
        "Nome,Cognome,Codice identificativo,Indirizzo email,Gruppi",
    ],
)
def test_the_id_is_the_number_else_the_email_else_the_name(write, header):
    rows = '\nS,Uno,12,a@example.org,"A, B"\nS,Due,,b@example.org,\nS,Tre,,-,\n'
    assert [paper.id for paper in read_roster(write("r.csv", header + rows))] == [
        "12",
        "b@example.org",
        "S Tre",
    ]


@pytest.mark.parametrize(
    ("content", "id", "line"),
    [
        (CLEAN + "10123456,Altro,Nome\n", "repeated_id", 4),
        (CLEAN + "7,Altro,Nome\n", "repeated_id", 4),
        ("email\na@example.org\nA@Example.org\n", "repeated_id", 3),
        ("nome\nStudente Uno\nStudente Uno\n", "repeated_name", 3),
        ("123,Studente Uno\n", "no_header", 1),
        ("matricola,nome\n", "no_students", 1),
        ("matricola,nome,Matricola\n1,A,2\n", "column_twice", 1),
        ("matricola,nome\n1,Uno, Studente\n", "extra_cells", 2),
        (CLEAN + "Esportato il 2 gennaio,,\n", "not_a_student", 4),
        ("matricola;nome\n1,01235E+11;Studente\n", "spoilt_id", 2),
        (f"matricola,nome\n1,{'x' * 201}\n", "too_long", 2),
        ("id\n" + "\n".join(map(str, range(MAX_PAPERS + 1))), "many_papers", MAX_PAPERS + 2),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_doubtful_roster_is_refused_at_its_line(write, content, id, line):
    error = refusal(read_roster, write("roster.csv", content))
    assert (error.id, error.line) == (f"exam.{id}", line)


def test_a_huge_roster_is_refused(write):
    assert (
        refusal(read_roster, write("r.csv", b"a" * (MAX_ROSTER_BYTES + 1))).id == "parser.too_big"
    )


@given(st.lists(st.sampled_from([*",;\n\n\"'=@ 0A", "id", "nome", "email", "totale"]), max_size=25))
def test_any_text_gives_students_or_an_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzzed.csv"
    path.write_text("id,nome\n" * (len(pieces) % 2) + "".join(pieces))
    try:
        assert all(paper.id for paper in read_roster(path))
    except McexamError as error:
        assert error.render()


def test_zeros_that_a_cell_format_shows_are_kept(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Iscritti"], [], ["matricola", "nome"], [900, "Studente 1"], [901, "Studente 2"]):
        book.active.append(row)
    book.active["A4"].number_format = "000000"
    book.save(tmp_path / "r.xlsx")
    assert [paper.id for paper in read_roster(tmp_path / "r.xlsx")] == ["000900", "901"]
