"""CSV and xlsx files that a spreadsheet opens as they were written."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from fractions import Fraction

from mcexam.model.errors import printable
from mcexam.model.numbers import Numeral

Cell = str | Fraction | int
GUARD = "'"
# What Excel would run as a formula; or take for a number, a date or a time, and rewrite.
_ALTERED = re.compile(r"[-=+@'\s].*|0\d+|\d{12,}|\d+(?:[-/.,:eE]\d+)+", re.DOTALL)


def csv_bytes(rows: Iterable[Iterable[Cell]], decimal_mark: str = ".") -> bytes:
    """Strings stay text and numbers stay numbers, for an Excel that uses this decimal mark.

    Such an Excel parts cells with `;` where the mark is a comma, and knows UTF-8 by its BOM.
    """
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if decimal_mark == "," else ",")
    writer.writerows([_cell(cell, decimal_mark) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def guarded(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would not leave it as it is."""
    return GUARD + text if _ALTERED.fullmatch(text) else text


def unguarded(cell: str) -> str:
    """The text that `guarded`, or Moodle, was given."""
    return cell[1:] if cell.startswith(GUARD) and _ALTERED.fullmatch(cell[1:]) else cell


def with_decimal(value: Fraction | int, decimal_mark: str) -> str:
    """`0,5`, or `5/3 ≈ 1,67` where no short decimal is exact; with a true minus sign."""
    numeral = Numeral.of(value)
    near = f" ≈ {Numeral.near(value).typed(decimal_mark)}" if numeral.denominator else ""
    return (numeral.typed(decimal_mark) + near).replace("-", "−")


def _cell(cell: Cell, decimal_mark: str) -> str:
    if isinstance(cell, str):
        return guarded(cell)
    numeral = Numeral.of(cell)
    # `5/3` alone would become a date, and with `-` before it a formula.
    return with_decimal(cell, decimal_mark) if numeral.denominator else numeral.typed(decimal_mark)


def text_workbook(rows: Sequence[Sequence[str]]) -> bytes:
    """An xlsx file whose cells are formatted as text, so that a typed `1/2` is not made a date.

    The same rows give the same bytes, which is how `--add` knows that nobody has written in it.
    """
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet, text = book.add_worksheet("responses"), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 2)
        sheet.set_column(0, 1, 24, text)
        sheet.set_column(2, len(rows[0]) - 1, 10, text)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                write = sheet.write_string if cell else sheet.write_blank
                write(number, column, printable(cell), text)
    return file.getvalue()


def shown_number(text: str) -> str | None:
    """The digits of an id that a spreadsheet shows as `10.123.456` or `10123456,00`."""
    shown = re.fullmatch(r"(\d+|[1-9]\d{0,2}(?:[.,'’\s]\d{3})+)(?:[.,]00?)?", text)
    return re.sub(r"\D", "", shown[1]) if shown else None
