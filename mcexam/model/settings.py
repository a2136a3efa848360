"""The values that settings take: parameters, tables of initial values, and policies."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, Final, Literal, NamedTuple

from mcexam.model.errors import McexamError
from mcexam.model.names import Pair, Subject, name_of
from mcexam.model.numbers import NumberLike, exact

SYMBOLIC: Final = "symbolic"
GLIE: Final = "1/k"
PARAMETERS = ("gamma", "alpha", "epsilon")
Parameter = Fraction | Literal["symbolic", "1/k"]


def parameter(name: str, value: object) -> Parameter:
    """γ in [0, 1], α in (0, 1] or ε in [0, 1]; or `symbolic`; or, for ε, `1/k`."""
    if isinstance(value, str):
        word = value.replace(" ", "").lower()
        if word in (SYMBOLIC, "simbolico", "simbolica"):
            return SYMBOLIC
        if word == GLIE and name == "epsilon":
            return GLIE
    number = exact(value)
    if not 0 <= number <= 1 or (name == "alpha" and number == 0):
        interval = "(0, 1]" if name == "alpha" else "[0, 1]"
        raise McexamError("model.out_of_range", name=name, value=number, interval=interval)
    return number


class Values(NamedTuple):
    """Initial values of V, Q or N: some `entries`, and a `default` for the rest if one is given."""

    entries: Mapping[Subject, Fraction]
    default: Fraction | None = None

    def get(self, subject: Subject) -> Fraction | None:
        return self.entries.get(subject, self.default)

    def __bool__(self) -> bool:
        return bool(self.entries) or self.default is not None


NO_VALUES = Values({})
ValuesLike = Values | Mapping[Any, NumberLike] | NumberLike | None


def values(given: ValuesLike, subject_of: Callable[[Any], Subject]) -> Values:
    """From a number for all, or from a mapping whose keys `subject_of` reads."""
    if given is None:
        return NO_VALUES
    if isinstance(given, Values):
        return given
    if isinstance(given, Mapping):
        return Values({subject_of(key): exact(value) for key, value in given.items()})
    return Values({}, exact(given))


def pair_of(key: object) -> Pair:
    if not isinstance(key, tuple) or len(key) != 2:
        raise McexamError("model.not_a_pair", key=repr(key))
    return name_of(key[0]), name_of(key[1])


def state_or_pair(key: object) -> Subject:
    return pair_of(key) if isinstance(key, tuple) else name_of(key)


WHOLE_POLICIES = ("uniform", "greedy", "epsilon-greedy")


class Policy(NamedTuple):
    """`table[state][action]` for the states that it lists, and a `rule` for all the others.

    The rule is one of WHOLE_POLICIES, or the probability of every action taken.
    """

    table: Mapping[str, Mapping[str, Fraction]]
    rule: str | Fraction | None = None


PolicyLike = Policy | Mapping[Any, Any] | NumberLike | None


def policy(given: PolicyLike) -> Policy | None:
    """From `"uniform"`, `0.5`, `{"A": "up"}` or `{"A": {"up": 0.8, "down": 0.2}}`."""
    if given is None or isinstance(given, Policy):
        return given
    if isinstance(given, Mapping):
        return Policy({name_of(state): _choice(choice) for state, choice in given.items()})
    if isinstance(given, str) and given in WHOLE_POLICIES:
        return Policy({}, given)
    return Policy({}, exact(given))


def _choice(choice: object) -> dict[str, Fraction]:
    if isinstance(choice, Mapping):
        return {name_of(action): exact(probability) for action, probability in choice.items()}
    return {name_of(choice): Fraction(1)}
