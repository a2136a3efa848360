"""Text and tables to the model. A notation's module is imported when a file first uses it."""

from os import PathLike, fspath

from mcexam.model.errors import McexamError, Source
from mcexam.model.exercise import Exercise
from mcexam.model.limits import MAX_FILE_BYTES
from mcexam.parser.files import check_size, decode, is_workbook, read_bytes, source_of, suffix
from mcexam.parser.keys import parse_key
from mcexam.parser.questions import parse_question
from mcexam.parser.reader import Reader

__all__ = ["load", "parse", "parse_bytes", "parse_key", "parse_question"]


def parse(text: str, name: str = "<testo>") -> Exercise:
    """The exercise that `text` states. Errors call it `name`."""
    if not isinstance(text, str):
        raise McexamError("parser.not_text", kind=type(text).__name__)
    check_size(len(text), name, MAX_FILE_BYTES)
    return _read(source_of(text, name))


def parse_bytes(data: bytes, name: str) -> Exercise:
    """The exercise in an upload or a pipe: text in any usual encoding, or a workbook."""
    check_size(len(data), name, MAX_FILE_BYTES)
    if is_workbook(data, name):
        from mcexam.parser.grids import exercise_in
        from mcexam.parser.workbook import sheets_of

        return exercise_in(sheets_of(data, name, MAX_FILE_BYTES))
    return _read(decode(data, name))


def load(path: str | PathLike[str]) -> Exercise:
    """The exercise in a text, CSV, TSV or xlsx file."""
    return parse_bytes(read_bytes(path, MAX_FILE_BYTES), fspath(path))


def _read(source: Source) -> Exercise:
    if suffix(source.name) in ("csv", "tsv") or source.text.startswith("sep="):
        from mcexam.parser.grids import exercise_in
        from mcexam.parser.sheets import delimited

        return exercise_in([delimited(source)])
    reader = Reader()
    reader.read(source)
    return reader.exercise()
