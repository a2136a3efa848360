"""The most that can be asked for. An exercise is to be worked on paper."""

from mcexam.generator.blueprint import Sizes
from mcexam.model.errors import McexamError
from mcexam.model.limits import MAX_WORKED_STEPS
from mcexam.model.settings import Parameter

MAX_SIZES = {"count": 5000, "states": 12, "episodes": 50, "length": 50}


def check_steps(steps: int) -> None:
    if steps > MAX_WORKED_STEPS:
        raise McexamError("generate.too_many_steps", steps=steps, limit=MAX_WORKED_STEPS)


def refuse_episode_options(sizes: Sizes, gamma: Parameter | None) -> None:
    """For an exercise with no episodes, where they would be ignored."""
    for option, value in (*sizes._asdict().items(), ("gamma", gamma)):
        if value is not None:
            raise McexamError("generate.no_episodes", option=option)
