"""Names of states and actions, and the keys of the quantities that they index."""

import re
from typing import NamedTuple
from unicodedata import normalize

from mcexam.model.errors import McexamError
from mcexam.model.limits import MAX_NAME_LENGTH

Pair = tuple[str, str]
# What a value is about: a state, a (state, action) pair, or (state, action, next state).
Subject = str | tuple[str, ...]

# Where an episode ends when its notation stops at the last reward.
TERMINAL = "terminale"

_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def name_of(value: object) -> str:
    """One spelling for each name: `s_1`, `s_{1}` and `s₁` are `s1`; `(1, 2)` is `(1,2)`."""
    if isinstance(value, str):
        name = _respelt(value)
    elif hasattr(value, "tolist"):  # a NumPy scalar or array
        return name_of(value.tolist())
    elif isinstance(value, tuple | list):
        name = f"({','.join(map(name_of, value))})"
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
        return "".join(name.split()).replace("−", "-")
    name = re.sub(r"_\{(\w+)\}", r"_\1", name)
    return re.sub(r"(?<=[^\W\d_])_(?=[0-9]+$)", "", name)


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
