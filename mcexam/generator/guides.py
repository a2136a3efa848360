"""The policy that the episodes of a variant follow."""

from collections.abc import Sequence
from typing import NamedTuple

from mcexam.generator.blueprint import Blueprint, Move
from mcexam.generator.dice import Dice
from mcexam.methods.estimate import Estimates
from mcexam.methods.method import method_for
from mcexam.methods.policies import Probabilities, argmax
from mcexam.methods.problem import Problem
from mcexam.methods.run import Run
from mcexam.methods.samples import episode_samples, returns
from mcexam.methods.work import Work
from mcexam.model.episode import Episode
from mcexam.model.exercise import Exercise
from mcexam.model.numbers import Number
from mcexam.model.progress import unreported
from mcexam.model.question import Question
from mcexam.model.settings import Policy


class Guide:
    """The moves that an episode favours. With none, it may make any.

    Only its first step makes another move and, if the guide `slips`, now and then a later one.
    """

    slips = False
    # Whether the episodes come from this very policy, so that no other move is possible.
    binds = False

    def __init__(self, favoured: Sequence[Move] = ()) -> None:
        self.favoured = favoured

    def learn(self, number: int, episode: Episode) -> None:
        """A fixed policy learns nothing."""


class Target(Guide):
    """Off-policy prediction. A blind walk would give nearly every return the weight 0."""

    slips = True


class Learner(Guide):
    """Control: after each episode the policy turns greedy, as the engine will have it."""

    def __init__(self, course: "Course", dice: Dice) -> None:
        self._run = run = course.run()
        self._Q = Estimates(run)
        self.slips = run.question.sampling is not None
        self.binds = not self.slips
        self._behaviour = Probabilities(run, "b") if self.slips else None
        self._moves = course.moves
        self._policy = {state: dice.pick(own) for state, own in course.first_choices.items()}
        self._favour()

    def learn(self, number: int, episode: Episode) -> None:
        run, Q = self._run, self._Q
        Q.learn(episode_samples(run, number, episode, returns(run, number, episode), self._chances))
        for state in list(self._policy) if self.slips else dict.fromkeys(episode.states[:-1]):
            actions = run.actions(state)
            self._policy[state] = argmax(actions, [Q.value((state, a)) for a in actions])[0]
        self._favour()

    def _favour(self) -> None:
        # A greedy action that the model never takes has no answer box, so its state is avoided.
        self.favoured = [move for move in self._policy.items() if move in self._moves]

    def _chances(self, state: str, action: str) -> tuple[Number, Number]:
        assert self._behaviour
        chosen = self._run.problem.number(int(self._policy[state] == action))
        return chosen, self._behaviour.of(state, action)


class Course(NamedTuple):
    """What the guides of all the variants share."""

    problem: Problem
    question: Question
    moves: Sequence[Move]
    # The actions that the policy, or the target, may choose in each state before any episode.
    first_choices: dict[str, list[str]]

    def run(self) -> Run:
        return Run(self.problem, self.question, method_for(self.question), Work(), unreported)

    def guide(self, dice: Dice) -> Guide:
        if self.question.topic.endswith("control"):
            return Learner(self, dice)
        return Target([(s, action) for s, own in self.first_choices.items() for action in own])


def course_of(blueprint: Blueprint) -> Course | None:
    """None if any of the model's moves is as good as any other, at every step."""
    model, moves = blueprint.model, blueprint.moves
    problem = Problem(model)
    guiding = [q for q in model.asked() if _needs_guide(q, problem.under(q).exercise)]
    if not guiding or not model.chains:
        return None
    question = min(guiding, key=lambda q: (q.topic != "control", q.topic != "off-policy-control"))
    course = Course(problem.under(question), question, moves, {})
    run = course.run()
    stated = run.exercise.pi or Policy({}, "greedy" if question.sampling else None)
    # A rule that allows every action says no more than no rule, and needs the action set.
    policy = Probabilities(run, "pi", Policy(stated.table) if stated.rule == "uniform" else stated)
    for state in dict.fromkeys(state for state, _ in moves):
        chosen = [a for s, a in moves if s == state and a and policy.known(state, a) != 0]
        if chosen or question.topic.endswith("control"):
            course.first_choices[state] = chosen or list(policy.row(state)[0])
    return course


def _needs_guide(question: Question, settings: Exercise) -> bool:
    if question.topic == "control":
        return settings.epsilon in (None, 0)
    return question.sampling is not None or question.topic == "weights"
