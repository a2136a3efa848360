"""One question as the marker sees it: its right answers, and those that each mistake gives."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from mcexam.methods.answer import answer
from mcexam.methods.mistakes import Mistake
from mcexam.methods.problem import Problem
from mcexam.methods.run import Answers, Run
from mcexam.model.errors import McexamError
from mcexam.model.exercise import Exercise
from mcexam.model.limits import MAX_WORKED_STEPS
from mcexam.model.names import Key
from mcexam.model.question import Question, numbered_names

# The quantities that count as working, and the topic that asks for each.
WORKING = {"G": "returns", "rho": "weights"}
# One mistake, or two made together.
Cause = tuple[Mistake, ...]


class Part:
    """A part that is not `scored` is working that no `ask` line names."""

    def __init__(self, name: str, question: Question, problem: Problem, scored: bool) -> None:
        self.name, self.question, self.scored = name, question, scored
        self.problem = problem
        self._mistaken: dict[Cause, Answers] = {}

    @cached_property
    def settings(self) -> Exercise:
        """The exercise under this question's overrides."""
        return self.problem.exercise.changed(**self.question.overrides)

    @cached_property
    def expected(self) -> Answers:
        """What verdicts rest on. An exam puts its stored answers here."""
        return self.solved

    @cached_property
    def solved(self) -> Answers:
        """The solver's answers. Working that the exercise has no data for has none."""
        if self.scored:
            return answer(self.problem, self.question).answers
        return self.mistaken(())

    def mistaken(self, cause: Cause) -> Answers:
        """The answers of one who makes these mistakes; none if they lead nowhere."""
        if cause not in self._mistaken:
            run = self._attempt(mistakes=cause)
            self._mistaken[cause] = run.answers if run else {}
        return self._mistaken[cause]

    def worked(self, cause: Cause = ()) -> Run | None:
        """A run with its steps, if they are few enough to show."""
        short = self.settings.steps <= MAX_WORKED_STEPS
        return self._attempt(mistakes=cause, record=True) if short else None

    def following(self, own: Mapping[Key, Any]) -> Run | None:
        """The right method, applied to a student's own earlier values."""
        return self._attempt(own=own)

    def _attempt(self, **how: Any) -> Run | None:
        try:
            return answer(self.problem, self.question, **how)
        except (McexamError, ArithmeticError):  # a wrong method may well divide by zero
            return None


def parts_of(exercise: Exercise, floats: bool = False) -> dict[str, Part]:
    """The working that a student may add, then the exercise's questions, by name."""
    problem, asked = Problem(exercise, floats), exercise.asked()
    parts = {
        name: Part(name, question, problem, scored=True)
        for name, question in zip(numbered_names(asked), asked, strict=True)
        if exercise.questions or question.topic not in WORKING.values()
    }
    extra = [topic for topic in WORKING.values() if topic not in parts]
    return {topic: Part(topic, Question(topic), problem, scored=False) for topic in extra} | parts
