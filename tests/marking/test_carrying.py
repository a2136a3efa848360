"""Errors carried forward, and sheets that only pretend to have working."""

from fractions import Fraction

import pytest

import mcexam

EPISODE = "gamma = 0,5\nA -2-> B -0-> A -4-> T\nB -2-> A -(-2)-> T\n"
TIMES = ("1,0", "1,1", "1,2", "2,0", "2,1")  # whose returns are 3, 2, 4, 1, −2
# Q(A,u) = 3, Q(A,d) = 1, Q(B,u) = 2, Q(B,d) = 5; every-visit, Q(B,u) is 1,5.
CHOICES = "actions = u, d\nA -u:1-> B -u:1-> B -u:1-> T\nA -d:-4-> B -d:5-> T\n"
OWN_Q = "Q(A,u) = 3\nQ(A,d) = 9\nQ(B,u) = 2\nQ(B,d) = 5\n"
SUMMARIES = "b = 0,5\nG = 4; pi = 1 1\nG = 2; pi = 1\nG = 6; pi = 1 0\nask: V weighted\n"


def verdicts(exercise, answers):
    items = mcexam.grade(mcexam.parse(exercise), answers).items
    return " ".join(item.verdict for item in items if item.verdict != "missing")


def returns(*values):
    return "".join(f"G({t}) = {v}\n" for t, v in zip(TIMES, values, strict=True) if v is not None)


@pytest.mark.parametrize(
    ("G", "V", "expected"),
    [
        ((5, 2, 4, 1, -2), (1.5, 1.5), "carried right"),
        ((5, 2, 4, 1, -2), (2.5, 1.5), "wrong right"),
        ((5, 2, 4, 1, -2), (0.5, 1.5), "right right"),
        # One slip at the end of each episode, from which the rest follows.
        ((4, 4, 8, 3, 2), (3, 3.5), "carried carried"),
        # No discount: one named mistake.
        ((6, 4, 4, 0, -2), (2, 2), "carried carried"),
        # Invented to fit; or too little of the working.
        ((7, 9, 4, 11, 13), (10, 10), "wrong wrong"),
        ((5, None, None, None, -2), (1.5, 1.5), "wrong right"),
        ((5, 2, 4, None, -2), (1.5, 1.5), "carried right"),
        ((0, 0, 0, 0, 0), (0, 0), "wrong wrong"),
        # 4 is right once and follows twice, but is one value repeated.
        ((4, 4, 4, 4, 4), (4, 4), "wrong wrong"),
    ],
)
def test_estimates_from_own_returns(G, V, expected):
    assert verdicts(EPISODE, f"{returns(*G)}[V]\nV(A) = {V[0]}\nV(B) = {V[1]}") == expected


def test_carried_earns_half_and_unasked_working_nothing():
    exercise = mcexam.parse(EPISODE)
    assert mcexam.grade(exercise, returns(3, 2, 4, 1, -2)).score == 0
    report = mcexam.grade(exercise, returns(5, 2, 4, 1, -2) + "[V]\nV(A) = 1,5\nV(B) = 1,5")
    assert report.score == Fraction(3, 8)
    assert [item.verdict for item in report.working] == ["wrong"] + ["right"] * 4
    assert "(5 + (−2))/2 = 1,5" in report.render("text")


def test_returns_that_are_asked_for_count_and_carry_along_an_episode():
    answers = returns(4, 4, 8, 1, -2)
    assert verdicts(EPISODE + "ask: returns", answers) == "carried carried wrong right right"


def test_returns_at_another_discount_are_not_the_same_working():
    answers = returns(5, 2, 4, 1, -2) + "V(A) = 1,5"
    assert verdicts(EPISODE + "ask: V gamma=0,5", answers) == "carried"
    assert verdicts(EPISODE + "ask: V gamma=0,9", answers) == "wrong"


def test_a_rounded_return_may_be_used_whole():
    exercise = "G = 1/3; rho = 30\nG = 1; rho = 2\nG = 2; rho = 2\nask: V ordinary"
    working = "G(1,0) = 0,33\nG(2,0) = 1\nG(3,0) = 5\n"
    for value in ("22/3", "7,3"):
        assert verdicts(exercise, f"{working}V(s0) = {value}") == "carried"


@pytest.mark.parametrize(
    ("rho", "V", "expected"),
    [
        ((2, 2, 0), 3, "carried"),
        ((4, 2, 4), "4,4", "carried"),
        ((1, 1, 1), 4, "wrong"),
        ((0, 0, 0), "non definito", "wrong"),
        ((-2, 2, 0), "non definito", "carried"),
        ((7, 1, 0), "3,75", "wrong"),
    ],
)
def test_estimates_from_own_weights(rho, V, expected):
    weights = "".join(f"rho({n},0) = {value}\n" for n, value in enumerate(rho, 1))
    assert verdicts(SUMMARIES, f"{weights}V(s0) = {V}") == expected


def test_zeros_with_one_other_value_are_still_no_working():
    exercise = (
        "pi(A) = u; b = 0,5\nA -u:1-> A -u:1-> A -u:1-> A -u:1-> T\nA -u:0-> T\nask: V ordinary"
    )
    weights = "".join(f"rho(1,{t}) = 0\n" for t in range(4)) + "rho(2,0) = 2\n"
    assert verdicts(exercise, weights + "V(A) = 0") == "wrong"


@pytest.mark.parametrize(
    ("asks", "policy", "expected"),
    [
        ("Q;greedy", "pi(A) = d", "carried"),
        ("Q;greedy", "pi(B) = u", "wrong"),
        ("Q incremental;greedy", "pi(A) = d", "carried"),
        ("Q;epsilon-greedy epsilon=0,2", "pi(d|A) = 0,9", "carried"),
        ("Q;improvement epsilon=0,2 pi=uniform", "before(A) = 6", "carried"),
        ("control", "pi(A) = d", "carried"),
        ("control epsilon=0,2", "pi(d|A) = 0,9", "carried"),
        ("Q every-visit;greedy", "pi(A) = d", "wrong"),
        ("Q;greedy gamma=0,99", "pi(A) = d", "wrong"),
        ("Q constant-alpha alpha=1;greedy", "pi(A) = d", "wrong"),
    ],
)
def test_a_policy_follows_from_the_same_q_only(asks, policy, expected):
    exercise = CHOICES + "".join(f"ask: {ask}\n" for ask in asks.split(";"))
    assert verdicts(exercise, OWN_Q + policy).split()[-1] == expected


def test_off_policy_control_carries_its_final_q():
    exercise = "actions = u, d; b = uniform\nA -u:3-> T\nA -d:1-> T\nask: off-policy-control"
    assert verdicts(exercise, "Q(A,u) = 3\nQ(A,d) = 4\npi(A) = d") == "right wrong carried"


@pytest.mark.parametrize("values", [(0, 0, 0, 0), (7, 9, 11, 13), (5, 5, 5, 5)])
def test_an_invented_q_carries_no_policy(values):
    keys = ("A,u", "A,d", "B,u", "B,d")
    own = "".join(f"Q({key}) = {value}\n" for key, value in zip(keys, values, strict=True))
    best = "d" if values[1] > values[0] else "u, d"
    assert "carried" not in verdicts(CHOICES + "ask: Q\nask: greedy", f"{own}pi(A) = {best}")


def test_one_slip_carries_from_returns_through_q_to_the_policy():
    working = "G(1,2) = -9\nG(1,1) = -8\nG(1,0) = -7\nG(2,1) = 6\nG(2,0) = 2\n"
    answers = "Q(A,u) = -7\nQ(A,d) = 2\nQ(B,u) = -8\nQ(B,d) = 6\npi(A) = d"
    assert verdicts(CHOICES + "ask: Q\nask: greedy", working + answers) == " ".join(["carried"] * 5)


def test_symbolic_returns_carry():
    exercise = EPISODE.replace("0,5", "simbolico") + "ask: V"
    working = returns("2 + 5γ²", "4γ", 4, "2 - 2γ", -2)
    assert verdicts(exercise, working + "V(A) = 5γ²/2") == "carried"
