from fractions import Fraction

import pytest

from mcexam.parser import parse
from tests.parser.reading import refusal

EPISODE = "A -1-> B -2-> T"


@pytest.mark.parametrize(
    "line",
    [
        "Poi si osserva anche B -3-> T e ci si ferma.",
        r"Poi si osserva $B \xrightarrow{-3} T$.",
        "Si osserva anche (B, w, 2) → (T)",
        "E infine A, 0, B, 1.",
        "(A, 2) ? (B, 1) ? (T)",
        '[["A", "up", 1], ["B", "up", 2]]',
        "A => B",
        "A -2> B",
        "A -2 B",
        "A 2 B 0 T",
        "B 1",
        "B, l",
        "B, 1 six times",
        "A, O, B, O",
        "C, 0, D 0, E, 1",
        "x6",
        "...",
        "+2 0 +4",
        "= 0.9",
        "V(A) 3",
        "b uniforme",
        "gama: 0,5",
        "Episodes 2-7: B, 1",
        "| A | 1 | 2 |",
    ],
)
def test_data_is_never_dropped_as_prose(line):
    assert refusal(f"{EPISODE}\n{line}").line == 2


@pytest.mark.parametrize(
    "line",
    [
        r"$X \xrightarrow{r} Y$ indica un passo.",
        "Ogni tupla è (stato, azione, reward)",
        "Politecnico di Milano, 12/01/2024",
        "Milano, 12 gennaio 2024",
        "Machine Learning - 28 luglio 2017",
        "Domanda 1: stimare V(A) con 2 episodi",
        "A, B e C sono gli stati.",
        "Gli stati qui sono A, S, R, T",
        "Si ha che n → ∞.",
        'Lo stato,"iniziale, e il reward',
        "Senza sconto, il reward vale 0 ovunque.",
        "Con γ ∈ [0, 1] e valori iniziali pari a 0.",
        "L’episodio termina dopo $T = 5$ passi. # davvero",
        "1) Calcolare i return",
        "Stimare V(A) e V(B) a 2 cifre decimali.",
        "We start the run from V = (0, 0.0), and estimate V at (1,2).",
    ],
)
def test_prose_is_kept_as_typed(line):
    exercise = parse(f"{EPISODE}\n{line}")
    assert (exercise.prose, exercise.mentions, len(exercise.episodes)) == ((line,), (), 1)


@pytest.mark.parametrize(
    ("text", "title", "prose"),
    [
        ("# nota\n**Esercizio 1**\nDue episodi", "Esercizio 1", ("Due episodi",)),
        ("Si osserva:\nEsercizio 1", None, ("Si osserva:", "Esercizio 1")),
        ("Appello\ntitolo: Prova #3: a = 1", "Prova #3: a = 1", ("Appello",)),
    ],
)
def test_title(text, title, prose):
    exercise = parse(f"{text}\n{EPISODE}")
    assert (exercise.title, exercise.prose) == (title, prose)


@pytest.mark.parametrize(
    ("text", "gamma"),
    [
        (r"Un MDP episodico con $\gamma = 0{,}5$, e altro.", "1/2"),
        ("Un MDP episodico con γ = 0, 5 e due stati.", "1/2"),
        ("Un MDP episodico con γ = 1, 2 episodi.", "1"),
        ("Un MDP episodico con 𝛾 =\n0.9 sempre.", "9/10"),
        ("Esercizio 10.2 - discount (γ = 0,5)", "1/2"),
        ("Un MDP episodico con γ = 0,5.\ngamma = 0,9", "9/10"),
        ("# gamma = 0,5\n# V(A) = 2", None),
    ],
)
def test_discount_in_prose(text, gamma):
    exercise = parse(f"{text}\n{EPISODE}")
    assert (exercise.gamma, exercise.mentions) == (gamma and Fraction(gamma), ())


@pytest.mark.parametrize("other", ["e poi con γ = 0,9", "oppure 0,9"])
def test_two_discounts_in_prose_are_refused(other):
    assert refusal(f"Si risolva sempre con γ = 0,5 {other}.\n{EPISODE}").id == "parser.two_values"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("# Esercizio (γ = 0,5)", ["gamma = 0,5"]),
        ("Il fattore di sconto\nè pari a 0,9.", ["gamma = 0,9"]),
        ("Use a discount factor of 90%.", ["gamma = 0.9"]),
        ("Usa 0,9 come fattore di sconto.", ["gamma = 0,9"]),
        ("Si noti che 1 − γ = 0,1 qui.", ["gamma = …"]),
        ("Si noti che γ = 1 - 0,1 qui.", ["gamma = …"]),
        ("Si parta da V(A) = 3 e V(B) = 2.\nV(B) = 2", ["V(A) = 3"]),
        ("Si parta da V (A) = V (B) = 2.\nV(B) = 2", ["V(A) = 2"]),
        ("Start with V(A), V(B) and V(C) equal to 1.", ["V(A) = 1", "V(B) = 1", "V(C) = 1"]),
        ("We start the run from V = (0, 0.05).", ["V(…) = …"]),
        ("The initial values are 0 for A and 2 for B.", ["V(…) = …", "Q(…) = …"]),
        ("Si usino questi valori iniziali di V: A = 1, B = 2.", ["V(…) = …"]),
        ("Ogni stato ha valore iniziale 3.", ["V = 3", "Q = 3"]),
        ("Il fattore di attualizzazione è 0,9.", ["gamma = 0,9"]),
        ("Lo stato A abbia valore iniziale 3.", ["V(A) = 3"]),
        ("Use a discount of one half.", ["gamma = …"]),
        ("Il fattore di sconto vale nove decimi.", ["gamma = …"]),
        ("Lo sconto è nullo.", ["gamma = …"]),
        ("Initial Q-values are 1.", ["Q = 1"]),
        ("Finora si ha N(A) = 4.", ["N(A) = 4"]),
        ("Tutti i valori sono inizializzati a 0,5.", ["V = 0,5", "Q = 0,5"]),
    ],
)
def test_unread_numbers_become_mentions(text, lines):
    exercise = parse(f"{text}\n{EPISODE}")
    assert exercise.gamma is None
    assert [(m.line, m.where.line) for m in exercise.mentions] == [(line, 1) for line in lines]


@pytest.mark.parametrize(
    "text",
    [
        "• Episodio 1: tre passi, tutti secondo π; return osservato $G_1 = 4$;",
        "Episodio 1: tre passi, tutti secondo π",
        "Nel primo episodio il return è 4.",
        "G = 4\nNel secondo si ha G = 2.",
    ],
)
def test_episodes_in_words_get_the_summary_form(text):
    assert "G = 4; pi = 1 1 1" in refusal(text).fix()


def test_a_described_episode_may_stay_beside_its_summary():
    assert len(parse("Nel primo episodio il return è 4.\nG = 4").episodes) == 1
