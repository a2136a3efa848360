"""One question being answered: its problem, its method and its work, and the settings it needs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from mcexam.methods import formulas
from mcexam.methods.arithmetic import symbol
from mcexam.methods.method import Method
from mcexam.methods.problem import Problem
from mcexam.methods.work import Work
from mcexam.model import limits
from mcexam.model.episode import Episode, Summary
from mcexam.model.errors import McexamError, near_miss
from mcexam.model.names import Key, Subject
from mcexam.model.numbers import Number
from mcexam.model.progress import Progress
from mcexam.model.question import Question
from mcexam.model.settings import GLIE

# A number; None for no estimate; true or false; or the best actions.
Answer = Any
Answers = dict[Key, Answer]


class Run:
    """With `narrow`, a state whose actions are not listed has only those named with it."""

    def __init__(
        self,
        problem: Problem,
        question: Question,
        method: Method,
        work: Work,
        progress: Progress,
        narrow: bool = False,
    ) -> None:
        self.problem, self.exercise = problem, problem.exercise
        self.question, self.method, self.work = question, method, work
        self.step, self.quantity = work.step, question.quantity
        self.progress, self.narrow = progress, narrow
        self.answers: Answers = {}
        # What each mean was divided by in the end: its samples, or their weights.
        self.divisors: dict[Subject, Number] = {}
        # π(a|s) and b(a|s), once their coverage has been checked.
        self.chances: Callable[[str, str], tuple[Number, Number]] | None = None
        # The states whose set of actions had to be assumed.
        self.assumed: dict[str, None] = {}

    def refusal(self, id: str, /, **slots: object) -> McexamError:
        """An error of the question itself."""
        episodes = self.exercise.episodes
        where = self.question.origin or (episodes[0].where() if episodes else None)
        return McexamError(id, where, question=self.question.name, **slots)

    # Settings

    @cached_property
    def gamma(self) -> Number:
        if any(len(episode) > 1 or episode.cut for episode in self.exercise.chains):
            self.require_read("gamma")
        if self.exercise.gamma is None or not self.method.discounts_at_all:
            return self.problem.one
        return self._parameter("gamma")

    @cached_property
    def alpha(self) -> Number:
        return self._parameter("alpha")

    def epsilon(self, after_episodes: int) -> Number:
        if self.exercise.epsilon != GLIE:
            return self._parameter("epsilon")
        if not after_episodes:
            raise self.refusal("methods.glie_without_episodes")
        key = ("epsilon", None, after_episodes, None)
        return self.step(key, formulas.glie_epsilon, self.problem.number(after_episodes))

    def _parameter(self, name: str) -> Number:
        value = getattr(self.exercise, name)
        if value is None:
            raise self.refusal("methods.missing_parameter", name=name, example=Fraction(1, 10))
        return self.problem.number(value) if isinstance(value, Fraction) else symbol(name)

    def require_read(self, setting: str) -> None:
        """This setting is about to enter an answer, so no sentence may have given it in vain."""
        for mention in self.exercise.mentions:
            if mention.setting == setting:
                raise McexamError("methods.unread_number", mention.where, line=mention.line)

    # Actions

    def actions(self, state: str) -> Sequence[str]:
        if listed := self.exercise.listed_actions(state):
            return listed
        named = self.exercise.named_actions
        if not named:
            raise self.refusal("methods.needs_action_list", actions="a1, a2")
        own = self.problem.own_actions.get(state, named)
        if len(own) < len(named):
            self.assumed[state] = None
        return [action for action in named if action in own] if self.narrow else named

    def action_count(self, state: str) -> Number:
        """|A(s)|, which the actions that happen to be named cannot tell."""
        if not (self.exercise.listed_actions(state) or self.problem.tabled_actions):
            actions = ", ".join(self.exercise.named_actions) or "a1, a2"
            raise self.refusal("methods.needs_action_list", actions=actions)
        return self.problem.number(len(self.actions(state)))

    # What the answers are about

    @cached_property
    def subjects(self) -> Sequence[Subject]:
        """The states or pairs to estimate."""
        every: Sequence[Subject] = (
            self.problem.pairs if self.question.on_pairs else self.problem.states
        )
        for subject in self.question.subjects:
            self._check_subject(subject)
        return self.question.subjects or every

    def _check_subject(self, subject: Subject) -> None:
        state = subject if isinstance(subject, str) else subject[0]
        states = (*self.problem.states, *self.problem.deciding_states)
        if state in self.exercise.terminal_states:
            raise self.refusal("methods.terminal_subject", name=state)
        if state not in states:
            raise self.refusal("methods.unknown_subject", name=state, hint=near_miss(state, states))
        if not isinstance(subject, str):
            actions = self.exercise.listed_actions(state) or self.exercise.named_actions
            if (action := subject[1]) not in actions:
                hint = near_miss(action, actions)
                raise self.refusal("methods.unknown_subject", name=action, hint=hint)

    def subjects_of(self, episode: Episode | Summary) -> Sequence[Subject]:
        """The state, or the pair, of each step."""
        if isinstance(episode, Summary):
            return (self.exercise.start,)
        if self.question.on_pairs:
            return episode.pairs
        return episode.states[:-1]

    def visit_times(self, episode: Episode | Summary, subjects: Sequence[Subject]) -> Sequence[int]:
        """The times whose visits count."""
        return (
            self.method.visits(episode.states, subjects) if isinstance(episode, Episode) else (0,)
        )

    # Episodes

    def episodes(self) -> Iterator[tuple[int, Episode | Summary]]:
        """Each episode with its number, from 1."""
        episodes = self.exercise.episodes
        for number, episode in enumerate(episodes, 1):
            yield number, episode
            self.progress(number, len(episodes))

    def chains(self) -> Iterator[tuple[int, Episode]]:
        for number, episode in self.episodes():
            if isinstance(episode, Summary):
                raise McexamError(
                    "methods.needs_steps", episode.origin, question=self.question.name
                )
            yield number, episode

    def require_episodes(self) -> None:
        if not self.exercise.episodes:
            raise self.refusal("methods.needs_episodes")

    def require_actions(self, summaries_too: bool = True) -> None:
        for episode in self.exercise.episodes if summaries_too else self.exercise.chains:
            if isinstance(episode, Summary) or episode.actions is None:
                raise McexamError(
                    "methods.needs_actions", episode.where(), question=self.question.name
                )

    def require_complete(self) -> None:
        """Monte Carlo needs every episode's end (§1.2)."""
        for episode in self.exercise.chains:
            if episode.cut:
                where = episode.where(len(episode))
                raise McexamError("methods.cut_episode", where, question=self.question.name)
        self.problem.require_short_episodes()

    def require_few_updates(self, updated: Iterable[Subject]) -> None:
        limit = limits.MAX_EXACT_UPDATES
        if not self.problem.floats and self.exercise.steps > limit:
            ((subject, updates),) = Counter(updated).most_common(1)
            if updates > limit:
                key = str(Key(self.quantity, subject))
                raise self.refusal("methods.many_updates", key=key, updates=updates, limit=limit)
