"""One answer, as a student types it or a program gives it, and when it counts as a value."""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any, NamedTuple
from unicodedata import normalize

from mcexam.marking.limits import MAX_ANSWER_LENGTH
from mcexam.methods.arithmetic import plain
from mcexam.model.errors import McexamError
from mcexam.model.exercise import Exercise
from mcexam.model.names import Key
from mcexam.model.numbers import NUMBER, exact, is_number, lowest_terms
from mcexam.model.settings import PARAMETERS, SYMBOLIC
from mcexam.model.tolerance import accepts
from mcexam.parser.markup import cleared
from mcexam.parser.tokens import attempt, name, one_number, separated

FLAGS = ("covered", "stochastic", "holds")
_TRUTH = {
    **dict.fromkeys("vero vera v sì si true t yes y".split(), True),
    **dict.fromkeys("falso falsa f no n false".split(), False),
}
_UNDEFINED = (
    r"(?:è |is )?(?:(?:non |in|not |un)defin(?:it[oa]|ed)|n\.? ?d|n/[ad]|null|none|∄"
    r"|non esiste|non stimabile|nessuna stima|no estimate)"
)
_EQUALS = r"[=≈≃≅~]|\\(?:approx|simeq|sim)(?![a-z])|\b(?:circa|about)\b"
# What floating-point arithmetic leaves of a true 0.
_ROUND_OFF = Fraction(1, 10**12)


class Given(NamedTuple):
    """An answer as typed, and its value or else the `cause` for which it cannot be read.

    The value is a number, None for no estimate, a bool or a tuple of actions. Only a `decimal` may
    have been rounded.
    """

    text: str
    value: Any = None
    decimal: bool = False
    cause: str | None = None

    def matches(self, expected: Any, tolerance: Fraction) -> bool:
        value = self.value
        if self.cause or value is None or expected is None:
            return not self.cause and value is expected
        if isinstance(expected, tuple):
            return set(value) == set(expected)
        if isinstance(expected, bool):
            return value is expected
        number = plain(expected)
        if number is None or not is_number(value):
            return number is None and not is_number(value) and not value - expected
        inexact = not isinstance(number, Rational)
        if not (self.decimal or inexact):
            return bool(value == number)
        if (inexact or number == 0) and abs(value - number) < _ROUND_OFF:
            return True
        return accepts(number, value, tolerance)


def read_answer(raw: object, key: Key, exercise: Exercise) -> Given | None:
    """What `raw` says for this key; None if it is blank."""
    if isinstance(raw, Given):
        return raw
    raw = raw.tolist() if hasattr(raw, "tolist") else raw  # a NumPy scalar or array
    if isinstance(raw, Rational) and not isinstance(raw, bool) and _takes_number(key):
        return Given(lowest_terms(number := exact(raw)), number, isinstance(raw, Integral))
    text = _as_text(raw).strip()
    if len(text) > MAX_ANSWER_LENGTH:
        return Given(text[:MAX_ANSWER_LENGTH], cause="long")
    if not text:
        return None
    try:
        return _read(text, key, exercise)
    except McexamError as error:
        own = error.id.startswith("grade.cause.")
        return Given(text, cause=error.id.rpartition(".")[2] if own else "number")


def _takes_number(key: Key) -> bool:
    return key.quantity not in FLAGS and not (key.quantity == "pi" and isinstance(key.subject, str))


def _as_text(raw: object) -> str:
    if isinstance(raw, list | tuple | set | frozenset):
        items = sorted(raw, key=str) if isinstance(raw, set | frozenset) else raw
        return "{" + ", ".join(map(str, items)) + "}"
    return lowest_terms(raw) if type(raw) in (int, Fraction) else str(raw)


def _read(text: str, key: Key, exercise: Exercise) -> Given:
    last = _last_value(text)
    if key.quantity in FLAGS:
        if last.lower() not in _TRUTH:
            raise McexamError("grade.cause.truth")
        return Given(text, _TRUTH[last.lower()])
    if not _takes_number(key):
        known = exercise.listed_actions(str(key.subject)) or exercise.named_actions
        return Given(text, _actions(last, known))
    if re.fullmatch(_UNDEFINED, " ".join(last.lower().split())):
        return Given(text)
    symbols = [symbol for symbol in PARAMETERS if getattr(exercise, symbol) == SYMBOLIC]
    return Given(text, *_number(last, symbols))


def _last_value(text: str) -> str:
    """What follows the last `=` or `≈`, without the marks that close a sentence."""
    if re.search(r"[!<>]=|=>|=/=", text):
        raise McexamError("grade.cause.number")
    *working, last = re.split(_EQUALS, re.sub(r"(?<=[\w)]) ?\*\* ?(?=[0-9(])", "^", text))
    if any(re.fullmatch(rf"\s*{NUMBER}[,;]?\s+\w+\(.*\)\s*", cleared(part)) for part in working):
        raise McexamError("grade.cause.run_on")  # 0,5 V(B) = 2: a product, or the next answer?
    return cleared(last).strip().rstrip(".…;, ")


def _number(text: str, symbols: Collection[str]) -> tuple[Any, bool]:
    """The value, and whether it is a decimal."""
    if vulgar := re.fullmatch(r"([-+−]?) ?([¼-¾⅐-⅞])", text):
        text = vulgar[1] + normalize("NFKC", vulgar[2]).replace("⁄", "/")
    if mixed := re.fullmatch(r"([-−]?[0-9]{1,9}) ([0-9]{1,9}/[0-9]{1,9})", text):
        whole, part = abs(one_number(mixed[1])), one_number(mixed[2])
        if part < 1:  # 1 2/3, as a spreadsheet shows a fraction
            return (whole + part) * (1 if text[0].isdigit() else -1), False
    percent = text.endswith("%")
    number = attempt(one_number, text.removesuffix("%").strip())
    if number is not None:
        return number / 100 if percent else number, "/" not in text and "frac" not in text
    if not symbols:
        raise McexamError("grade.cause.number")
    from mcexam.marking.symbols import read_formula

    formula = read_formula(text, symbols)
    return formula if (constant := plain(formula)) is None else constant, False


def _actions(text: str, known: Sequence[str]) -> tuple[str, ...]:
    if (whole := _action(text, known)) is not None:
        return (whole,)
    if text[:1] + text[-1:] in ("{}", "[]", "()"):
        text = text[1:-1]
    items = [item.strip() for item in separated(text, ",;/") if item.strip()]
    words = [w for item in items for w in ([item] if _action(item, known) else item.split())]
    actions = [_action(word, known) or word.lower() for word in words]
    chosen = tuple(action for action in known if action in actions)
    if not chosen or set(actions) - {*chosen, "e", "o", "oppure", "and", "or"}:
        raise McexamError("grade.cause.action")
    return chosen


def _action(text: str, known: Sequence[str]) -> str | None:
    """The action of that name, in any letter case that tells it from the others."""
    spelt = attempt(name, text) or text
    alike = [action for action in known if action.casefold() == spelt.casefold()]
    return spelt if spelt in known else alike[0] if len(alike) == 1 else None
