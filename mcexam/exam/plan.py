"""The exam file: a title, and how to make each exercise."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from mcexam.exam import limits
from mcexam.exam.record import ORIGINS
from mcexam.generator import DIFFICULTIES, KINDS
from mcexam.model.errors import McexamError, Source, Span, near_miss
from mcexam.model.limits import MAX_WORKED_STEPS
from mcexam.model.numbers import exact
from mcexam.parser import load
from mcexam.parser.files import read_source
from mcexam.parser.toml import parse_toml
from mcexam.parser.write import write
from mcexam.solution import Solution

_TEXT, _WHOLE, _NUMBER = (str,), (int,), (int, float, str)
# Each key, the types that it takes, and a value to show in an error.
_EXAM_KEYS = {
    "title": (_TEXT, '"Machine Learning"'),
    "instructions": (_TEXT, '"…"'),
    "seed": ((int, str), '"k3x9-w7qd-58fm"'),
}
_EXERCISE_KEYS = {
    "kind": (_TEXT, '"prediction"'),
    "like": (_TEXT, '"episode.txt"'),
    "file": (_TEXT, '"episode.txt"'),
    "difficulty": (_TEXT, '"medium"'),
    "points": (_NUMBER, "3"),
    "states": (_WHOLE, "3"),
    "episodes": (_WHOLE, "2"),
    "length": (_WHOLE, "4"),
    "gamma": (_NUMBER, '"1/2"'),
}
# Only for suggestions: someone who writes in Italian may well translate a key.
_ITALIAN = {
    "titolo": "title",
    "istruzioni": "instructions",
    "seme": "seed",
    "esercizio": "exercise",
    "tipo": "kind",
    "difficoltà": "difficulty",
    "punti": "points",
    "stati": "states",
    "episodi": "episodes",
    "lunghezza": "length",
    "sconto": "gamma",
}


class Entry(NamedTuple):
    """An `[[exercise]]`. In `recipe`, `like` and `file` hold an exercise's text, not its path."""

    points: Fraction
    recipe: dict[str, Any]
    where: Span


class Plan(NamedTuple):
    title: str | None
    instructions: str
    seed: str | None
    entries: list[Entry]


def read_plan(path: str | PathLike[str], lang: str) -> Plan:
    source = read_source(path, limits.MAX_PLAN_BYTES)
    data = parse_toml(source)
    tables = data.pop("exercise", None)
    top = _locator(source, 0)
    _check_keys(data, _EXAM_KEYS, top)
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise McexamError("exam.no_exercises", top("exercise"))
    starts = [found.start() for found in re.finditer(r"(?m)^[ \t]*\[\[", source.text)]
    starts += [0] * len(tables)  # an array of inline tables has no headers
    if len(tables) > limits.MAX_EXERCISES:
        where = Span(source, starts[limits.MAX_EXERCISES])
        raise McexamError("exam.many_exercises", where, limit=limits.MAX_EXERCISES)
    if len(data.get("title", "")) > limits.MAX_LABEL_LENGTH:
        raise McexamError("exam.too_long", top("title"), limit=limits.MAX_LABEL_LENGTH)
    if data.get("seed") == "":
        raise McexamError("exam.bad_value", top("seed"), key="seed", example=_EXAM_KEYS["seed"][1])
    entries = [
        _entry(table, _locator(source, start), Path(path).parent, lang)
        for table, start in zip(tables, starts, strict=False)
    ]
    seed = str(data["seed"]) if "seed" in data else None
    title = " ".join(data.get("title", "").split()) or None
    return Plan(title, data.get("instructions", "").strip(), seed, entries)


def _locator(source: Source, start: int) -> Callable[[str], Span]:
    """Finds where a key of the table at `start` is written; failing that, the table itself."""

    def locate(key: str) -> Span:
        pattern = re.compile(rf"""(?m)(?:^[ \t\[]*|[{{,] *)["']?({re.escape(key)})["']? *[=.\]]""")
        found = pattern.search(source.text, start) if key else None
        return Span(source, found.start(1), len(key)) if found else Span(source, start)

    return locate


def _check_keys(
    table: Mapping[str, Any],
    known: Mapping[str, tuple[Sequence[type], str]],
    locate: Callable[[str], Span],
) -> None:
    for key, value in table.items():
        if key not in known:
            raise _unknown_key(key, known, locate(key))
        types, example = known[key]
        if type(value) not in types:
            raise McexamError("exam.bad_value", locate(key), key=key, example=example)


def _unknown_key(key: str, known: Mapping[str, Any], where: Span) -> McexamError:
    if key in _EXAM_KEYS:
        return McexamError("exam.key_goes_first", where, key=key)
    if key in _EXERCISE_KEYS:
        return McexamError("exam.key_goes_in_exercise", where, key=key)
    names = [*known, "exercise"] if known is _EXAM_KEYS else [*known]
    hint = near_miss(_ITALIAN.get(key.lower(), key), names)
    return McexamError("exam.unknown_key", where, key=key, hint=hint, keys=", ".join(names))


def _entry(table: dict[str, Any], locate: Callable[[str], Span], folder: Path, lang: str) -> Entry:
    _check_keys(table, _EXERCISE_KEYS, locate)
    recipe = {key: value for key, value in table.items() if key != "points"}
    origins = [key for key in recipe if key in ORIGINS]
    if len(origins) != 1:
        raise McexamError("exam.one_origin", locate(origins[-1] if origins else ""))
    (origin,) = origins
    if origin == "file" and (unused := [key for key in recipe if key != "file"]):
        raise McexamError("exam.file_is_fixed", locate(unused[0]), key=unused[0])
    for key, known in (("kind", KINDS), ("difficulty", DIFFICULTIES)):
        if (value := recipe.get(key, known[0])) not in known:
            slots = {"value": value, "hint": near_miss(value, known), "known": ", ".join(known)}
            raise McexamError("generate.unknown", locate(key), option=key, **slots)
    if "gamma" in recipe:
        recipe["gamma"] = str(recipe["gamma"])
    if origin != "kind":
        try:
            recipe[origin] = _exercise_text(folder / recipe[origin], lang)
        except McexamError as error:
            raise error.at(locate(origin)) from None
    return Entry(_points(table.get("points", 1), locate("points")), recipe, locate(origin))


def _exercise_text(path: Path, lang: str) -> str:
    """Solved here, so that what is wrong with it is shown in its own file."""
    exercise = load(path)
    if exercise.steps > MAX_WORKED_STEPS:
        raise McexamError("exam.long_exercise", steps=exercise.steps, limit=MAX_WORKED_STEPS)
    Solution(exercise)
    return write(exercise, lang)


def _points(value: object, where: Span) -> Fraction:
    try:
        points = exact(value)
    except McexamError as error:
        raise error.at(where) from None
    if not 0 < points <= limits.MAX_POINTS:
        raise McexamError("exam.bad_points", where, limit=limits.MAX_POINTS)
    return points
