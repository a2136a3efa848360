"""Names of states and actions, and the keys of the quantities that they index."""

import re
from contextlib import suppress
from typing import Any, NamedTuple
from unicodedata import normalize

from mcexam.model.errors import McexamError
from mcexam.model.limits import MAX_NAME_LENGTH

Pair = tuple[str, str]
# What a value is about: a state, a (state, action) pair, or (state, action, next state).
Subject = str | tuple[str, ...]

# Where an episode ends when its notation stops at the last reward.
TERMINAL = "terminale"

_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
# A tuple is one state whether a program passes it or prints it: `(13, 2, False)` is `(13,2,0)`.
_TRUTHS = {"False": "0", "True": "1"}


def name_of(value: object) -> str:
    """One spelling for each name: `s_1`, `s_{1}` and `s₁` are `s1`; `(1, 2)` is `(1,2)`."""
    if isinstance(value, str):
        name = _respelt(value)
    elif hasattr(value, "tolist"):  # a NumPy scalar or array
        return name_of(value.tolist())
    elif isinstance(value, tuple | list):
        name = f"({','.join(_TRUTHS.get(part, part) for part in map(name_of, value))})"
    elif isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        name = str(int(value))
    else:
        name = "" if value is None else str(value)
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise McexamError("model.bad_name", name=name, length=MAX_NAME_LENGTH)
    return name


def _respelt(name: str) -> str:
    if name.isascii() and name.isalnum():
        return name
    name = normalize("NFC", name.strip()).translate(_SUBSCRIPTS)
    if name.startswith("("):
        name = "".join(name.split()).replace("−", "-")
        return re.sub(r"\b(?:False|True)\b", lambda truth: _TRUTHS[truth[0]], name)
    name = re.sub(r"_\{(\w+)\}", r"_\1", name)
    return re.sub(r"(?<=[^\W\d_])_(?=[0-9]+$)", "", name)


class BySubject(dict[Any, Any]):
    """Values under names, which are also found by what the names were made of: `3`, `(1, 2)`."""

    def __getitem__(self, subject: object) -> Any:
        return super().__getitem__(self._named(subject))

    def __contains__(self, subject: object) -> bool:
        return super().__contains__(self._named(subject))

    def get(self, subject: object, default: Any = None, /) -> Any:
        return super().get(self._named(subject), default)

    def _named(self, subject: object) -> object:
        with suppress(McexamError):
            pair = isinstance(subject, tuple) and tuple(map(name_of, subject))
            return pair if super().__contains__(pair) else name_of(subject)
        return subject


class Key(NamedTuple):
    """A quantity that a student would write down. Hot loops use the equal plain tuple.

    `G` and `rho` have an episode and a time, an answer such as `V(A)` has a subject, and one
    update of it has all three.
    """

    quantity: str
    subject: Subject | None = None
    episode: int | None = None
    t: int | None = None

    def __str__(self) -> str:
        """The spelling in JSON and on answer sheets: `G(1,0)`, `Q(A,up)`, `pi(up|A)`."""
        return spell_key(*self)


def spell_key(quantity: str, subject: Subject | None, episode: int | None, t: int | None) -> str:
    if subject is None:
        return quantity if episode is None else f"{quantity}({episode},{t})"
    if isinstance(subject, str):
        inside = subject
    elif quantity in ("pi", "b", "p"):
        inside = f"{subject[-1]}|{','.join(subject[:-1])}"
    else:
        inside = ",".join(subject)
    when = ",".join(str(index) for index in (episode, t) if index is not None)
    return f"{quantity}({inside})@{when}" if when else f"{quantity}({inside})"
