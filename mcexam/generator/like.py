"""A blueprint from a user's own exercise."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import cycle, islice
from math import gcd, lcm
from typing import Any

from mcexam.generator.blueprint import Blueprint, Sizes
from mcexam.model.episode import Episode, Summary
from mcexam.model.errors import McexamError
from mcexam.model.exercise import Exercise
from mcexam.model.settings import Parameter
from mcexam.solution import solve

# The numbers that a title may hold without describing the data: `Esercizio 10.2`, `(§5)`.
_NUMBERING = re.compile(r"^\W*\w+\.? [0-9.]+|§ ?[0-9.]+")


def blueprint_like(exercise: Exercise, sizes: Sizes, gamma: Parameter | None) -> Blueprint:
    model = solve(exercise, gamma=gamma).exercise
    if sizes.states not in (None, len(model.left_states)):
        raise McexamError("generate.like_keeps_states", count=len(model.left_states))
    if not model.episodes and (sizes.episodes or sizes.length):
        raise McexamError("generate.no_sizes", option="episodes" if sizes.episodes else "length")
    chains = model.chains
    inner = [reward for episode in chains for reward in episode.rewards[:-1]]
    rewards = _around([*inner, *(episode.rewards[-1] for episode in chains)], range(-2, 5))
    paid_at_the_end = len(inner) > 2 and not any(inner)
    starts = {episode.states[0] for episode in chains}
    returns = [episode.G for episode in model.episodes if isinstance(episode, Summary)]
    return Blueprint(
        _without_prose(_resized(model, sizes)),
        (Fraction(0),) if paid_at_the_end else rewards,
        rewards,
        _around(returns or list(model.Q.entries.values()), range(-6, 16), largest_unit=1),
        start=chains[0].states[0] if len(starts) == 1 and _start_matters(model) else None,
        noisy=_noisy(chains),
    )


def _start_matters(model: Exercise) -> bool:
    """One episode alone shows no rule, unless a question singles out states."""
    return len(model.chains) > 1 or any(question.subjects for question in model.questions)


def _around(
    numbers: Sequence[Fraction], multiples: range, largest_unit: int = 100
) -> tuple[Fraction, ...]:
    """The file's numbers, and small multiples of the unit that they share."""
    top, bottom = gcd(*(n.numerator for n in numbers)), lcm(*(n.denominator for n in numbers))
    unit = Fraction(top if 0 < top <= largest_unit else 1, bottom)
    return tuple(sorted({*numbers, *(unit * multiple for multiple in multiples)}))


def _noisy(chains: Sequence[Episode]) -> bool:
    paid: dict[object, Fraction] = {}
    return any(
        paid.setdefault((e.states[t : t + 2], e.actions and e.actions[t]), reward) != reward
        for e in chains
        for t, reward in enumerate(e.rewards)
    )


def _without_prose(model: Exercise) -> Exercise:
    """Any sentence may describe the old episodes, and the statement is complete without it."""
    quotes_data = re.search(r"[0-9=]", _NUMBERING.sub("", model.title or ""))
    title = None if quotes_data else model.title
    return model.changed(title=title, prose=(), mentions=(), origins=None)


def _resized(model: Exercise, sizes: Sizes) -> Exercise:
    if not (sizes.episodes or sizes.length):
        return model
    lengths = sizes.lengths(tuple(map(len, model.episodes)))
    return model.changed(episodes=list(map(_stretched, cycle(model.episodes), lengths)))


def _stretched(episode: Episode | Summary, length: int) -> Episode | Summary:
    def repeated(items: Sequence[object] | None) -> list[Any] | None:
        return list(islice(cycle(items), length)) if items else None

    if isinstance(episode, Summary):
        return Summary(episode.G, repeated(episode.pi), repeated(episode.b), episode.rho)
    states = [*islice(cycle(episode.states[:-1]), length), episode.states[-1]]
    return Episode(states, [0] * length, repeated(episode.actions), episode.cut)
