"""The kinds of exercise: what each asks, and its sizes and settings at each difficulty."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import cycle, islice
from typing import Any, NamedTuple

from mcexam.generator.blueprint import Blueprint, Move, Sizes
from mcexam.generator.limits import check_steps, refuse_episode_options
from mcexam.model.episode import Episode, Summary
from mcexam.model.errors import McexamError
from mcexam.model.exercise import Exercise
from mcexam.model.question import Question
from mcexam.model.settings import Parameter

DIFFICULTIES = ("easy", "medium", "hard")
# Names belong to no language, so that one exercise can be printed in any. They avoid the
# letters of the formulas, such as G, N and T.
STATE_NAMES = tuple("ABCDEHJKLMPU")
_ACTIONS, _END = ("a1", "a2", "a3"), "F"
_HALF, _QUARTER = Fraction(1, 2), Fraction(1, 4)
_SMALL = tuple(map(Fraction, (-3, -2, -1, 0, 1, 2, 3, 4, 5)))
# Even rewards keep discounted returns short.
_EVEN = tuple(map(Fraction, (-6, -4, -2, 0, 2, 4, 6, 8)))
_RETURNS = tuple(Fraction(G) for G in range(-4, 13) if G)

Settings = dict[str, Any]


def _no_settings(states: Sequence[str], actions: Sequence[str]) -> Settings:
    return {}


class Level(NamedTuple):
    """One kind at one difficulty. `tables` gives the settings that mention its names."""

    states: int
    lengths: tuple[int, ...]
    gamma: Fraction | int
    rewards: tuple[Fraction, ...] = _SMALL
    actions: int = 0
    alpha: Fraction | None = None
    epsilon: Fraction | None = None
    tables: Callable[[Sequence[str], Sequence[str]], Settings] = _no_settings
    summaries: bool = False


class Kind(NamedTuple):
    questions: tuple[Question, ...]
    easy: Level
    medium: Level
    hard: Level
    compares: bool = False
    tuples: bool = False
    state_names: tuple[str, ...] = STATE_NAMES


def _initial_values(states: Sequence[str], actions: Sequence[str]) -> Settings:
    return {"V": dict(zip(states, cycle((2, -1, 4, 1))))}


def _earlier_samples(states: Sequence[str], actions: Sequence[str]) -> Settings:
    return _initial_values(states, actions) | {"N": dict(zip(states, cycle((2, 1, 1))))}


def _policy(states: Sequence[str], actions: Sequence[str]) -> Settings:
    return {"pi": dict(zip(states, cycle(actions)))}


def _uniform_behaviour(states: Sequence[str], actions: Sequence[str]) -> Settings:
    return _policy(states, actions) | {"b": "uniform"}


def _uneven_behaviour(states: Sequence[str], actions: Sequence[str]) -> Settings:
    chances = cycle((_QUARTER, _HALF, 1 - _QUARTER))
    rows = ({actions[0]: chance, actions[1]: 1 - chance} for chance in chances)
    return _policy(states, actions) | {"b": dict(zip(states, rows, strict=False))}


def _soft_target(states: Sequence[str], actions: Sequence[str]) -> Settings:
    settings = _uneven_behaviour(states, actions)
    for state in states[1:2]:
        settings["pi"][state] = {actions[0]: _QUARTER, actions[1]: 1 - _QUARTER}
    return settings


def _target_as_q(settings: Settings) -> Settings:
    """The first episode cannot reach many states, and on a Q of zeros the others would tie."""
    return {"b": settings["b"], "Q": dict.fromkeys(settings["pi"].items(), 1)}


def _ask(topic: str, *words: str) -> Question:
    return Question(topic, words)


_FIRST, _EVERY = _ask("V", "first-visit"), _ask("V", "every-visit")
_STATE_VALUES = (
    Level(2, (3, 2), 1),
    Level(3, (4, 3), _HALF, _EVEN),
    Level(4, (5, 4, 3), _HALF),
)

_KINDS = {
    "prediction": Kind((_FIRST, _EVERY), *_STATE_VALUES, compares=True),
    "returns": Kind(
        (_ask("returns"),),
        Level(3, (4,), _HALF, _EVEN),
        Level(3, (4, 3), _HALF),
        Level(4, (4, 4), Fraction(9, 10)),
    ),
    "first-visit": Kind((_FIRST,), *_STATE_VALUES),
    "every-visit": Kind((_EVERY,), *_STATE_VALUES),
    "incremental": Kind(
        (_ask("V", "incremental"),),
        Level(2, (3, 2, 2), 1),
        Level(3, (4, 3, 2), _HALF, _EVEN),
        Level(3, (4, 4, 3), _HALF, tables=_earlier_samples),
    ),
    "constant-alpha": Kind(
        (_ask("V", "constant-alpha"),),
        Level(2, (3, 2), 1, _EVEN, alpha=_HALF),
        Level(3, (4, 3, 2), _HALF, _EVEN, alpha=_HALF),
        Level(3, (4, 4, 3), _HALF, _EVEN, alpha=_QUARTER, tables=_initial_values),
    ),
    "action-values": Kind(
        (_ask("Q", "first-visit"), _ask("Q", "every-visit")),
        Level(2, (4, 3), 1, actions=2),
        Level(2, (4, 3, 2), _HALF, _EVEN, actions=2),
        Level(3, (5, 4, 4), _HALF, actions=2),
        compares=True,
    ),
    "epsilon-greedy": Kind(
        (_ask("Q", "first-visit"), _ask("epsilon-greedy")),
        Level(2, (4, 3), 1, actions=2, epsilon=Fraction(1, 5)),
        Level(2, (4, 3, 2), _HALF, _EVEN, actions=2, epsilon=Fraction(1, 5)),
        Level(2, (5, 4, 3), _HALF, actions=3, epsilon=Fraction(3, 10)),
    ),
    "control": Kind(
        (_ask("control"),),
        Level(2, (4, 2, 2), 1, actions=2, tables=_policy),
        Level(2, (4, 3, 3), _HALF, _EVEN, actions=2, tables=_policy),
        Level(3, (5, 4, 4), _HALF, actions=2, epsilon=Fraction(1, 5)),
    ),
    "importance-sampling": Kind(
        tuple(Question("V", [way], ["s0"]) for way in ("ordinary", "weighted")),
        Level(2, (3, 2, 2), 1, actions=2, tables=_uniform_behaviour, summaries=True),
        Level(3, (4, 3, 2, 2), _HALF, _EVEN, actions=2, tables=_uniform_behaviour),
        Level(3, (4, 3, 3, 3, 2), _HALF, _EVEN, actions=2, tables=_soft_target),
        compares=True,
        state_names=tuple(f"s{index}" for index in range(len(STATE_NAMES))),
    ),
    "off-policy-control": Kind(
        (_ask("off-policy-control"),),
        Level(2, (4, 2, 2), 1, actions=2, tables=_uniform_behaviour),
        Level(2, (4, 3, 3), _HALF, _EVEN, actions=2, tables=_uniform_behaviour),
        Level(2, (4, 4, 3, 3), _HALF, _EVEN, actions=2, tables=_uneven_behaviour),
    ),
    "mc-vs-td": Kind(
        (_FIRST, _EVERY, _ask("td")),
        Level(2, (3, 2), 1, _EVEN, actions=2, alpha=_HALF),
        Level(3, (4, 3), 1, actions=2, alpha=_HALF),
        Level(3, (4, 4, 3), _HALF, _EVEN, actions=2, alpha=_HALF),
        compares=True,
        tuples=True,
    ),
}
KINDS = (*_KINDS, "theory")
_STATEMENTS = {"easy": 4, "medium": 6, "hard": 8}


def blueprint_of(name: str, difficulty: str, sizes: Sizes, gamma: Parameter | None) -> Blueprint:
    if name == "theory":
        refuse_episode_options(sizes, gamma)
        questions = [Question("theory", statement="")] * _STATEMENTS[difficulty]
        return Blueprint(Exercise(questions=questions))
    kind = _KINDS[name]
    level: Level = getattr(kind, difficulty)
    count, lengths = _fitted(kind, level, sizes)
    check_steps(sum(lengths))
    if level.summaries and sizes.states is None and gamma is None:
        model = Exercise(_summaries(lengths), b=_HALF, questions=kind.questions)
        return Blueprint(model, values=_RETURNS, compares=kind.compares)
    states, actions = kind.state_names[:count], _ACTIONS[: level.actions]
    moves = tuple((state, action) for action in actions or [None] for state in states)
    # With so few episodes, none can be spared to start elsewhere or to miss the asked state.
    start = states[0] if kind.questions[0].subjects and len(lengths) < 4 else None
    tables = level.tables(states, actions)
    model = Exercise(
        _episodes(moves, lengths, start),
        gamma=level.gamma if gamma is None else gamma,
        alpha=level.alpha,
        epsilon=level.epsilon,
        terminal=[_END],
        actions=actions,
        questions=kind.questions,
        tuples=kind.tuples,
        **(_target_as_q(tables) if name == "off-policy-control" and count > 2 else tables),
    )
    return Blueprint(model, moves, level.rewards, start=start, compares=kind.compares)


def _fitted(kind: Kind, level: Level, sizes: Sizes) -> tuple[int, list[int]]:
    """The number of states and each episode's steps. Sizes left free adapt to the fixed ones."""
    states, lengths = sizes.states or level.states, sizes.lengths(level.lengths)
    per_state = level.actions if kind.questions[0].on_pairs else 1
    spare = min(sum(level.lengths) - level.states * per_state, 3)
    if kind.questions[0].topic.endswith("control") and level.epsilon is None:
        # An episode tries one action that its policy does not choose: the first.
        if sizes.episodes is None:
            lengths = sizes._replace(episodes=max(len(lengths), states + 1)).lengths(level.lengths)
        elif sizes.states is None:
            states = min(states, len(lengths))
    if kind.questions[0].subjects and states > level.states:
        spare += states  # the asked state takes a step of nearly every episode
    while sum(lengths) < states * per_state + spare:
        if sizes.episodes is None:
            lengths = sizes._replace(episodes=len(lengths) + 1).lengths(level.lengths)
        elif sizes.length is None:
            lengths = [length + 1 for length in lengths]
        elif sizes.states is None and states > 1:
            states -= 1
        elif sum(lengths) >= states * per_state:
            break
        else:
            raise McexamError(
                "generate.too_few_steps", count=sum(lengths), needed=states * per_state
            )
    return states, lengths


def _episodes(
    moves: Sequence[Move], lengths: Sequence[int], start: str | None
) -> Iterator[Episode]:
    """Stand-ins of the right sizes and form, which make every move in turn."""
    turns = cycle([*moves[1:], moves[0]])
    for length in lengths:
        opening = [moves[0]] if start else []
        states, actions = zip(*opening, *islice(turns, length - len(opening)), strict=True)
        yield Episode([*states, _END], [0] * length, actions if actions[0] else None)


def _summaries(lengths: Sequence[int]) -> Iterator[Summary]:
    """Stand-ins as in §10.3, where the target is deterministic. The last one leaves it."""
    for number, length in enumerate(lengths, 1):
        yield Summary(0, [int(number < len(lengths))] * length)
