"""TOML files: exams, marking rules, MDPs."""

import re
import tomllib
from os import PathLike
from typing import Any

from mcexam.model.errors import McexamError, Source, Span
from mcexam.parser.files import read_source


def read_toml(path: str | PathLike[str], limit: int) -> dict[str, Any]:
    return parse_toml(read_source(path, limit))


def parse_toml(source: Source) -> dict[str, Any]:
    """For a reader that keeps the source, to point at the values that it refuses."""
    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        raise McexamError("parser.bad_toml", _span(source, place), reason=reason) from None
    except (RecursionError, ValueError):  # endless brackets; an integer of 4,300 digits
        raise McexamError("parser.huge_toml", name=source.name) from None


def _span(source: Source, place: str) -> Span:
    """`place` is `line 3, column 7`, or `end of document`."""
    if not (indices := re.findall("[0-9]+", place)):
        return Span(source, len(source.text.rstrip()))
    line, column = map(int, indices)
    before = source.text.split("\n", line - 1)[: line - 1]
    return Span(source, sum(map(len, before)) + len(before) + column - 1)
