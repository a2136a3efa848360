"""The key and the blank responses: a row a student, a column a box."""

from fractions import Fraction

from mcexam.exam.record import Exam, StoredAnswer
from mcexam.exam.spreadsheet import Cell, csv_bytes, text_workbook
from mcexam.model.language import Catalogue, catalogue


def tables(exam: Exam) -> dict[str, bytes]:
    """Each file's content, by its name."""
    words, boxes = catalogue(exam.lang), exam.boxes
    header = ["id", "name", *boxes]
    blank = [header, *([paper.id, paper.name, *[""] * len(boxes)] for paper in exam.papers)]
    key: list[list[Cell]] = [[*header]]
    for paper in exam.papers:
        cells = {box: answer_cell(answer, words) for box, answer in paper.answers.items()}
        key.append([paper.id, paper.name, *(cells.get(box, "") for box in boxes)])
    return {
        "key.csv": csv_bytes(key, words.decimal_mark),
        "responses.csv": csv_bytes(blank, words.decimal_mark),
        "responses.xlsx": text_workbook(blank),
    }


def answer_cell(answer: StoredAnswer, words: Catalogue) -> Fraction | str:
    value = answer.value
    if value is None:
        return words.text("solution.undefined")
    if isinstance(value, bool):
        return words.text("solution.true" if value else "solution.false")
    return ", ".join(value) if isinstance(value, tuple) else value
