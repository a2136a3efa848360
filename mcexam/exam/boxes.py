"""What an exercise asks a student to fill in: the boxes of a sheet, and the gaps in Moodle."""

from collections.abc import Iterator
from typing import NamedTuple

from mcexam.exam.limits import MAX_BOXES
from mcexam.explain import labels
from mcexam.explain.document import Text
from mcexam.explain.voice import Voice
from mcexam.methods.run import Run
from mcexam.model.errors import McexamError
from mcexam.model.names import Key
from mcexam.solution import Solution


class Asked(NamedTuple):
    """One question, with its keys in the order of their boxes.

    It is not `scored` if it is working that no `ask` line names.
    """

    position: int
    name: str
    run: Run
    keys: list[Key]
    scored: bool

    @property
    def is_theory(self) -> bool:
        return self.run.question.topic == "theory"

    def title(self, voice: Voice) -> Text:
        title = labels.question_title(self.run.question, voice)
        return title if self.scored else voice.say("exam.sheet.unscored", title=title)

    def label(self, key: Key, voice: Voice) -> Text:
        if self.is_theory:
            return voice.say("exam.sheet.claim", number=self.position)
        return labels.key_label(key, self.run.exercise, voice)


def asked(solution: Solution) -> list[Asked]:
    """The order follows from the statement alone, so it tells nothing about the answers."""
    questions = list(_questions(solution))
    if not 0 < (count := sum(len(question.keys) for question in questions)) <= MAX_BOXES:
        raise McexamError("exam.box_count", boxes=count, limit=MAX_BOXES)
    return questions


def _questions(solution: Solution) -> Iterator[Asked]:
    for position, (name, result) in enumerate(solution.items(), 1):
        question = result.question
        if question.topic == "model":  # it has a key only for each transition that happened
            raise McexamError("exam.telling_boxes", question.origin, question=name)
        scored = not solution.exercise.is_only_working(question)
        # Returns and weights are found backwards, and written forwards.
        keys = sorted(result.run.answers, key=lambda key: (key.episode or 0, key.t or 0))
        yield Asked(position, name, result.run, keys, scored)
