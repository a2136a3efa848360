"""Exact decimals, for the logs whose values gain digits with every constant-α or TD update.

Such updates never divide, so where every input is a decimal, so is every result. Decimals add in
linear time, while fractions pay a long gcd at each step: on a log that is minutes against seconds.
"""

from contextlib import AbstractContextManager
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal, Inexact, localcontext
from fractions import Fraction
from itertools import chain
from typing import Any

from mcexam.model.exercise import Exercise
from mcexam.model.numbers import Number
from mcexam.model.question import Question

_PLACES = 200


def suit(exercise: Exercise, question: Question) -> bool:
    mean_free = question.topic in ("V", "Q") and question.update == "constant-alpha"
    if not (question.online or (mean_free and not question.sampling)):
        return False
    rewards = {id(r): r for episode in exercise.chains for r in episode.rewards}.values()
    tables = ((table.default, *table.entries.values()) for table in (exercise.V, exercise.Q))
    inputs = (exercise.gamma, exercise.alpha, *rewards, *chain.from_iterable(tables))
    return len(exercise.chains) == len(exercise.episodes) and all(map(_terminates, inputs))


def _terminates(value: object) -> bool:
    return value is None or (isinstance(value, Fraction) and 10**_PLACES % value.denominator == 0)


def decimal_of(value: Fraction | int) -> Decimal:
    return Context(prec=4 * _PLACES, traps=[Inexact]).divide(value.numerator, value.denominator)


def fraction_of(value: Decimal) -> Number:
    from gmpy2 import mpq

    return mpq(f"{value:f}")


def unrounded() -> AbstractContextManager[Any]:
    return localcontext(Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[Inexact]))
