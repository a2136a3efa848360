"""Short forms of a gradebook, to compare with expected values."""

HEADER = "id;name;1a;1b;1c;1d;2a;2b;2c;3a;3b\n"
# Student 001's right answers.
PERFECT = "001;Studente 1;0,5;3/2;1,67;1,5;3;1;su;3;4\n"


def totals(book):
    return {id: float(mark.total) for id, mark in book.marks.items()}


def notices(book):
    return [(notice.id, notice.kind) for notice in book.notices if notice.kind != "absent"]


def absent(book):
    return [notice.id for notice in book.notices if notice.kind == "absent"]
