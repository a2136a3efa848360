"""The keys of answers and of settings, in any spelling: `V^{\\pi}(s_1)`, `π(up|A)`, `G(1,0)`."""

import re

from mcexam.model.errors import McexamError, near_miss
from mcexam.model.names import Key, Subject
from mcexam.parser.markup import cleared
from mcexam.parser.tokens import name, separated, spaced_name

# Each quantity and what it may be about: a state, a pair, a choice, a transition or a time.
_SHAPES = {
    "V": ("s",),
    "Q": ("s,s",),
    "N": ("s", "s,s"),
    "pi": ("s", "s|s"),
    "b": ("s", "s|s"),
    "p": ("s|s,s", "s|s"),
    "r": ("s,s", "s"),
    "before": ("s",),
    "after": ("s",),
    "actions": ("s",),
    "G": ("s,s",),
    "rho": ("s,s",),
}
_FLAGS = ("covered", "stochastic", "holds")
_SYNONYMS = {
    **{quantity.lower(): quantity for quantity in (*_SHAPES, *_FLAGS)},
    "π": "pi",
    "ρ": "rho",
    "prima": "before",
    "dopo": "after",
    "azioni": "actions",
    "coperta": "covered",
    "copertura": "covered",
    "stocastico": "stochastic",
    "vale": "holds",
}
_EXAMPLES = {"s": "A", "s,s": "A,up", "s|s": "up|A", "s|s,s": "B|A,up"}
# What a quantity may wear without becoming another: V^π, Q_{b}, V̂, V₀, π'.
ORNAMENT = r"(?:\s*+[_^]\s*+(?:\{\s*+(?:π|pi|b|0)\s*+\}|π|pi|b|0)|\s?π|[\u0302₀0'′])*+"


def parse_key(text: str) -> Key:
    """The answer that `text` names."""
    head, bracket, inside = cleared(text).strip().replace("[", "(").replace("]", ")").partition("(")
    quantity = quantity_of(head)
    if quantity is None:
        hint = near_miss(head, (*_SHAPES, *_FLAGS))
        raise McexamError("parser.not_a_key", text=text.strip(), hint=hint)
    if quantity in _FLAGS and not bracket:
        return Key(quantity)
    if quantity in _FLAGS or not inside.endswith(")"):
        raise McexamError("parser.not_a_key", text=text.strip(), hint="")
    subject = subject_of(quantity, inside[:-1])
    if quantity not in ("G", "rho"):
        return Key(quantity, subject)
    if not all(index.isdecimal() for index in subject):
        raise _wrong_shape(quantity)
    return Key(quantity, None, int(subject[0]), int(subject[1]))


def quantity_of(head: str) -> str | None:
    word = head.strip().lower()
    if word in _SYNONYMS:
        return _SYNONYMS[word]
    match = re.fullmatch(rf"([vqn]|pi|π){ORNAMENT}", word)
    return _SYNONYMS[match[1]] if match else None


def subject_of(quantity: str, inside: str) -> Subject:
    """What the brackets of `quantity(…)` hold, state first: `up|A` is (A, up)."""
    sides = [separated(side, ",;") for side in inside.split("|", 2)]
    shape = "|".join(",".join("s" * len(side)) for side in sides)
    if shape in _SHAPES[quantity]:
        names = tuple(spaced_name(item) for side in reversed(sides) for item in side)
        return names[0] if shape == "s" else names
    if quantity == "V" and re.fullmatch(r"[-−0-9,\s]++", inside):  # can only be V((1,2))
        return name(f"({inside})")
    raise _wrong_shape(quantity)


def _wrong_shape(quantity: str) -> McexamError:
    insides = ["1,0"] if quantity in ("G", "rho") else [_EXAMPLES[s] for s in _SHAPES[quantity]]
    examples = ", ".join(f"{quantity}({inside})" for inside in insides)
    return McexamError("parser.key_shape", quantity=quantity, examples=examples)
