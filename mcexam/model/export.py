"""An exercise as JSON data. Settings that it does not give are left out, apart from γ."""

from fractions import Fraction
from typing import Any

from mcexam.model.episode import Episode, Summary
from mcexam.model.exercise import Exercise
from mcexam.model.names import Key
from mcexam.model.settings import Policy, Values

_SETTINGS = ("title", "prose", "alpha", "epsilon", "states", "terminal", "actions", "state_actions")


def exercise_json(exercise: Exercise) -> dict[str, Any]:
    data: dict[str, Any] = {"gamma": 1 if exercise.gamma is None else exercise.gamma}
    data["episodes"] = [_episode(episode) for episode in exercise.episodes]
    given = {name: getattr(exercise, name) for name in _SETTINGS}
    data |= {name: value for name, value in given.items() if value not in (None, (), {})}
    data |= {name: _values(name, table) for name in "VQN" if (table := getattr(exercise, name))}
    data |= {name: _policy(policy) for name in ("pi", "b") if (policy := getattr(exercise, name))}
    if len(exercise.chains) < len(exercise.episodes):
        data["start"] = exercise.start
    return {name: _plain(value) for name, value in data.items()}


def _episode(episode: Episode | Summary) -> dict[str, Any]:
    if isinstance(episode, Summary):
        return {"G": episode.G, "pi": episode.pi, "b": episode.b, "rho": episode.rho}
    steps = {"states": episode.states, "actions": episode.actions, "rewards": episode.rewards}
    return {**steps, "cut": True} if episode.cut else steps


def _values(name: str, table: Values) -> dict[str, Any]:
    entries = {str(Key(name, subject)): value for subject, value in table.entries.items()}
    return {"default": table.default, "entries": entries}


def _policy(policy: Policy) -> dict[str, Any]:
    return {"rule": policy.rule, "table": policy.table}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, tuple | list):
        return list(map(_plain, value))
    return str(value) if type(value) in (int, Fraction) else value
