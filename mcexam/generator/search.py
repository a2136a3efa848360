"""Drawing until a variant has no flaw, and finding out beforehand whether one ever will."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from mcexam.generator.blueprint import Blueprint
from mcexam.generator.dice import Dice
from mcexam.generator.guides import DeadEnd
from mcexam.generator.qualities import FLAWS, LARGE, REFUSED, UNFAIR, Judge
from mcexam.generator.variants import Drawer
from mcexam.model.exercise import Exercise

# Options are within reach if this many trial draws pass. Trials stop after about this many steps
# in all, and a real search after _PATIENCE times as many draws.
_PASSES, _TRIAL_STEPS, _PATIENCE = 4, 2500, 20
_FEWEST_TRIALS, _MOST_TRIALS = 20, 300


class Unreachable(Exception):
    """No draw, or too few, came without flaws. `flaw` was the commonest."""

    def __init__(self, flaws: Counter[str]) -> None:
        self.flaw = flaws.most_common(1)[0][0] if flaws else UNFAIR


class Search:
    """`waived` holds the flaws that are let through."""

    def __init__(self, blueprint: Blueprint, bounded: bool) -> None:
        self._drawer, self._judge = Drawer(blueprint), Judge(blueprint)
        self.waived = [] if bounded else [LARGE]
        affordable = _TRIAL_STEPS // max(blueprint.model.steps, 1)
        self._trials = min(max(affordable, _FEWEST_TRIALS), _MOST_TRIALS)

    def find(self, dice: Dice) -> Exercise:
        return next(self._passing(dice, self._trials * _PATIENCE))

    def require(self) -> None:
        """Raise Unreachable unless flawless variants are within reach."""
        self._reconsider_bound()
        list(islice(self._passing(_trial_dice(), self._trials), _PASSES))

    def settle(self) -> None:
        """Waive the least that leaves variants within reach, as a user's own file may need."""
        with suppress(Unreachable):
            return self.require()
        trials = list(self._drawn(_trial_dice(), self._trials))
        self._judge.adopt_commonest_shape(trials)
        found = [set(self._judge.flaws(variant, self.waived)) for variant in trials]
        for flaws in sorted(found, key=_gravity):
            if flaws.isdisjoint((REFUSED, UNFAIR)) and sum(map(flaws.issuperset, found)) >= _PASSES:
                self.waived += sorted(flaws)
                return None
        raise Unreachable(Counter(flaw for flaws in found for flaw in sorted(flaws)))

    def _reconsider_bound(self) -> None:
        """What the user fixed waives the bound on numbers, unless it is still easy to keep."""
        if LARGE not in self.waived:
            trials = self._drawn(_trial_dice(), _FEWEST_TRIALS)
            mistakes = [mistake.id for mistake in self._judge.mistakes]
            large = [LARGE in self._judge.flaws(variant, mistakes) for variant in trials]
            self.waived += [LARGE] if sum(large) > 3 * len(large) // 4 else []

    def _passing(self, dice: Dice, draws: int) -> Iterator[Exercise]:
        failures: Counter[str] = Counter()
        for variant in self._drawn(dice, draws):
            if flaw := next(self._judge.flaws(variant, self.waived), None):
                failures[flaw] += 1
            else:
                yield variant
        raise Unreachable(failures)

    def _drawn(self, dice: Dice, draws: int) -> Iterator[Exercise]:
        for _ in range(draws):
            try:
                variant = self._drawer.variant(dice)
            except DeadEnd:
                continue
            yield variant


def _trial_dice() -> Dice:
    """Always the same, so that what the trials decide depends on the options alone."""
    return Dice("trials")


def _gravity(flaws: set[str]) -> tuple[list[bool], int, list[str]]:
    return [flaw in flaws for flaw in FLAWS], len(flaws), sorted(flaws)
