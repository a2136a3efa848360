"""Episodes known only by their return: `G = 4; pi = 1 1 1; b = 0,5 0,5 0,5`."""

import re
from fractions import Fraction
from typing import Any

from mcexam.model.episode import Summary
from mcexam.model.errors import McexamError
from mcexam.parser.settings import assignments
from mcexam.parser.tokens import Text, number, one_number

_FIELDS = {"g": "G", "return": "G", "pi": "pi", "π": "pi", "b": "b", "rho": "rho", "ρ": "rho"}


def read_summary(body: Text, labelled: bool) -> Summary:
    try:
        pairs = assignments(body)
    except McexamError:
        raise McexamError("parser.episode_in_words", body.span) from None
    fields: dict[str, Any] = {}
    for key, value in pairs:
        # With no label, `G_2 = 4` is more likely a line of working than an episode.
        spelling = key.text.rstrip("_{}0123456789₀₁₂₃₄₅₆₇₈₉") if labelled else key.text
        field = _FIELDS.get(spelling.lower())
        if field is None or field in fields:
            raise McexamError("parser.episode_in_words", key.span)
        fields[field] = _probabilities(value) if field in ("pi", "b") else value.read(one_number)
    if "G" not in fields:
        raise McexamError("parser.episode_in_words", body.span)
    return Summary(**fields, origin=body.span)


def _probabilities(value: Text) -> list[Fraction]:
    if value.text[:1] + value.text[-1:] in ("()", "[]"):
        value = value.part(1, -1)
    if re.fullmatch("1,[01](?:,[01])*+", value.text):
        raise McexamError("parser.list_or_decimal", value.span, text=value.text)
    return [item.read(number) for item in value.split(r"\s*+[·*×]\s*+|,?\s++")]
