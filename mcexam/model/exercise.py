"""An exercise: its episodes, settings, questions and prose."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from mcexam.model import settings
from mcexam.model.checks import check
from mcexam.model.episode import Episode, Summary, listed
from mcexam.model.errors import McexamError, Span
from mcexam.model.names import Pair, name_of
from mcexam.model.numbers import NumberLike
from mcexam.model.question import Question
from mcexam.model.settings import Parameter, Policy, PolicyLike, Values, ValuesLike


class Mention(NamedTuple):
    """A number that prose or a heading gives to `gamma`, `V`, `Q` or `N`, and that nothing read.

    It becomes an error, which shows `line` to add, if it would enter an answer.
    """

    setting: str
    line: str
    where: Span


@dataclass(init=False)
class Exercise:
    """Everything that a solver needs. Treat it as read-only: `changed` makes a variant.

    A setting that was not given is None or empty. `origins` says where each was written, under
    the setting's name, or (name, subject) for one entry, such as `("pi", "A")`. `tuples` says
    that the episodes are written as tuple chains, not as arrows.
    """

    episodes: tuple[Episode | Summary, ...]
    gamma: Parameter | None
    alpha: Parameter | None
    epsilon: Parameter | None
    states: tuple[str, ...]
    terminal: tuple[str, ...]
    actions: tuple[str, ...]
    state_actions: Mapping[str, tuple[str, ...]]
    V: Values
    Q: Values
    N: Values
    pi: Policy | None
    b: Policy | None
    start: str
    questions: tuple[Question, ...]
    title: str | None
    prose: tuple[str, ...]
    mentions: tuple[Mention, ...] = field(compare=False, repr=False)
    origins: Mapping[Hashable, Span] = field(compare=False, repr=False)
    tuples: bool = field(compare=False, repr=False)

    def __init__(
        self,
        episodes: Iterable[Episode | Summary] = (),
        *,
        gamma: NumberLike | None = None,
        alpha: NumberLike | None = None,
        epsilon: NumberLike | None = None,
        states: Iterable[object] = (),
        terminal: Iterable[object] = (),
        actions: Iterable[object] = (),
        state_actions: Mapping[Any, Iterable[object]] | None = None,
        V: ValuesLike = None,
        Q: ValuesLike = None,
        N: ValuesLike = None,
        pi: PolicyLike = None,
        b: PolicyLike = None,
        start: object = "s0",
        questions: Iterable[Question] = (),
        title: str | None = None,
        prose: Iterable[str] = (),
        mentions: Iterable[Mention] = (),
        origins: Mapping[Hashable, Span] | None = None,
        tuples: bool = False,
    ) -> None:
        self.origins, self.tuples = origins or {}, tuples
        self.episodes = _all_of((Episode, Summary), episodes, "episodes")
        self.gamma = self._parameter("gamma", gamma)
        self.alpha = self._parameter("alpha", alpha)
        self.epsilon = self._parameter("epsilon", epsilon)
        self.states = _names(states, "states")
        self.terminal = _names(terminal, "terminal")
        self.actions = _names(actions, "actions")
        self.state_actions = {
            name_of(state): _names(own, "actions") for state, own in (state_actions or {}).items()
        }
        self.V = settings.values(V, name_of)
        self.Q = settings.values(Q, settings.pair_of)
        self.N = settings.values(N, settings.state_or_pair)
        self.pi, self.b = settings.policy(pi), settings.policy(b)
        self.start = name_of(start)
        self.questions = _all_of((Question,), questions, "questions")
        self.title, self.prose, self.mentions = title, tuple(prose), tuple(mentions)
        check(self)

    def changed(self, **fields: Any) -> "Exercise":
        """A copy with some fields replaced, checked like a new exercise."""
        if not fields:
            return self
        origins = {key: where for key, where in self.origins.items() if key not in fields}
        mentions = [mention for mention in self.mentions if mention.setting not in fields]
        return replace(self, **{"origins": origins, "mentions": mentions, **fields})

    @cached_property
    def remembered(self) -> dict[Hashable, Any]:
        """Returns and answers already worked out, for other questions and callers to share."""
        return {}

    @cached_property
    def chains(self) -> tuple[Episode, ...]:
        """The episodes that are given step by step."""
        return tuple(episode for episode in self.episodes if isinstance(episode, Episode))

    @cached_property
    def steps(self) -> int:
        return sum(map(len, self.episodes))

    @cached_property
    def left_states(self) -> tuple[str, ...]:
        """The states that some episode leaves, in order of appearance."""
        visits = (e.states[:-1] if isinstance(e, Episode) else (self.start,) for e in self.episodes)
        return tuple(dict.fromkeys(chain.from_iterable(visits)))

    @cached_property
    def taken_pairs(self) -> tuple[Pair, ...]:
        """The (state, action) pairs that some episode takes, in order of appearance."""
        return tuple(dict.fromkeys(chain.from_iterable(e.pairs for e in self.chains if e.actions)))

    @cached_property
    def terminal_states(self) -> frozenset[str]:
        return frozenset(self.terminal).union(e.states[-1] for e in self.chains if not e.cut)

    @cached_property
    def named_pairs(self) -> tuple[Pair, ...]:
        """Every pair that a table, a policy or an episode names, in that order."""
        valued = [(key[0], key[1]) for key in (*self.Q.entries, *self.N.entries) if _is_pair(key)]
        tables = [policy.table for policy in (self.pi, self.b) if policy]
        chosen = [(state, action) for table in tables for state in table for action in table[state]]
        return tuple(dict.fromkeys((*valued, *chosen, *self.taken_pairs)))

    @cached_property
    def named_actions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(action for _, action in self.named_pairs))

    def listed_actions(self, state: str) -> tuple[str, ...]:
        """What `actions` or `actions(state)` gives the state; empty if neither does."""
        return self.state_actions.get(state, self.actions)

    def where_taken(self, state: str, action: str) -> Span | None:
        """The first step that takes the pair."""
        for episode in self.chains:
            for t, taken in enumerate(episode.actions or ()):
                if taken == action and episode.states[t] == state:
                    return episode.where(t)
        return None

    @property
    def off_policy(self) -> bool:
        summaries = (episode for episode in self.episodes if isinstance(episode, Summary))
        return bool(self.pi and self.b) or any(summary.weighted for summary in summaries)

    def asked(self) -> tuple[Question, ...]:
        """The exercise's questions or, if it has none, those that it has the data for."""
        if self.questions:
            return self.questions
        asked = [Question("returns")] if self.episodes else []
        if self.episodes and self.off_policy:
            return (*asked, Question("weights"), *(Question("V", [way]) for way in _SAMPLINGS))
        if self.episodes:
            asked += [Question("V", ["first-visit"]), Question("V", ["every-visit"])]
        if self.alpha is not None and self.episodes:
            asked.append(Question("V", ["constant-alpha"]))
            asked += [Question("td")] if len(self.chains) == len(self.episodes) else []
        if self.epsilon is not None and (self.taken_pairs or self.Q.entries):
            asked += [Question("Q")] if self.episodes else []
            asked.append(Question("epsilon-greedy"))
        if self.alpha is not None and any(episode.cut for episode in self.chains):
            return (Question("td"),)
        if not asked:
            raise McexamError("model.nothing_to_solve", next(iter(self.origins.values()), None))
        return tuple(asked)

    def initial_values(self, question: Question) -> Values:
        return self.Q if question.on_pairs else self.V

    def is_only_working(self, question: Question) -> bool:
        """Returns and weights that no `ask` line names are shown, but are no result."""
        return not self.questions and question.topic in ("returns", "weights")

    def _parameter(self, name: str, value: NumberLike | None) -> Parameter | None:
        try:
            return None if value is None else settings.parameter(name, value)
        except McexamError as error:
            raise error.at(self.origins.get(name)) from None


_SAMPLINGS = ("ordinary", "weighted")


def _is_pair(subject: object) -> bool:
    return isinstance(subject, tuple)


def _names(values: Iterable[object], argument: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(name_of, listed(values, argument))))


def _all_of(kinds: tuple[type, ...], values: Iterable[Any], argument: str) -> tuple[Any, ...]:
    items = tuple(listed(values, argument))
    if not all(isinstance(item, kinds) for item in items):
        raise McexamError("model.wrong_type", argument=argument, kind=kinds[0].__name__)
    return items
