"""The bank of true-or-false statements. Their words are in each language's `theory.toml`."""

import tomllib
from functools import cache
from typing import NamedTuple

from mcexam.methods.run import Answers, Run
from mcexam.model.errors import near_miss
from mcexam.model.language import TEMPLATES
from mcexam.model.names import Key


class Statement(NamedTuple):
    holds: bool
    section: str


@cache
def bank() -> dict[str, Statement]:
    entries = tomllib.loads((TEMPLATES / "theory.toml").read_text(encoding="utf-8"))
    return {id: Statement(**entry) for id, entry in entries.items()}


def answer_theory(run: Run) -> Answers:
    id = run.question.statement or ""
    if id not in bank():
        raise run.refusal("methods.unknown_statement", id=id, hint=near_miss(id, bank()))
    return {Key("holds"): bank()[id].holds}
