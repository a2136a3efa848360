"""One student's mark: each box against the answer stored for it, then the rules."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from mcexam.exam.record import RECORD, Exam, Part, StoredAnswer, Variant
from mcexam.gradebook.rules import Rules
from mcexam.gradebook.scripts import Response, Script
from mcexam.marking import Marker, Report
from mcexam.marking.report import CREDIT, Marked
from mcexam.marking.values import Given, read_answer
from mcexam.methods.arithmetic import as_json
from mcexam.model.errors import McexamError
from mcexam.model.names import Key

# A date that a spreadsheet shows as a number counts the days from 1900: these are 2000 to 2063.
_DATE_SERIALS = range(36_526, 60_000)
_EMPTY = Response("")


class Box(NamedTuple):
    """`status` is the verdict, or `void`, or `marker` where the credit is the marker's own.

    A box that does not count, being void or working that was not asked for, has no `credit`.
    """

    number: str
    marked: Marked
    key: Key
    response: Response
    status: str
    credit: Fraction | None

    def to_dict(self) -> dict[str, Any]:
        item = self.marked.item(self.key).to_dict()
        own = {"given": self.response.text or None, "verdict": self.status}
        return {"box": self.number, **item, **own, "credit": as_json(self.credit)}


class Work(NamedTuple):
    """One exercise of one student."""

    part: Part
    variant: Variant
    report: Report
    boxes: list[Box]

    @property
    def points(self) -> Fraction:
        """The boxes that count share the exercise's points. If all are void, it is given whole."""
        credits = [box.credit for box in self.boxes if box.credit is not None]
        return self.part.points * (sum(credits, Fraction(0)) / len(credits) if credits else 1)


class Mark(NamedTuple):
    """`total` is in points, rounded if the rules say so."""

    id: str
    name: str
    exercises: list[Work]
    total: Fraction

    @property
    def boxes(self) -> list[Box]:
        return [box for work in self.exercises for box in work.boxes]

    def to_dict(self) -> dict[str, Any]:
        exercises = [
            {
                "code": work.variant.code,
                "points": as_json(work.points),
                "items": [box.to_dict() for box in work.boxes],
            }
            for work in self.exercises
        ]
        return {
            "id": self.id,
            "name": self.name,
            "total": as_json(self.total),
            "exercises": exercises,
        }


class Examiner:
    """Marks the scripts of one exam. Students who share a variant share its Marker."""

    def __init__(self, exam: Exam, rules: Rules) -> None:
        self.exam, self.rules = exam, rules
        self._credit = {**CREDIT, "carried": rules.carried}
        self._markers: dict[str, tuple[Marker, list[Key]]] = {}

    def mark(self, script: Script) -> Mark:
        given = zip(self.exam.parts, script.variants, strict=True)
        works = [self._work(part, variant, script.responses) for part, variant in given]
        total = sum((work.points for work in works), Fraction(0))
        return Mark(script.id, script.name, works, self.rules.rounded(total, self.exam.points))

    def _work(self, part: Part, variant: Variant, responses: Mapping[str, Response]) -> Work:
        if variant.code not in self._markers:
            rules = self.rules
            marker = Marker(variant.exercise, tolerance=rules.tolerance, conventions=rules.accept)
            self._markers[variant.code] = marker, list(_stored_keys(marker, variant))
        marker, keys = self._markers[variant.code]
        typed = [_meant(responses.get(a.box, _EMPTY), a, variant) for a in variant.answers]
        entries = list(zip(variant.answers, keys, typed, strict=True))
        answers: dict[str, dict[Key, Given | str]] = {}
        for stored, key, response in entries:
            right = marker.parts[stored.ask].expected[key]
            answers.setdefault(stored.ask, {})[key] = _given(response, right)
        report = marker.mark(answers)
        questions = {marked.part.name: marked for marked in report.questions}
        boxes = [
            self._box(stored.box, questions[stored.ask], key, response)
            for stored, key, response in entries
            if stored.ask in questions and key in questions[stored.ask].verdicts
        ]
        return Work(part, variant, report, boxes)

    def _box(self, number: str, marked: Marked, key: Key, response: Response) -> Box:
        status: str = marked.verdicts[key]
        credit: Fraction | None = self._credit.get(status, Fraction(0))
        if number in self.rules.void:
            status, credit = "void", None
        elif response.credit is not None:
            status, credit = "marker", response.credit
        return Box(number, marked, key, response, status, credit if marked.part.scored else None)


def _stored_keys(marker: Marker, variant: Variant) -> Iterator[Key]:
    """Each box's key. The stored answers become the marker's, whatever the solver says today."""
    solved = {
        (name, str(key)): (key, value)
        for name in {stored.ask for stored in variant.answers} & marker.parts.keys()
        for key, value in marker.parts[name].expected.items()
    }
    damaged = McexamError("exam.damaged_record", path=RECORD, field=variant.code)
    answers: dict[str, dict[Key, Any]] = {}
    for stored in variant.answers:
        if (stored.ask, stored.key) not in solved:
            raise damaged
        key, value = solved[stored.ask, stored.key]
        if as_json(value) != stored.answer:
            given = read_answer(stored.answer, key, marker.parts[stored.ask].settings)
            if given is None or given.cause:
                raise damaged
            value = given.value
        answers.setdefault(stored.ask, {})[key] = value
        yield key
    for name, own in answers.items():
        marker.parts[name].expected = own


def _meant(response: Response, stored: StoredAnswer, variant: Variant) -> Response:
    """What only the box can tell: that a number is a date, `90%` a probability, `ok` an action."""
    text = response.text
    if response.cause == "percent" and stored.key.startswith("pi("):
        return Response(text)
    if len(text) == 5 and text.isdecimal() and int(text) in _DATE_SERIALS:
        right = stored.value
        small = not isinstance(right, Fraction) or abs(right) < 1000
        return Response(text, cause="date") if small else response
    if response.credit is not None and isinstance(stored.answer, list):
        named = (*variant.exercise.actions, *variant.exercise.named_actions)
        return Response(text) if text.lower() in map(str.lower, named) else response
    return response


def _given(response: Response, right: Any) -> Given | str:
    """Full credit vouches for the right value; partial credit says nothing of what was written."""
    if response.cause:
        return Given(response.text, cause=response.cause)
    if response.credit is None:
        return response.text
    return Given(response.text, right) if response.credit == 1 else ""
