"""What is printed: a student's sheet, its solution, and the marker's key."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from mcexam.exam.boxes import Asked, asked
from mcexam.exam.record import Exam, Paper, Part, Variant
from mcexam.exam.tables import answer_cell
from mcexam.explain import labels
from mcexam.explain.document import (
    Block,
    Box,
    Boxes,
    Document,
    Heading,
    Paragraph,
    Room,
    Strong,
    Table,
    Text,
)
from mcexam.explain.solution import explain
from mcexam.explain.statement import statement
from mcexam.explain.tex import prose
from mcexam.explain.voice import Voice, sentences
from mcexam.model.numbers import Numeral
from mcexam.model.tolerance import TOLERANCE
from mcexam.solution import Solution

_LINES_TO_WORK_IN = 6


def sheet(exam: Exam, paper: Paper, solutions: Sequence[Solution], voice: Voice) -> Document:
    blocks: list[Block] = [Heading(1, [exam.title]), _identity(paper, voice)]
    blocks += [Paragraph(prose(line)) for line in exam.instructions.splitlines() if line.strip()]
    blocks.append(
        sentences(
            voice.say("exam.sheet.total", count=exam.points),
            voice.say("exam.sheet.rounding", tolerance=TOLERANCE),
        )
    )
    for part, variant, solution in zip(exam.parts, paper.variants, solutions, strict=True):
        exercise = solution.exercise
        blocks += _opening(2, part, variant, solution, voice)
        blocks += statement(exercise, voice)
        blocks += _boxes(asked(solution), variant, voice)
        if exercise.episodes or exercise.Q:
            blocks.append(Room(_LINES_TO_WORK_IN))
    return Document(exam.title, blocks, _footer(exam, paper, voice))


def solved_sheet(exam: Exam, paper: Paper, solutions: Sequence[Solution], voice: Voice) -> Document:
    title = voice.catalogue.text("exam.solution.title", title=exam.title)
    blocks: list[Block] = [Heading(1, [title]), Paragraph([_owner(paper, voice)])]
    for part, variant, solution in zip(exam.parts, paper.variants, solutions, strict=True):
        runs = [result.run for result in solution.values()]
        blocks += _opening(1, part, variant, solution, voice)
        blocks += explain(solution.exercise, runs, voice).blocks[1:]
    return Document(title, blocks, _footer(exam, paper, voice))


def key(exam: Exam, voice: Voice) -> Document:
    """A table an exercise, since a pile of papers is marked one exercise at a time."""
    title = voice.catalogue.text("exam.key.title", title=exam.title)
    blocks: list[Block] = [Heading(1, [title])]
    blocks.append(voice.paragraph("exam.sheet.rounding", tolerance=TOLERANCE))
    for index, part in enumerate(exam.parts):
        blocks.append(voice.heading(2, "exam.key.exercise", number=part.number, count=part.points))
        blocks += _legend(part, voice)
        owners = [(paper.id, paper.variants[index]) for paper in exam.papers]
        if "file" in part.recipe:
            owners = [(voice.catalogue.text("exam.key.everyone"), owners[0][1])]
        header = [voice.say("exam.key.id"), voice.say("exam.key.variant")]
        rows = [_key_row(id, variant, len(part.boxes), voice) for id, variant in owners]
        blocks.append(Table([*header, *([box] for box in part.boxes)], rows))
    return Document(title, blocks, title)


def _identity(paper: Paper, voice: Voice) -> Boxes:
    number = "" if paper.anonymous or paper.id in (paper.name, paper.email) else paper.id
    fields = {"name": paper.name, "number": number, "signature": ""}
    return Boxes([Box("", voice.say(f"exam.sheet.{f}"), [text]) for f, text in fields.items()])


def _owner(paper: Paper, voice: Voice) -> str:
    if paper.anonymous:
        return voice.catalogue.text("exam.sheet.paper", id=paper.id)
    return " · ".join(dict.fromkeys(filter(None, (paper.name, paper.id))))


def _footer(exam: Exam, paper: Paper, voice: Voice) -> str:
    return f"{_owner(paper, voice)} · {exam.title}"


def _opening(
    level: int, part: Part, variant: Variant, solution: Solution, voice: Voice
) -> Iterator[Block]:
    yield voice.heading(
        level, "exam.sheet.exercise", number=part.number, count=part.points, code=variant.code
    )
    if "kind" not in part.recipe and solution.exercise.title:
        yield Paragraph([Strong(prose(solution.exercise.title))])


def _boxes(questions: Sequence[Asked], variant: Variant, voice: Voice) -> Iterator[Block]:
    numbers = (answer.box for answer in variant.answers)
    rows = [[Box(next(numbers), q.label(key, voice), []) for key in q.keys] for q in questions]
    if len(questions) == 1 or all(question.is_theory for question in questions):
        yield Boxes([box for row in rows for box in row])
        return
    for question, row in zip(questions, rows, strict=True):
        yield Paragraph([Strong(question.title(voice))])
        yield Boxes(row)


def _legend(part: Part, voice: Voice) -> Iterator[Block]:
    """What each box holds, if that is the same in every variant."""
    variants = list(part.variants.values())
    if len({tuple(answer[:3] for answer in variant.answers) for variant in variants}) > 1:
        return
    numbers = iter(part.boxes)
    for question in asked(Solution(variants[0].exercise)):
        boxes: list[Text] = [
            [Strong([next(numbers)]), "\N{NO-BREAK SPACE}", *question.label(key, voice)]
            for key in question.keys
        ]
        title = labels.question_title(question.run.question, voice)
        yield Paragraph([*title, ". ", *(inline for box in boxes for inline in (*box, "; "))][:-1])


def _key_row(id: str, variant: Variant, boxes: int, voice: Voice) -> list[Text]:
    cells = [answer_cell(answer, voice.catalogue) for answer in variant.answers]
    mark = voice.catalogue.decimal_mark
    texts = [_number(cell, mark) if isinstance(cell, Fraction) else cell for cell in cells]
    return [[text] for text in (id, variant.code, *texts, *["—"] * (boxes - len(texts)))]


def _number(value: Fraction, mark: str) -> str:
    return Numeral.of(value).typed(mark).replace("-", "−")
