"""Who sits the exam: a table of students, as Excel, Moodle or a registry office saves it."""

import re
from collections.abc import Iterator, Sequence
from os import PathLike, fspath
from typing import NamedTuple
from unicodedata import normalize

from mcexam.exam.limits import MAX_LABEL_LENGTH, MAX_PAPERS, MAX_ROSTER_BYTES
from mcexam.exam.record import Paper, identity
from mcexam.exam.spreadsheet import shown_number, unguarded
from mcexam.model.errors import McexamError, printable
from mcexam.parser.sheets import Row, read_sheets, rows_of

# Headers, as letters alone in lower case. Where a roster has two for one thing, the first wins.
_HEADERS = {
    "number": """matricola nmatricola numeromatricola numerodimatricola matr codicepersona
        codpersona personcode idnumber codiceidentificativo studentnumber studentid
        matriculationnumber identificativo id""".split(),
    "email": "email indirizzoemail emailaddress mail indirizzodipostaelettronica".split(),
    "whole": """nomeecognome cognomeenome nomecognome cognomenome nominativo nomecompleto fullname
        studentname studente student""".split(),
    "first": "nome firstname givenname name".split(),
    "last": "cognome lastname surname familyname".split(),
}
# A header that only looks like one of those must not be passed over: it would change every id.
_LIKE_A_NUMBER = re.compile("matric|codiceperson|idnum")
_TOTAL = re.compile(r"(?i)(total[ei]?|tot\.?)(\W.*)?")
_ROUNDED = re.compile(r"\d([.,]\d+)?[eE]\+\d+")


class _Table(NamedTuple):
    header: Row
    columns: dict[str, int]
    rows: Sequence[Row]


def read_roster(path: str | PathLike[str]) -> list[Paper]:
    """A paper, still without exercises, for each student."""
    sheets = [rows_of(sheet) for sheet in read_sheets(path, MAX_ROSTER_BYTES)]
    tables = [table for rows in sheets if (table := _table(rows))]
    if not tables:
        first = next((row.where() for row in sheets[0] if any(row.cells)), None)
        raise McexamError("exam.no_header", first)
    if len(tables) > 1:
        raise McexamError("parser.several_sheets", name=fspath(path))
    if not (papers := list(_students(tables[0]))):
        raise McexamError("exam.no_students", tables[0].header.where())
    return papers


def _table(rows: Sequence[Row]) -> _Table | None:
    """The header is the row that names most columns: a title above it may name one by chance."""
    named = [(len(_columns(row)), index) for index, row in enumerate(rows[:50])]
    count, index = max(named, key=lambda found: found[0], default=(0, 0))
    if not count:
        return None
    header, columns = rows[index], _columns(rows[index])
    words = list(map(_letters, header.cells))
    for column in columns.values():
        if words.count(words[column]) > 1:
            raise McexamError("exam.column_twice", header.where(column), name=header.cells[column])
    return _Table(header, columns, rows[index + 1 :])


def _columns(row: Row) -> dict[str, int]:
    words = list(map(_letters, row.cells))
    found = {
        role: words.index(word)
        for role, known in _HEADERS.items()
        for word in reversed(known)
        if word in words
    }
    alike = [column for column, word in enumerate(words) if _LIKE_A_NUMBER.match(word)]
    return {"number": alike[0], **found} if alike and found else found


def _letters(cell: str) -> str:
    return "".join(filter(str.isalnum, cell[:100].casefold()))


def _students(table: _Table) -> Iterator[Paper]:
    seen: dict[str, int] = {}
    for row in table.rows:
        if not _holds_a_student(row, table):
            continue
        paper, column = _student(row, table)
        if first := seen.get(identity(paper.id)):
            key = "exam.repeated_name" if paper.id == paper.name else "exam.repeated_id"
            raise McexamError(key, row.where(column), id=paper.id, row=first)
        if len(seen) == MAX_PAPERS:
            raise McexamError("exam.many_papers", row.where(), limit=MAX_PAPERS)
        seen[identity(paper.id)] = row.number
        yield paper


def _holds_a_student(row: Row, table: _Table) -> bool:
    """Not a blank row, the header again, or a total such as `Totale iscritti, 300`."""
    filled = [cell for cell in row.cells if cell]
    if not filled or filled == [cell for cell in table.header.cells if cell]:
        return False
    return not (_TOTAL.fullmatch(filled[0]) and all(map(shown_number, filled[1:])))


def _student(row: Row, table: _Table) -> tuple[Paper, int]:
    """The student, and the column that their id comes from."""
    if any(row.cells[len(table.header.cells) :]):
        raise McexamError("exam.extra_cells", row.where(len(table.header.cells)))
    cells = {role: _cell(row, column) for role, column in table.columns.items()}
    number = _number(cells["number"], row, table.columns["number"]) if "number" in cells else ""
    email = cells.get("email", "") if "@" in cells.get("email", "") else ""
    parts = " ".join(filter(None, (cells.get("first"), cells.get("last"))))
    name = parts if "last" in cells and "first" in cells else cells.get("whole") or parts
    role = "number" if number else "email" if email else ""
    # Beside fuller rows, a lone phrase is likelier a note under the table than a student.
    lone = len(table.columns) > 1 and sum(map(bool, row.cells)) == 1
    if not (role or name) or (lone and not email and (not number or " " in number)):
        raise McexamError("exam.not_a_student", row.where())
    return Paper(number or email or name, name, email), table.columns.get(role, 0)


def _cell(row: Row, column: int) -> str:
    text = row.cells[column] if column < len(row.cells) else ""
    if len(text) > MAX_LABEL_LENGTH:
        raise McexamError("exam.too_long", row.where(column), limit=MAX_LABEL_LENGTH)
    return " ".join(printable(normalize("NFC", unguarded(text))).split())


def _number(text: str, row: Row, column: int) -> str:
    """Without what a spreadsheet adds: `="007"`, `'7`, `10.123.456`, `10123456.0`."""
    if _ROUNDED.fullmatch(text) or row.is_date(column):
        raise McexamError("exam.spoilt_id", row.where(column), id=text)
    text = re.sub(r'^(?:="(.*)"|\'(.*))$', r"\1\2", text)
    return shown_number(text) or (text if any(map(str.isalnum, text)) else "")
