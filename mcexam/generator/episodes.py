"""New episodes, from a hidden MDP and under the policy that the exercise states."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from mcexam.generator.blueprint import Blueprint
from mcexam.generator.dice import Dice
from mcexam.generator.guides import Guide, Move, course_of
from mcexam.model.episode import Episode, Summary
from mcexam.model.exercise import Exercise

Path = list[Move]
# How often a step may stay in its state, and an off-policy episode leaves the target.
_STAYING, _SLIPPING = 0.3, 0.4
_WALKS = 60


class World:
    """The hidden MDP. A step may lead anywhere, and each transition has its own reward.

    A transition's reward is drawn when it is first met. In a noisy world it has two.
    """

    def __init__(self, blueprint: Blueprint, dice: Dice) -> None:
        self._blueprint, self._dice = blueprint, dice
        self._rewards: dict[tuple[Move, str, bool], Fraction] = {}

    def episode(self, path: Path, last: str, cut: bool) -> Episode:
        states = (*[state for state, _ in path], last)
        ends = len(path) - 1 + cut
        rewards = [self._reward(move, states[t + 1], t == ends) for t, move in enumerate(path)]
        actions = tuple([action for _, action in path if action])
        return Episode.as_read(states, tuple(rewards), actions or None, cut)

    def _reward(self, move: Move, following: str, ends: bool) -> Fraction:
        blueprint, dice = self._blueprint, self._dice
        outcome = (move, following, blueprint.noisy and dice.chance(0.5))
        if outcome not in self._rewards:
            self._rewards[outcome] = dice.pick(
                blueprint.last_rewards if ends else blueprint.rewards
            )
        return self._rewards[outcome]


class Walk:
    """Paths of given lengths, steered so that between them they try every move."""

    def __init__(self, drawer: "Drawer", guide: Guide, dice: Dice) -> None:
        self._drawer, self._guide, self._dice = drawer, guide, dice
        self._untried = list(drawer.required)
        self._steps_left = drawer.steps - 1
        # One episode comes back to an earlier move, or the visit rules would all agree.
        self._looping = dice.pick(drawer.longest)

    def path(self, index: int, form: Episode) -> Path:
        guide, dice, length = self._guide, self._dice, len(form.rewards)
        every = self._drawer.moves_by_form[bool(form.actions)]
        others = [move for move in every if move not in guide.favoured] if guide.slips else []
        slip = dice.below(length) if others and dice.chance(_SLIPPING) else -1
        again = 2 + dice.below(length - 2) if index == self._looping and length > 2 else -1
        path: Path = []
        for t in range(length):
            options = others if t == slip else guide.favoured or every
            if t == 0:
                options = self._openings(options, every)
            if t == again and (earlier := [move for move in path[:-1] if move in options]):
                path.append(dice.pick(earlier))
            else:
                path.append(self._move(options, path[-1][0] if path else None))
                self._steps_left -= 1
            if t >= slip:
                self._tried(path[-1])
        return path

    def _openings(self, usual: Sequence[Move], every: Sequence[Move]) -> Sequence[Move]:
        """The first step is the one chance to try a pair that the policy does not choose."""
        start, favoured = self._drawer.start, self._guide.favoured
        if favoured and self._drawer.on_pairs:
            usual = [move for move in self._untried if move not in favoured] or every
        if start is None:
            return usual
        return [move for move in usual if move[0] == start] or [m for m in every if m[0] == start]

    def _move(self, options: Sequence[Move], previous: str | None) -> Move:
        dice, untried = self._dice, self._untried
        if untried and dice.below(self._steps_left) < len(untried):
            options = [move for move in options if self._subject(move) in untried] or options
        move = dice.pick(options)
        if move[0] == previous and not dice.chance(_STAYING):
            return dice.pick([move for move in options if move[0] != previous] or options)
        return move

    def _subject(self, move: Move) -> Move:
        return move if self._drawer.on_pairs else (move[0], None)

    def _tried(self, move: Move) -> None:
        if (subject := self._subject(move)) in self._untried:
            self._untried.remove(subject)

    @property
    def complete(self) -> bool:
        return not self._untried


class Drawer:
    """Draws the episodes of a blueprint's variants."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint, model = blueprint, blueprint.model
        self._forms, self.start = model.chains, blueprint.start
        self.moves_by_form = _moves_by_form(model)
        moves = [*self.moves_by_form[False], *self.moves_by_form[True]]
        self.on_pairs = any(q.on_pairs or q.topic == "model" for q in model.asked())
        self.required = list(dict.fromkeys(m if self.on_pairs else (m[0], None) for m in moves))
        lengths = list(map(len, self._forms))
        self.steps = sum(lengths)
        loops = min(3, max(lengths, default=0))
        self.longest = [index for index, length in enumerate(lengths) if length >= loops]
        self._course = course_of(model, moves)
        self._summaries = [e for e in model.episodes if isinstance(e, Summary)]

    def episodes(self, dice: Dice, promising: "Promising") -> list[Episode | Summary]:
        chains = iter(self._chains(dice, promising) if self._forms else ())
        return [
            self._summary(form, dice) if isinstance(form, Summary) else next(chains)
            for form in self._blueprint.model.episodes
        ]

    def _chains(self, dice: Dice, promising: "Promising") -> list[Episode]:
        """The first promising walk; the last one if none is."""
        for _ in range(_WALKS):
            guide = self._course.guide(dice) if self._course else Guide()
            walk, world = Walk(self, guide, dice), World(self._blueprint, dice)
            paths, episodes = [], []
            for index, form in enumerate(self._forms):
                paths.append(walk.path(index, form))
                episodes.append(world.episode(paths[-1], self._last(form, dice), form.cut))
                if index + 1 < len(self._forms):
                    guide.learn(index + 1, episodes[-1])
            if walk.complete and promising(paths, guide.favoured):
                break
        return episodes

    def _last(self, form: Episode, dice: Dice) -> str:
        left = self._blueprint.model.left_states
        return dice.pick(left) if form.cut and form.states[-1] in left else form.states[-1]

    def _summary(self, form: Summary, dice: Dice) -> Summary:
        """Steps are drawn from the model's own. First steps stay first: they share a state."""
        G = dice.pick(self._blueprint.returns)
        if form.rho is not None:
            return Summary(G, rho=dice.pick([s.rho for s in self._summaries if s.rho is not None]))
        if not form.pi:
            return Summary(G)
        alike = [s for s in self._summaries if s.pi and bool(s.b) == bool(form.b)]
        steps = [list(zip(s.pi or (), s.b or s.pi or (), strict=True)) for s in alike]
        later = [step for own in steps for step in own]
        drawn = [dice.pick(steps)[0], *(dice.pick(later) for _ in form.pi[1:])]
        pi, b = zip(*drawn, strict=True)
        return Summary(G, pi, b if form.b else None)


# Whether paths are worth the engine's time, given the moves that the target favours.
Promising = Callable[[Sequence[Path], Sequence[Move]], bool]


def _moves_by_form(model: Exercise) -> dict[bool, list[Move]]:
    """The moves of the episodes without actions, and of those with them."""
    bare = (state for e in model.chains if not e.actions for state in e.states[:-1])
    return {False: [(state, None) for state in dict.fromkeys(bare)], True: [*model.taken_pairs]}
