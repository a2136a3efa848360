import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mcexam import parser
from mcexam.model.errors import McexamError
from mcexam.model.language import TEMPLATES
from tests.parser.reading import refusal

VALID = [
    "Prova\ngamma = 0,5; V(A) = 1\nEpisodio 1: A -up:2-> B -giù:-1-> T x2\nask: Q(A,up) gamma=1",
    "Si ha $\\gamma = 0{,}5$ e V(A) = 2.\n$A \\xrightarrow[r=-3]{a=1} B \\xrightarrow{u, 1} T$",
    "(H, r, 2) →\n(L, r, 3) → (F) # nota\nA, 0, B, 0\n1) B, 1, C ...",
    "pi(up|A) = 0,8; b = uniforme\nE1: G = 4; pi = 1 1; b = 0,5 0,5",
    "| $t$ | 0 | 1 |\n|---|---|---|\n| $S_t$ | $s_1$ | $s_2$ |\n| $R_{t+1}$ | +1 | 0 |",
    'Titolo;;\nepisode;state;reward;done\n1;"A";0,5;0\n1;B;1;1\n',
]
PIECES = [*"-−>→()[]{},;:=|#$\\\"' \n\t.x01/²_&İ\ud800", "", "->", "...", "\\text{", "state"]


@st.composite
def mutated(draw):
    text = draw(st.sampled_from(VALID))
    for _ in range(draw(st.integers(1, 3))):
        at, removed = draw(st.integers(0, len(text))), draw(st.sampled_from([0, 1, 2, 9, 200]))
        text = text[:at] + draw(st.sampled_from(PIECES)) + text[at + removed :]
    return text


@settings(max_examples=1500)
@given(mutated(), st.sampled_from(["x.txt", "x.csv"]))
@example("Si osserva poi (A, up, 2)", "x.txt")
def test_any_text_is_read_or_refused(text, name):
    try:
        episodes = parser.parse(text, name).episodes
    except McexamError as error:
        assert error.where or error.id == "parser.empty"
        assert error.message("it") in error.render("it") and error.fix("en")
    else:
        assert all(e.where(t).offset <= len(text) for e in episodes for t in range(len(e) + 1))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("A -1e999999999-> T", "model.huge_number"),
        ("(A, 1e999999999) → (T)", "model.huge_number"),
        (f"gamma = {'9' * 1_000_000}", "model.huge_number"),
        (f"A -{'9' * 1_000_000}-> T", "model.huge_number"),
        ("A, 1/0, B, 1", "model.division_by_zero"),
        ("A -1-> T x99999999999", "parser.repeat_count"),
        ("A -1-> A -1-> T x2500001", "model.too_many_steps"),
        (f"{'A' * 101} -1-> T", "model.bad_name"),
        ("ask: td\n" * 101, "model.too_many_questions"),
        (f"{'(' * 50_000}A{')' * 50_000} -1-> T", "parser.long_prose"),
        (f"A -{'(' * 50_000}1{')' * 50_000}-> T", "model.not_a_number"),
        ("→" * 5_000_001 + "T", "parser.nothing_to_continue"),
        ("A" + "→" * 5_000_001 + "T", "model.too_many_steps"),
        ("V(A) = 1; " * 10_001, "parser.long_settings"),
        ("-" * 1_000_000, "parser.long_prose"),
        ("Una frase.\n" * 20_001, "parser.long_prose"),
    ],
    ids=lambda value: value[:24],
)
def test_limits_get_a_short_refusal(text, fault):
    error = refusal(text)
    assert error.id == fault
    assert len(error.render()) < 1000


@pytest.mark.parametrize("lang", ["it", "en"])
def test_the_catalogue_has_exactly_the_errors_that_are_raised(lang):
    code = "".join(path.read_text("utf-8") for path in Path(parser.__file__).parent.glob("*.py"))
    entries = tomllib.loads((TEMPLATES / lang / "parser.toml").read_text("utf-8"))
    assert set(re.findall(r'"parser\.(\w+)', code)) == set(entries)
