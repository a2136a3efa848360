"""Which mistakes reproduce a student's answers to one question."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from mcexam.marking.limits import MAX_PAIR_STEPS
from mcexam.marking.part import Cause, Part
from mcexam.marking.values import Given
from mcexam.methods.method import method_for
from mcexam.methods.mistakes import applicable
from mcexam.methods.run import Answers
from mcexam.model.names import Key

# The readable answers that a student gave to one question.
Readable = Mapping[Key, Given]


class Diagnosis(NamedTuple):
    """Every cause that fits. It is not `thorough` where a log was too long to try pairs on."""

    causes: tuple[Cause, ...] = ()
    thorough: bool = True

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(mistake.id for cause in self.causes for mistake in cause))


def diagnose(part: Part, given: Readable, tolerance: Fraction) -> Diagnosis:
    """For a question with a wrong answer: single mistakes, or pairs if no single one fits."""
    if _fitting([()], part, given, tolerance):  # then so would any mistake that changes nothing
        return Diagnosis()
    if fitting := _fitting(singles(part), part, given, tolerance):
        return Diagnosis(fitting)
    candidates = pairs(part)
    if len(candidates) * part.settings.steps > MAX_PAIR_STEPS:
        return Diagnosis(thorough=False)
    return Diagnosis(_fitting(candidates, part, given, tolerance))


def singles(part: Part) -> list[Cause]:
    return [(mistake,) for mistake in applicable(part.question, part.problem.exercise)]


def pairs(part: Part) -> list[Cause]:
    """Two mistakes can be made together only if they replace different roles."""
    right = method_for(part.question)
    return [
        first + second
        for first, second in combinations(singles(part), 2)
        if first[0].roles(right).keys().isdisjoint(second[0].roles(right))
    ]


def matching(given: Readable, answers: Answers, tolerance: Fraction) -> set[Key]:
    """The keys on which the student agrees with these answers."""
    return {key for key in given.keys() & answers if given[key].matches(answers[key], tolerance)}


def _fitting(
    candidates: Iterable[Cause], part: Part, given: Readable, tolerance: Fraction
) -> tuple[Cause, ...]:
    fitting: dict[tuple[str, ...], Cause] = {}
    for cause in candidates:
        answers = part.mistaken(cause)
        if all(key in answers and given[key].matches(answers[key], tolerance) for key in given):
            fitting.setdefault(tuple(mistake.id for mistake in cause), cause)
    return tuple(fitting.values())
