"""Exact values, against published ones and against independent calculations."""

import random
from itertools import product

import pytest
from pytest import approx

from mcexam.model.errors import McexamError
from mcexam.simulator import simulate
from mcexam.simulator.environments import blackjack
from tests.simulator.tables import INFINITE_VARIANCE, RANDOM_WALK, table, written


def exact(environment, ask="V", **settings):
    (result,) = simulate(environment, ask, episodes=1, seed=0, **settings).values()
    return result.exact


def test_blackjack_has_200_states_and_the_known_value():
    values = exact("blackjack")
    assert len(values) == 200
    assert values["V((13,2,1))"] == approx(-0.277204, abs=5e-7)


def test_blackjack_optimal_policy_is_figure_5_2_of_sutton_and_barto():
    policy = exact("blackjack", "control")
    least_stick = {0: [17, 13, 13, 12, 12, 12, 17, 17, 17, 17], 1: [19, *[18] * 7, 19, 19]}
    for ace, total, shown in product((0, 1), range(12, 22), range(1, 11)):
        action = "stick" if total >= least_stick[ace][shown - 1] else "hit"
        assert policy[f"pi(({total},{shown},{ace}))"] == [action]


def test_blackjack_starts_as_dealt_cards_do():
    rng, deals, counts = random.Random(0), 40_000, {}
    for _ in range(deals):
        cards, total = [], 0
        while total < 12:
            cards.append(min(rng.randint(1, 13), 10))
            usable = 1 in cards and sum(cards) <= 11
            total = sum(cards) + 10 * usable
        counts[total, usable] = counts.get((total, usable), 0) + 1
    start = blackjack().start
    for (total, usable), count in counts.items():
        chance = sum(start[f"({total},{shown},{usable:d})"] for shown in range(1, 11))
        assert chance == approx(count / deals, abs=4 * (chance / deals) ** 0.5)
    assert sum(start.values()) == approx(1)


def test_gridworld_values_follow_the_distance_from_home():
    values, optimal = exact("gridworld"), exact("gridworld", "control")
    for x, y in set(product(range(1, 5), range(1, 4))) - {(4, 3)}:
        before_last = (4 - x) + (3 - y) - 1
        expected = 10 * 0.9**before_last - sum(0.9**k for k in range(before_last))
        assert values[f"V(({x},{y}))"] == approx(expected)
        assert optimal[f"pi(({x},{y}))"] == ["up"] * (y < 3) + ["right"] * (x < 4)


def test_the_shipped_examples_have_the_books_values():
    assert exact(RANDOM_WALK) == approx({f"V({s})": i / 6 for i, s in enumerate("ABCDE", 1)})
    assert exact(INFINITE_VARIANCE, "V ordinary") == approx({"V(s)": 1})


def test_the_best_soft_policy_avoids_a_cliff_that_the_optimal_one_walks(tmp_path):
    rows = [("A", "edge", "B", 1, 0), ("A", "safe", "T", 1, 8)]
    rows += [("B", "on", "T", 1, 10), ("B", "fall", "T", 1, -90)]
    path = written(tmp_path, table(*rows))
    assert exact(path, "control")["pi(A)"] == ["edge"]
    assert exact(path, "control", epsilon="1/k")["pi(edge|A)"] == 1
    soft = exact(path, "control", epsilon=0.2)
    assert soft["Q(A,edge)"] == approx(0.9 * 10 + 0.1 * -90)
    assert (soft["pi(safe|A)"], soft["pi(edge|A)"]) == approx((0.9, 0.1))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("epsilon", [0, 0.3])
def test_optimal_values_match_value_iteration(tmp_path, seed, epsilon):
    rng, pairs = random.Random(seed), list(product("ABCD", "xyz"))
    rows = [(s, a, rng.choice("ABCD"), p, rng.randint(-5, 5)) for s, a in pairs for p in (0.6, 0.3)]
    rows += [(s, a, "T", 0.1, rng.randint(-5, 5)) for s, a in pairs]
    V = dict.fromkeys("ABCDT", 0)
    for _ in range(200):
        Q = dict.fromkeys(pairs, 0)
        for s, a, to, p, reward in rows:
            Q[s, a] += p * (reward + 0.95 * V[to])
        for s in "ABCD":
            own = [Q[s, a] for a in "xyz"]
            V[s] = (1 - epsilon) * max(own) + epsilon * sum(own) / 3
    found = exact(written(tmp_path, table(*rows)), "control", gamma=0.95, epsilon=epsilon)
    assert {(s, a): found[f"Q({s},{a})"] for s, a in pairs} == approx(Q)


def test_a_reward_at_the_end_of_a_long_corridor_is_found(tmp_path):
    rows = [(s, "quit", "T", 1, 0) for s in range(300)]
    rows += [(s, "on", s + 1, 1, 0) for s in range(299)] + [(299, "on", "T", 1, 1)]
    found = exact(written(tmp_path, table(*rows, start=0)), "control", gamma=0.99)
    assert (found["pi(0)"], found["Q(0,on)"]) == (["on"], approx(0.99**299))


def test_a_free_loop_does_not_stop_undiscounted_planning(tmp_path):
    path = written(tmp_path, table(("A", "stay", "A", 1, 0), ("A", "go", "T", 1, 5)))
    assert exact(path, "control")["Q(A,go)"] == 5


def test_a_paying_loop_has_no_undiscounted_optimum(tmp_path):
    path = written(tmp_path, table(("A", "stay", "A", 1, 1), ("A", "go", "T", 1, 5)))
    with pytest.raises(McexamError) as refusal:
        exact(path, "control")
    assert refusal.value.id == "simulate.unbounded"
    assert exact(path, "control", gamma=0.9)["Q(A,stay)"] == approx(10)
