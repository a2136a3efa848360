"""What all the variants of an exercise have in common."""

from fractions import Fraction
from typing import NamedTuple

from mcexam.model.exercise import Exercise

# A state and the action taken there; None where episodes have no actions.
Move = tuple[str, str | None]


class Blueprint(NamedTuple):
    """Variants keep the model's settings and questions, and the size and form of its episodes."""

    model: Exercise
    moves: tuple[Move, ...] = ()
    # What is drawn from: for a step, and for a summary's return or an entry of a Q table.
    rewards: tuple[Fraction, ...] = ()
    values: tuple[Fraction, ...] = ()
    # The state that every episode starts from, if there is one.
    start: str | None = None
    # Whether one transition may pay different rewards.
    noisy: bool = False
    # Whether the questions are rival estimates, which must then differ.
    compares: bool = False


class Sizes(NamedTuple):
    """What the user fixed. `length` is the number of steps of every episode."""

    states: int | None = None
    episodes: int | None = None
    length: int | None = None

    def lengths(self, usual: tuple[int, ...]) -> list[int]:
        """Each episode's steps: the usual ones, repeated or cut short, unless they are fixed."""
        count = self.episodes or len(usual)
        return [self.length or usual[index % len(usual)] for index in range(count)]
