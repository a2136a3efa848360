"""An xlsx file's sheets, laid out as text."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from io import BytesIO
from itertools import chain
from warnings import catch_warnings
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from mcexam.model.errors import McexamError, Source
from mcexam.parser.sheets import Sheet

# XML takes about ten times the room of the same cells in a CSV file.
_UNPACKED_RATIO = 10
_MAX_UNPACKED = 300_000_000
# The library allocates the whole rectangle from A1 to the farthest cell, however empty.
_MAX_CELLS = 10_000_000
_CELL = rb"""\sr=["']([A-Z]{1,7})([0-9]{1,10})["'][^<>/]{0,200}+>"""
# `#DIV/0!` and its like, which the library would give as an empty cell.
_FAILED_CELL = rb'\sr="([A-Z]{1,3}[0-9]{1,7})"[^<>]{0,200}?\st="e"'
# What the libraries raise on a damaged file.
_DAMAGE = (
    BadZipFile,
    CalamineError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    zlib.error,
)
_CHUNK = 1 << 22
_OVERLAP = 256


def sheets_of(data: bytes, name: str, limit: int) -> list[Sheet]:
    """The visible sheets that hold something. `limit` bounds the text that they come to."""
    try:
        _check_unpacked(data, name, min(limit * _UNPACKED_RATIO, _MAX_UNPACKED))
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        titles = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = []
        for title in titles:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            for row, column, padded in _zero_padded(data, title):
                rows[row][column] = padded
            sheets.append(_laid_out(rows, name if len(titles) == 1 else f"{name}[{title}]", limit))
            limit -= len(sheets[-1].source.text)
    except _DAMAGE:
        raise McexamError("parser.bad_workbook", name=name) from None
    if filled := [sheet for sheet in sheets if sheet.source.text.strip()]:
        return filled
    raise McexamError("parser.empty", name=name)


def _zero_padded(data: bytes, title: str) -> Iterator[tuple[int, int, str]]:
    """The numbers that a format such as `000000` shows with leading zeros, as ids often are.

    The quick reader gives no formats, so a slower one is asked, if the file has such a format.
    """
    with ZipFile(BytesIO(data)) as archive:
        styles = (archive.read(name) for name in archive.namelist() if name.endswith("styles.xml"))
        if not any(re.search(rb'formatCode="00+"', style) for style in styles):
            return
    from openpyxl import load_workbook

    with catch_warnings(action="ignore"):  # about parts of the file that it does not read
        sheet = load_workbook(BytesIO(data), read_only=True, data_only=True)[title]
        sheet.reset_dimensions()
        for cell in chain.from_iterable(sheet.rows):
            if type(cell.value) is int and re.fullmatch("00+", cell.number_format):
                yield cell.row - 1, cell.column - 1, str(cell.value).zfill(len(cell.number_format))


def _check_unpacked(data: bytes, name: str, limit: int) -> None:
    with ZipFile(BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > limit:
            raise McexamError("parser.huge_workbook", name=name)
        if sum(_extent(archive, member.filename, name) for member in members) > _MAX_CELLS:
            raise McexamError("parser.huge_workbook", name=name)


def _extent(archive: ZipFile, member: str, name: str) -> int:
    """Rows times columns up to the farthest cell with a value; `<c … />` is only formatting."""
    rows = columns = 0
    with archive.open(member) as stream:
        chunk = b""
        while more := stream.read(_CHUNK):
            chunk = chunk[-_OVERLAP:] + more
            if b't="e"' in chunk and (failed := re.search(_FAILED_CELL, chunk)):
                raise McexamError("parser.failed_cell", name=name, cell=failed[1].decode())
            if cells := re.findall(_CELL, chunk):
                letters, numbers = map(set, zip(*cells, strict=True))
                rows = max(rows, *map(int, numbers))
                columns = max(columns, *map(_column_number, letters))
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _laid_out(rows: Iterable[Sequence[object]], name: str, limit: int) -> Sheet:
    lines: list[str] = []
    dates: set[tuple[int, int]] = set()
    offset = 0
    for row in rows:
        cells = [cell if type(cell) is str else _shown(cell) for cell in row]
        if offset + sum(map(len, cells)) > limit:  # one long string, shared by many cells
            raise McexamError("parser.huge_workbook", name=name)
        line = "\t".join(cells)
        if line.count("\t") >= len(cells) or "\n" in line or "\r" in line:
            line = "\t".join(" ".join(cell.split()) for cell in cells)
        if "-" in line or ":" in line:
            dated = (i for i, cell in enumerate(row) if isinstance(cell, date | time | timedelta))
            dates.update((offset, column) for column in dated)
        lines.append(line)
        offset += len(line) + 1
    return Sheet(Source(name, "\n".join(lines)), "\t", quoted=False, dates=frozenset(dates))


def _shown(cell: object) -> str:
    """A spreadsheet keeps 15 digits: its 0.1 is 1/10, and its 0.1 + 0.2 is 0.3."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
