"""Moodle's syntax for a gap, such as `{1:NM:=0.75:0.01~%0%1.5:0.01#feedback}`."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from mcexam.model.errors import printable
from mcexam.model.tolerance import accepts, margin

# Moodle compares floats, give or take 1e-14 of their size or of 1.
SMALLEST, LARGEST = Fraction(1, 10**8), 10**7
# Moodle's tolerance includes its ends. Where ours does not, it stops this share short of them.
_SHORT = Fraction(1, 10**5)

# Moodle decodes entities once as it reads a gap, and the browser once more.
_ESCAPES = str.maketrans(
    {
        "}": r"\}",
        "#": r"\#",
        "~": "&#126;",
        "<": "&amp;lt;",
        ">": "&amp;gt;",
        "&": "&amp;amp;",
        "{": "&amp;#123;",
        "\\": "&amp;#92;",
    }
)


def numerical(right: Fraction, wrong: Mapping[Fraction, str]) -> str:
    """`wrong` has each wrong value's feedback. The first match wins, so `right` goes first."""
    answers = [f"={band}" for band in _bands(right)]
    for value, feedback in wrong.items():
        if markable(value) and not accepts(right, value):
            answers.append(f"%0%{_bands(value)[-1]}#{_escaped(feedback)}")
    return f"{{1:NM:{'~'.join(answers)}}}"


def choice(options: Sequence[str], right: str, wrong: Mapping[str, str]) -> str:
    """A menu, in the order of `options`."""
    answers = [
        ("=" if option == right else "%0%")
        + _escaped(option)
        + (f"#{_escaped(wrong[option])}" if option != right and option in wrong else "")
        for option in options
    ]
    return f"{{1:MC:{'~'.join(answers)}}}"


def markable(value: Fraction) -> bool:
    return not value or SMALLEST <= abs(value) <= LARGEST


@lru_cache(maxsize=4096)
def _bands(exact: Fraction) -> tuple[str, ...]:
    return tuple(f"{_decimal(centre, 12)}:{_decimal(reach, 7)}" for centre, reach in _cover(exact))


def _cover(exact: Fraction) -> Iterator[tuple[Fraction, Fraction]]:
    """The decimals that count as `exact`, as centres and tolerances.

    Moodle shows the first centre as the right answer. Near 0 the band is lopsided, because the
    sign must be right, and takes a second one.
    """
    reach, size = margin(exact), abs(exact)
    inclusive = accepts(exact, exact + reach) and accepts(exact, exact - reach)
    yield exact, min(reach, size) * (1 if inclusive else 1 - _SHORT)
    if size < reach:
        half = (size + reach) / 2
        yield half if exact > 0 else -half, half * (1 - _SHORT)


def _decimal(value: Fraction, digits: int) -> str:
    """With a dot and no exponent: `digits` significant ones, and more for a large value."""
    digits += len(str(abs(int(value)))) - 1
    return f"{Decimal(f'{float(value):.{min(digits, 15)}g}'):f}"


@lru_cache(maxsize=1024)
def _escaped(text: str) -> str:
    return printable(text).translate(_ESCAPES)
