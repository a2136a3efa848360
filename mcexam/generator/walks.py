"""The states and actions of new episodes, steered towards those that make a good exercise."""

from collections.abc import Sequence

from mcexam.generator.blueprint import Blueprint, Move
from mcexam.generator.dice import Dice
from mcexam.generator.guides import Guide

# How often a step that picks its own state again keeps it.
_STAYING = 0.3
# How often an off-policy episode leaves the target, apart from the one that is meant to.
_SLIPPING = 0.1
_NEVER = -1


class DeadEnd(Exception):
    """This draw cannot be finished."""


class Terrain:
    """What every walk of one blueprint has to cover."""

    def __init__(self, blueprint: Blueprint) -> None:
        model, self.start = blueprint.model, blueprint.start
        asked = model.asked()
        self.on_pairs = any(q.on_pairs or q.topic == "model" for q in asked)
        self.lengths = list(map(len, model.chains))
        self.moves = [
            [move for move in blueprint.moves if bool(move[1]) == bool(episode.actions)]
            for episode in model.chains
        ]
        self.subjects = list(dict.fromkeys(map(self.subject, blueprint.moves)))
        # Where one state alone is asked about, the episodes are built around it.
        singled = {subject for q in asked for subject in q.subjects or self.subjects}
        self.focus = singled.pop() if len(singled) == 1 and not self.on_pairs else None

    def subject(self, move: Move) -> Move | str:
        return move if self.on_pairs else move[0]


class Walk:
    """One variant's paths. Between them they try every state, or every pair.

    Three episodes get a part, without which some mistakes would go unseen. One comes back to an
    earlier move, one slips off the target policy, and one misses the state that is asked about.
    """

    def __init__(self, terrain: Terrain, guide: Guide, dice: Dice) -> None:
        self._terrain, self._guide, self._dice = terrain, guide, dice
        self._untried = list(terrain.subjects)
        lengths = terrain.lengths
        spare = sum(lengths) > len(self._untried)
        self._steps_left = sum(lengths) - spare
        order, enough = dice.shuffled(range(len(lengths))), min(3, max(lengths))
        looping = next(index for index in order if lengths[index] >= enough)
        order.remove(looping)
        self._looping = looping if spare and enough > 1 else _NEVER
        self._slipping = order[0] if order else _NEVER
        can_miss = terrain.focus and not terrain.start and len(order) > guide.slips
        self._missing = order[-1] if can_miss else _NEVER

    def path(self, index: int) -> list[Move]:
        terrain, dice, favoured = self._terrain, self._dice, self._guide.favoured
        every, length = terrain.moves[index], terrain.lengths[index]
        if self._guide.binds and length > 1 and not favoured:
            raise DeadEnd
        first, again = self._loop(length) if index == self._looping else (_NEVER, _NEVER)
        if terrain.focus and index not in (self._looping, self._missing):
            # Only a visit after t = 0 shows whether discounts and weights start from it.
            late = index != self._slipping and length > 1
            first = 0 if terrain.start == terrain.focus else late + dice.below(length - late)
        slip = self._slip(index, max(first, 0) if terrain.focus else terrain.on_pairs, length)
        path: list[Move] = []
        for t in range(length):
            options = favoured or every
            if t == slip:
                options = [move for move in every if move not in favoured] or every
            if t == 0:
                options = self._openings(options, every)
            if terrain.focus and (t <= first or index == self._missing):
                options = [m for m in options if (m[0] == terrain.focus) == (t == first)] or options
            if t == again and path[first] in options:
                path.append(path[first])
            else:
                path.append(self._move(options, path[-1][0] if path else None))
                self._steps_left -= 1
            # A pair is only estimated from a visit that no slip follows.
            if (subject := terrain.subject(path[-1])) in self._untried and (
                t >= slip or not terrain.on_pairs
            ):
                self._untried.remove(subject)
        return path

    def _loop(self, length: int) -> tuple[int, int]:
        """When a move is made, and when it is made again: not at once, if there is room."""
        terrain = self._terrain
        # An exploring first move is one that the policy would not repeat.
        earliest = int(terrain.on_pairs and bool(self._guide.favoured) and length > 2)
        gap = min(2, length - 1 - earliest)
        pinned = terrain.focus and terrain.focus == terrain.start
        first = 0 if pinned else earliest + self._dice.below(length - gap - earliest)
        return first, first + gap + self._dice.below(length - gap - first)

    def _slip(self, index: int, earliest: int, length: int) -> int:
        """The time at which the episode leaves the target, if it does."""
        if not self._guide.slips or index == self._looping or earliest >= length:
            return _NEVER
        sure = index == self._slipping
        if sure or self._dice.chance(0.5 if index == self._missing else _SLIPPING):
            return earliest + self._dice.below(length - earliest)
        return _NEVER

    def _openings(self, usual: Sequence[Move], every: Sequence[Move]) -> Sequence[Move]:
        """The first step is the chance to try a pair that the policy does not choose."""
        start, favoured = self._terrain.start, self._guide.favoured
        if favoured and self._terrain.on_pairs:
            usual = [m for m in every if m in self._untried and m not in favoured] or every
        if start is None:
            return usual
        return [move for move in usual if move[0] == start] or [m for m in every if m[0] == start]

    def _move(self, options: Sequence[Move], previous: str | None) -> Move:
        dice, untried, subject = self._dice, self._untried, self._terrain.subject
        if untried and dice.below(self._steps_left) < len(untried):
            options = [move for move in options if subject(move) in untried] or options
        move = dice.pick(options)
        if move[0] == previous and not dice.chance(_STAYING):
            return dice.pick([move for move in options if move[0] != previous] or options)
        return move
