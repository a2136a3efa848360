"""Moodle XML: a category for each exercise, and a Cloze question for each of its variants."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from mcexam.exam import gaps
from mcexam.exam.boxes import Asked, asked
from mcexam.exam.record import Exam, box_number
from mcexam.explain import labels
from mcexam.explain.document import Block, Document, Heading, Text
from mcexam.explain.solution import worked_solution
from mcexam.explain.statement import statement
from mcexam.explain.tex import prose
from mcexam.explain.voice import Voice
from mcexam.generator import code
from mcexam.methods.answer import answer
from mcexam.methods.arithmetic import published
from mcexam.methods.mistakes import applicable, mistake_named
from mcexam.methods.problem import Problem
from mcexam.model.errors import McexamError, printable
from mcexam.model.exercise import Exercise
from mcexam.model.language import Catalogue
from mcexam.model.names import Key
from mcexam.model.numbers import Numeral
from mcexam.model.progress import Progress, unreported
from mcexam.render import inline, plain, render
from mcexam.render.moodle_html import MoodleWriter
from mcexam.solution import Solution

_CODE_MARK = "MCX-"
# A menu lists every set of actions, tie or no tie. Five actions would make 31 entries.
_MOST_ACTIONS_IN_SETS = 4
# The ids of the mistakes that lead to each wrong value.
Wrong = dict[Any, list[str]]


class Group(NamedTuple):
    """One exercise: the name of its category, its points, and its variants.

    `within` names a category above it. With `number`, gaps are numbered like a sheet's boxes.
    """

    name: str
    points: Fraction | int
    variants: Sequence[Exercise]
    within: str = ""
    number: int | None = None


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
            questions.append(_question(group, Solution(exercise), voice))
            progress(done := done + 1, total)
        categories.append((_category(group), group.points, questions))
    return _XmlWriter(voice.catalogue, None, False).fill(_XmlWriter.template, categories=categories)


def exam_xml(exam: Exam, before: Exam, voice: Voice, progress: Progress) -> str | None:
    """The variants that `exam` has and `before` lacks, if there are any."""
    groups = []
    for part, earlier in zip(exam.parts, before.parts, strict=True):
        name = voice.catalogue.text("exam.moodle.exercise", number=part.number)
        if new := [v.exercise for c, v in part.variants.items() if c not in earlier.variants]:
            groups.append(Group(name, part.points, new, exam.title, part.number))
    return moodle_xml(groups, voice, progress) if groups else None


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


def _category(group: Group) -> str:
    """A `/` parts categories, and `//` stands for one in a name."""
    names = [name.strip("/ ").replace("/", "//") for name in (group.within, group.name)]
    return "/".join(["$course$", "top", *filter(None, names)])


def _question(group: Group, solution: Solution, voice: Voice) -> _Question:
    exercise, questions, variant = solution.exercise, asked(solution), code(solution.exercise)
    sections, count = [], 0
    for question in questions:
        lines = []
        for key, gap in zip(question.keys, _gaps(question, voice), strict=True):
            box = box_number(group.number, count) if group.number else ""
            lines.append((box, question.label(key, voice), gap))
            count += 1
        sections.append(([] if question.is_theory else question.title(voice), lines))
    typed = any(gap.startswith("{1:NM:") for _, lines in sections for *_, gap in lines)
    title: list[Block] = [Heading(2, prose(exercise.title))] if exercise.title else []
    runs = [question.run for question in questions]
    return _Question(
        f"{group.name} {variant}",
        variant,
        _CODE_MARK + variant,
        _html([*title, *statement(exercise, voice)], voice),
        voice.say("exam.moodle.typing") if typed else [],
        sections,
        _html(worked_solution(exercise, runs, voice), voice),
    )


def _html(blocks: Sequence[Block], voice: Voice) -> str:
    return render([Document("", blocks)], "moodle-html", voice.catalogue)


def _gaps(question: Asked, voice: Voice) -> Iterator[str]:
    right = {key: _value(question.run.answers[key]) for key in question.keys}
    _require_markable(question, right)
    wrong = _mistaken(question, right)
    # One menu among typed numbers would show which value has no estimate, so all become menus.
    menu = _value_menu(right, wrong) if None in right.values() else None
    for key, value in right.items():
        feedback = {v: _feedback(tuple(ids), voice.catalogue) for v, ids in wrong[key].items()}
        if isinstance(value, bool):
            options: Sequence[Any] = (True, False)
        elif isinstance(value, tuple):
            options = _action_menu(question, key, value)
        elif menu:
            options = menu
        else:
            yield gaps.numerical(value, {v: said for v, said in feedback.items() if v is not None})
            continue
        yield gaps.choice(
            [_option(option, voice) for option in options],
            _option(value, voice),
            {_option(option, voice): said for option, said in feedback.items()},
        )


def _value(value: Any) -> Any:
    return value if isinstance(value, tuple) else published(value)


def _require_markable(question: Asked, right: dict[Key, Any]) -> None:
    for key, value in right.items():
        if not isinstance(value, Fraction | bool | tuple | None):
            raise McexamError("exam.moodle_symbolic", question=question.name, key=str(key))
        if isinstance(value, Fraction) and not gaps.markable(value):
            raise McexamError("exam.moodle_range", question=question.name, key=str(key))


def _mistaken(question: Asked, right: dict[Key, Any]) -> dict[Key, Wrong]:
    wrong: dict[Key, Wrong] = {key: {} for key in right}
    run = question.run
    problem = run.problem if not run.question.overrides else Problem(run.exercise)
    for mistake in applicable(run.question, run.exercise):
        try:
            answers = answer(problem, run.question, mistakes=[mistake]).answers
        except (McexamError, ZeroDivisionError):  # a mistake that leads nowhere has no answer
            continue
        for key in right.keys() & answers.keys():
            value = _value(answers[key])
            if value != right[key] and isinstance(value, Fraction | bool | tuple | None):
                wrong[key].setdefault(value, []).append(mistake.id)
    return wrong


@lru_cache(maxsize=256)
def _feedback(ids: tuple[str, ...], catalogue: Catalogue) -> str:
    voice = Voice(catalogue.lang, catalogue.templates)
    said = [
        voice.say(
            "exam.moodle.mistake",
            name=voice.say(f"mistakes.{id}.name"),
            what=voice.say(f"mistakes.{id}.what"),
            section=mistake_named(id).section,
        )
        for id in dict.fromkeys(ids)
    ]
    return " ".join(plain(text, catalogue) for text in said)


def _value_menu(right: dict[Key, Any], wrong: dict[Key, Wrong]) -> list[Fraction | None]:
    values = {Fraction(), *right.values(), *(value for own in wrong.values() for value in own)}
    return [*sorted(value for value in values if isinstance(value, Fraction)), None]


def _action_menu(question: Asked, key: Key, best: tuple[str, ...]) -> list[tuple[str, ...]]:
    actions = question.run.actions(str(key.subject))
    most = len(actions) if len(actions) <= _MOST_ACTIONS_IN_SETS else 1
    if len(best) > most:
        raise McexamError("exam.moodle_tie", key=str(key), limit=_MOST_ACTIONS_IN_SETS)
    menu = [chosen for size in range(1, most + 1) for chosen in combinations(actions, size)]
    # Moodle refuses a menu with one entry.
    return menu if len(menu) > 1 else [*menu, None]  # type: ignore[list-item]


def _option(value: Any, voice: Voice) -> str:
    """As a student would type it, because the responses export repeats it."""
    if isinstance(value, tuple):
        return ", ".join(value)
    if isinstance(value, Fraction):
        return Numeral.of(value).typed()
    return inline(labels.answer_text(value, voice), "text", voice.catalogue)
