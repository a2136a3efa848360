"""Typst's PDF files bound into one, which costs far less than typesetting them again."""

import re
from collections.abc import Iterable
from typing import BinaryIO

# A reference, or a string, inside which nothing is one.
_REFERENCE = re.compile(rb"\((?:\\.|[^\\()])*+\)|(?<![\d.])(\d++) 0 R\b", re.DOTALL)
_CATALOGUE, _PAGES = 1, 2


def bind(files: Iterable[bytes], book: BinaryIO) -> None:
    """Write the files' pages to `book`. Each file starts on an odd page, so on a new leaf."""
    binder = _Binder(book)
    for file in files:
        binder.append(file)
    binder.close()


class _Binder:
    def __init__(self, book: BinaryIO) -> None:
        self._book = book
        self._offsets = {_CATALOGUE: 0, _PAGES: 0}
        self._pages: list[int] = []
        book.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")

    def append(self, file: bytes) -> None:
        """Copy the pages and all that they refer to, under new numbers."""
        objects, root = _objects(file)
        tree = _number_after(b"/Pages", objects[root])
        kids = objects[tree].partition(b"/Kids")[2].partition(b"]")[0]
        pages = [int(number) for number in _REFERENCE.findall(kids)]
        numbers = {tree: _PAGES} | {page: self._reserve() for page in pages}
        pending = list(pages)

        def renumbered(found: re.Match[bytes]) -> bytes:
            if not found[1]:
                return found[0]
            if (old := int(found[1])) not in numbers:
                numbers[old] = self._reserve()
                pending.append(old)
            return b"%d 0 R" % numbers[old]

        for old in pending:
            head, keyword, stream = objects[old].partition(b"\nstream\n")
            self._write(numbers[old], _REFERENCE.sub(renumbered, head) + keyword + stream)
        self._pages += [numbers[page] for page in pages]
        if len(pages) % 2:
            self._add_blank_like(objects[pages[-1]])

    def close(self) -> None:
        kids = b" ".join(b"%d 0 R" % page for page in self._pages)
        self._write(_PAGES, b"<</Type/Pages/Count %d/Kids[%b]>>" % (len(self._pages), kids))
        self._write(_CATALOGUE, b"<</Type/Catalog/Pages %d 0 R>>" % _PAGES)
        start, size = self._book.tell(), len(self._offsets) + 1
        self._book.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self._book.writelines(b"%010d 00000 n \n" % at for at in self._offsets.values())
        trailer = b"trailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n"
        self._book.write(trailer % (size, _CATALOGUE, start))

    def _add_blank_like(self, page: bytes) -> None:
        size = page.partition(b"/MediaBox")[2].partition(b"]")[0]
        self._pages.append(self._reserve())
        blank = b"<</Type/Page/Parent %d 0 R/Resources<<>>/MediaBox%b]>>" % (_PAGES, size)
        self._write(self._pages[-1], blank)

    def _reserve(self) -> int:
        self._offsets[number := len(self._offsets) + 1] = 0
        return number

    def _write(self, number: int, body: bytes) -> None:
        self._offsets[number] = self._book.tell()
        self._book.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))


def _objects(file: bytes) -> tuple[dict[int, bytes], int]:
    """Each object's body by its number, and the catalogue's number, from the one xref table."""
    start = int(file.rpartition(b"startxref")[2].split()[0])
    table, _, trailer = file[start:].partition(b"trailer")
    offsets = sorted(map(int, re.findall(rb"(\d{10}) \d{5} n", table)))
    objects = {}
    for begin, end in zip(offsets, [*offsets[1:], start], strict=True):
        number, _, body = file[begin:end].rpartition(b"endobj")[0].partition(b" 0 obj")
        objects[int(number)] = body.strip()
    return objects, _number_after(b"/Root", trailer)


def _number_after(name: bytes, dictionary: bytes) -> int:
    return int(dictionary.partition(name + b" ")[2].split()[0])
