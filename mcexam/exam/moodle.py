"""Moodle XML: a category for each exercise, and a Cloze question for each of its variants."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from hashlib import sha256
from typing import NamedTuple

from mcexam.exam.boxes import asked
from mcexam.exam.gaps import question_gaps
from mcexam.exam.record import Exam, Paper, Part
from mcexam.explain.document import Block, Document, Heading, Text
from mcexam.explain.solution import worked_solution
from mcexam.explain.statement import statement
from mcexam.explain.tex import prose
from mcexam.explain.voice import Voice
from mcexam.generator import code
from mcexam.model.errors import printable
from mcexam.model.exercise import Exercise
from mcexam.model.progress import Progress, unreported
from mcexam.render import render
from mcexam.render.moodle_html import MoodleWriter
from mcexam.solution import Solution

_CODE_MARK = "MCX-"


class Group(NamedTuple):
    """One exercise: the name of its category, its points, and its variants."""

    name: str
    points: Fraction | int
    variants: Sequence[Exercise]


class _Question(NamedTuple):
    """`mark` is the code as `find_code` finds it. `lines` pair labels with finished gaps."""

    name: str
    code: str
    mark: str
    statement: str
    instructions: Text
    sections: list[tuple[Text, list[tuple[str, Text, str]]]]
    solution: str


def moodle_xml(groups: Iterable[Group], voice: Voice, progress: Progress = unreported) -> str:
    groups = list(groups)
    total, done = sum(len(group.variants) for group in groups), 0
    categories = []
    for group in groups:
        questions = []
        for exercise in group.variants:
            questions.append(_question(group.name, code(exercise), Solution(exercise), (), voice))
            progress(done := done + 1, total)
        categories.append((_category(group.name), group.points, questions))
    return _xml(categories, voice)


class QuestionBank:
    """The variants that an exam gains as papers are dealt, with gaps numbered like their boxes."""

    def __init__(self, exam: Exam, voice: Voice) -> None:
        self._exam, self._voice = exam, voice
        self._questions: dict[int, dict[str, _Question]] = {}

    def add(self, paper: Paper, solutions: Sequence[Solution]) -> None:
        for part, given, solution in zip(self._exam.parts, paper.variants, solutions, strict=True):
            new = self._questions.setdefault(part.number, {})
            if given.code not in part.variants and given.code not in new:
                name, boxes = self._name(part), [answer.box for answer in given.answers]
                new[given.code] = _question(name, given.code, solution, boxes, self._voice)

    def xml(self) -> str | None:
        # In a category that two exams shared, Moodle would draw from both.
        title = f"{self._exam.title} ({sha256(self._exam.seed.encode()).hexdigest()[:4]})"
        categories = [
            (_category(title, self._name(part)), part.points, list(new.values()))
            for part in self._exam.parts
            if (new := self._questions.get(part.number))
        ]
        return _xml(categories, self._voice) if categories else None

    def _name(self, part: Part) -> str:
        return self._voice.catalogue.text("exam.moodle.exercise", number=part.number)


def find_code(question_text: str) -> str | None:
    """The variant's code in a `Question N` cell of Moodle's responses export."""
    found = re.search(rf"{_CODE_MARK}([0-9A-Z]+(?:-[0-9A-Z]+)*)", question_text, re.IGNORECASE)
    return found[1].upper() if found else None


class _XmlWriter(MoodleWriter):
    """What the template prints is HTML, inside CDATA, unless it passes through `xml`."""

    template = "moodle.xml"
    filters = ("xml", "markup")

    def xml(self, text: str) -> str:
        return printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    def markup(self, html: str) -> str:
        return html.replace("]]>", "]]&gt;")


def _xml(categories: Sequence[tuple[str, Fraction | int, list[_Question]]], voice: Voice) -> str:
    return _XmlWriter(voice.catalogue, None, False).fill(_XmlWriter.template, categories=categories)


def _category(*names: str) -> str:
    """A `/` parts categories, and `//` stands for one in a name."""
    escaped = (name.strip("/ ").replace("/", "//") for name in names)
    return "/".join(["$course$", "top", *filter(None, escaped)])


def _question(
    name: str, variant: str, solution: Solution, boxes: Sequence[str], voice: Voice
) -> _Question:
    exercise, questions, numbers = solution.exercise, asked(solution), iter(boxes)
    sections = []
    for question in questions:
        filled = zip(question.keys, question_gaps(question, voice), strict=True)
        lines = [(next(numbers, ""), question.label(key, voice), gap) for key, gap in filled]
        sections.append(([] if question.is_theory else question.title(voice), lines))
    typed = any(gap.startswith(":NM:", 2) for _, lines in sections for *_, gap in lines)
    title: list[Block] = [Heading(2, prose(exercise.title))] if exercise.title else []
    runs = [question.run for question in questions]
    return _Question(
        f"{name} {variant}",
        variant,
        _CODE_MARK + variant,
        _html([*title, *statement(exercise, voice)], voice),
        voice.say("exam.moodle.typing") if typed else [],
        sections,
        _html(worked_solution(exercise, runs, voice), voice),
    )


def _html(blocks: Sequence[Block], voice: Voice) -> str:
    return render([Document("", blocks)], "moodle-html", voice.catalogue)
