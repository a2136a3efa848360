"""From options to exercises: draw, judge, and draw again."""

from contextlib import suppress
from os import PathLike, urandom

from mcexam.generator.blueprint import Sizes
from mcexam.generator.dice import Dice
from mcexam.generator.episodes import Drawer
from mcexam.generator.guides import DeadEnd
from mcexam.generator.kinds import blueprint_of, theory_blueprint
from mcexam.generator.qualities import LARGE, Judge
from mcexam.model.errors import McexamError
from mcexam.model.exercise import Exercise
from mcexam.model.numbers import NumberLike
from mcexam.model.settings import parameter

MAX_COUNT = 5000
Like = Exercise | str | PathLike[str]


def new_seed() -> int:
    return int.from_bytes(urandom(6))


def generate(
    kind: str = "prediction",
    *,
    seed: int | str | None = None,
    difficulty: str = "medium",
    like: Like | None = None,
    states: int | None = None,
    episodes: int | None = None,
    length: int | None = None,
    gamma: NumberLike | None = None,
) -> Exercise:
    recipe = Recipe(
        kind,
        difficulty=difficulty,
        like=like,
        states=states,
        episodes=episodes,
        length=length,
        gamma=gamma,
    )
    return recipe.draw(new_seed() if seed is None else seed)


class Recipe:
    def __init__(
        self,
        kind: str = "prediction",
        difficulty: str = "medium",
        like: Like | None = None,
        states: int | None = None,
        episodes: int | None = None,
        length: int | None = None,
        gamma: NumberLike | None = None,
    ) -> None:
        sizes = Sizes(states, episodes, length)
        discount = None if gamma is None else parameter("gamma", gamma)
        if like is not None:
            from mcexam.generator.like import blueprint_like
            from mcexam.parser import load

            self.blueprint = blueprint_like(
                like if isinstance(like, Exercise) else load(like), sizes, discount
            )
        elif kind == "theory":
            self.blueprint = theory_blueprint(difficulty)
        else:
            self.blueprint = blueprint_of(kind, difficulty, sizes, discount)
        self.drawer, self.judge = Drawer(self.blueprint), Judge(self.blueprint)
        self.waived = {LARGE} if difficulty == "hard" or like or gamma is not None else set()

    def draw(self, seed: int | str) -> Exercise:
        dice = Dice(seed)
        model = self.blueprint.model
        if not model.episodes:
            from mcexam.methods.theory import bank
            from mcexam.model.question import Question

            return model.changed(
                questions=[
                    Question("theory", statement=id)
                    for id in dice.shuffled(bank())[: len(model.questions)]
                ]
            )
        for _ in range(3000):
            with suppress(DeadEnd):
                exercise = model.changed(episodes=self.drawer.episodes(dice, lambda p, f: True))
                if not any(self.judge.flaws(exercise, self.waived)):
                    return exercise
        raise McexamError("generate.impossible")
