"""The solver, given the saved episodes, finds the simulator's estimates."""

import pytest
from pytest import approx

from mcexam.model.errors import McexamError
from mcexam.parser import load
from mcexam.simulator import export, simulate
from mcexam.solution import solve
from tests.simulator.tables import INFINITE_VARIANCE, RANDOM_WALK, ROBOT, table, written

ON_POLICY = [
    f"{topic} {visits} {update}"
    for topic in "VQ"
    for visits in ("first-visit", "every-visit")
    for update in ("incremental", "constant-alpha alpha=0.3")
]
EXPERIMENTS = [
    [*ON_POLICY, "td", "V every-visit constant-alpha forward"],
    ["V", "V gamma=0.5", "Q every-visit", "td alpha=1"],
    [
        f"{q} {v} {w}"
        for q in "VQ"
        for v in ("first-visit", "every-visit")
        for w in ("ordinary", "weighted")
    ],
    ["Q weighted first-action", "V weighted incremental", "Q every-visit ordinary constant-alpha"],
    [
        f"off-policy-control {w} {x}"
        for w in ("", "ordinary")
        for x in ("", "per-step", "first-action")
    ],
    ["control"],
    ["control every-visit"],
    ["control epsilon=0.2"],
    ["control epsilon=1/k"],
    ["control every-visit constant-alpha alpha=0.2 epsilon=0.3"],
    ["control every-visit constant-alpha forward alpha=0.2"],
]


def assert_solver_agrees(simulation, folder, lang="it"):
    simulation.save(folder / "episodes.txt", lang)
    solution = solve(load(folder / "episodes.txt"), floats=True)
    assert list(solution) == list(simulation)
    for name, result in simulation.items():
        solved = solution[name].to_dict()["answers"]
        assert solved.keys() <= result.keys()
        for key, estimate in result.items():
            if isinstance(estimate, list) or estimate is None:
                assert estimate == solved.get(key, estimate), (name, key)
            elif key in solved:
                assert estimate == approx(solved[key], rel=1e-9, abs=1e-12), (name, key)
            else:  # the solver has no key for a pair that no episode takes
                assert key.startswith("pi") or estimate in (None, result.task.initial or 0)


@pytest.mark.parametrize("asks", EXPERIMENTS, ids=lambda asks: asks[-1])
@pytest.mark.parametrize("environment", ["blackjack", "gridworld", "robot", "primed robot"])
def test_every_question(tmp_path, environment, asks):
    if "robot" in environment:
        environment = written(tmp_path, "V = 2\nQ = -1.5\n" * ("primed" in environment) + ROBOT)
    simulation = simulate(environment, *asks, episodes=150, seed=5, max_steps=25)
    assert_solver_agrees(simulation, tmp_path)


@pytest.mark.parametrize("path", [RANDOM_WALK, INFINITE_VARIANCE])
def test_the_examples_across_several_batches_and_runs(tmp_path, monkeypatch, path):
    monkeypatch.setattr("mcexam.simulator.experiment._BATCH_STEPS", 100)
    assert_solver_agrees(simulate(path, episodes=900, runs=2, seed=1), tmp_path, "en")


def test_cut_episodes_and_awkward_names(tmp_path):
    rows = [("cut", "più su", "cut", 1, -1), ("cut", "1", "s_1", 1, 0), ("s_1", "1", "T", 1, -9)]
    path = written(tmp_path, table(*rows, start="cut", more='title = "gamma = 0,5"'))
    simulation = simulate(path, "control", episodes=40, max_steps=4, seed=1)
    assert simulation["control"].cut
    assert_solver_agrees(simulation, tmp_path)


def test_questions_on_different_episodes_are_not_saved_together(tmp_path):
    with pytest.raises(McexamError) as refusal:
        simulate("gridworld", "V", "V weighted", episodes=5).save(tmp_path / "x.txt")
    assert refusal.value.id == "simulate.mixed_episodes"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ask", ["V", "control"])
def test_more_steps_than_an_exercise_holds_are_refused(monkeypatch, ask):
    monkeypatch.setattr(export, "MAX_STEPS", 150)
    with pytest.raises(McexamError) as refusal:
        simulate("gridworld", ask, episodes=100, seed=0).exercise()
    assert refusal.value.id == "simulate.too_long_to_save"
