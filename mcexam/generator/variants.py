"""One draw from a blueprint: episodes from a hidden MDP, summaries, tables or statements."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from mcexam.generator.blueprint import Blueprint, Move
from mcexam.generator.dice import Dice
from mcexam.generator.guides import Guide, course_of
from mcexam.generator.walks import Terrain, Walk
from mcexam.model.episode import Episode, Summary
from mcexam.model.exercise import Exercise
from mcexam.model.question import Question
from mcexam.model.settings import Policy


class World:
    """The hidden MDP. A step may lead to any state, and each transition has its own reward.

    That reward is drawn when the transition is first met. In a noisy world there are two.
    """

    def __init__(self, blueprint: Blueprint, dice: Dice) -> None:
        self._blueprint, self._dice = blueprint, dice
        self._rewards: dict[tuple[Move, str, bool], Fraction] = {}

    def episode(self, path: Sequence[Move], form: Episode) -> Episode:
        last, live = form.states[-1], self._blueprint.model.left_states
        states = (*[state for state, _ in path], self._dice.pick(live) if last in live else last)
        rewards = [self._reward(move, states[t]) for t, move in enumerate(path, 1)]
        actions = tuple([action for _, action in path if action])
        return Episode.as_read(states, tuple(rewards), actions or None, form.cut)

    def _reward(self, move: Move, following: str) -> Fraction:
        blueprint, dice = self._blueprint, self._dice
        outcome = (move, following, blueprint.noisy and dice.chance(0.5))
        if outcome not in self._rewards:
            self._rewards[outcome] = dice.pick(blueprint.rewards)
        return self._rewards[outcome]


class Drawer:
    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint, self._model = blueprint, blueprint.model
        self._terrain, self._course = Terrain(blueprint), course_of(blueprint)
        self._summaries = [e for e in self._model.episodes if isinstance(e, Summary)]
        self._statements = sum(question.topic == "theory" for question in self._model.questions)

    def variant(self, dice: Dice) -> Exercise:
        model = self._model
        drawn: dict[str, Any]
        drawn = {"episodes": self._episodes(dice)} if model.episodes else self._tables(dice)
        if self._statements:
            drawn["questions"] = self._questions(dice)
        return model.changed(**drawn)

    def _episodes(self, dice: Dice) -> list[Episode | Summary]:
        chains = self._chains(dice)
        return [
            self._summary(form, dice) if isinstance(form, Summary) else next(chains)
            for form in self._model.episodes
        ]

    def _chains(self, dice: Dice) -> Iterator[Episode]:
        guide = self._course.guide(dice) if self._course else Guide()
        walk, world = Walk(self._terrain, guide, dice), World(self._blueprint, dice)
        for index, form in enumerate(self._model.chains):
            episode = world.episode(walk.path(index), form)
            yield episode
            guide.learn(index + 1, episode)

    def _summary(self, form: Summary, dice: Dice) -> Summary:
        """Its steps are some of the model's. First steps stay first, since they share a state."""
        G = dice.pick(self._blueprint.values)
        if form.rho is not None:
            return Summary(G, rho=dice.pick([s.rho for s in self._summaries if s.rho is not None]))
        if not form.pi:
            return Summary(G)
        alike = [s for s in self._summaries if s.pi and bool(s.b) == bool(form.b)]
        steps = [list(zip(s.pi or (), s.b or s.pi or (), strict=True)) for s in alike]
        later = [step for own in steps for step in own]
        pi, b = zip(dice.pick(steps)[0], *(dice.pick(later) for _ in form.pi[1:]), strict=True)
        return Summary(G, pi, b if form.b else None)

    def _tables(self, dice: Dice) -> dict[str, Any]:
        """With no episodes, the data are the Q table or else the policies."""
        model, Q = self._model, self._model.Q
        if Q.entries:
            entries = {pair: dice.pick(self._blueprint.values) for pair in Q.entries}
            return {"Q": Q._replace(entries=entries)}
        policies = {"pi": model.pi, "b": model.b}
        return {name: self._dealt(policy, dice) for name, policy in policies.items() if policy}

    def _dealt(self, policy: Policy, dice: Dice) -> Policy:
        """Each state's probabilities go to other actions."""
        table = {}
        for state, row in policy.table.items():
            actions = self._model.listed_actions(state) or self._model.named_actions
            dealt = dict(zip(dice.shuffled(actions), row.values(), strict=False))
            table[state] = {action: dealt[action] for action in actions if action in dealt}
        return policy._replace(table=table)

    def _questions(self, dice: Dice) -> list[Question]:
        from mcexam.generator.theory import statements

        ids = iter(statements(self._statements, dice))
        return [
            Question("theory", statement=next(ids)) if question.topic == "theory" else question
            for question in self._model.questions
        ]
