"""`mcexam simulate`, its documents and its plots."""

import json
import re
import subprocess
import sys

import pytest
from pytest import approx

from mcexam.cli import run
from mcexam.simulator import simulate
from tests.simulator.tables import RANDOM_WALK, ROBOT, table, written


@pytest.fixture
def mcexam(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")

    def call(*arguments, status=0):
        assert run(list(map(str, arguments))) == status
        out, err = capsys.readouterr()
        return err if status else out

    return call


def test_json_has_the_answers_the_exact_values_and_the_seed(mcexam):
    arguments = ("simulate", "blackjack", "--episodes", 1000, "--format", "json")
    data = json.loads(mcexam(*arguments))
    (question,) = data["questions"]
    assert (data["format"], question["ask"]) == (1, "V first-visit")
    assert question["answers"].keys() == question["exact"].keys()
    assert question["exact"]["V((13,2,1))"] == approx(-0.277204, abs=1e-6)
    assert json.loads(mcexam(*arguments, "--seed", data["seed"])) == data


def test_the_printed_seed_repeats_the_run(mcexam):
    arguments = ("simulate", "gridworld", "--episodes", 50, "--format", "text")
    first = mcexam(*arguments)
    assert mcexam(*arguments, "--seed", re.search(r"Seme:\s+(\d+)", first)[1]) == first


def test_text_is_compact_unless_all_rows_are_asked(mcexam):
    arguments = ("simulate", "blackjack", "--episodes", 100, "--format", "text")
    compact, whole = mcexam(*arguments), mcexam(*arguments, "--all")
    rows = [len(re.findall(r"(?m)^  V\(.*[−+]0,\d{4}", text)) for text in (compact, whole)]
    assert rows == [20, 200]
    assert re.search(r"V\(\(13,2,1\)\) .* −0,2772", compact)


def test_control_tells_where_the_policy_differs_and_what_was_cut(tmp_path):
    rows = [("A", "stay", "A", 1, 0), ("A", "go", "T", 1, 5)]
    settings = {"episodes": 3, "epsilon": 0, "gamma": 0.5, "max_steps": 7}
    simulation = simulate(written(tmp_path, table(*rows)), "control", **settings)
    text = " ".join(simulation.render("text", "en").split())
    assert "3 episodes were cut at 7 steps" in text
    assert "optimal in 0 states of 1" in text
    assert "A stay, go go 2.5000" in text


def test_off_policy_control_says_when_the_optimum_is_out_of_its_reach(tmp_path):
    for path, said in ((written(tmp_path, ROBOT), True), ("gridworld", False)):
        text = simulate(path, "off-policy-control", episodes=5).render("markdown", "en")
        assert ("never terminates" in text) == said


def test_solve_float_reads_what_save_wrote(mcexam):
    common = ("--format", "json")
    simulated = mcexam("simulate", RANDOM_WALK, "--save", "walk.txt", *common)
    solved = mcexam("solve", "walk.txt", "--float", *common)
    for ours, theirs in zip(
        *(json.loads(x)["questions"] for x in (simulated, solved)), strict=True
    ):
        assert ours["answers"] == approx(theirs["answers"])


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        (["--save", "mdp.toml"], 1, "overwritten"),
        (["-o", "mdp.toml", "--format", "text"], 1, "overwritten"),
        (["--save", "a.txt", "-o", "./a.txt"], 2, "the same file"),
        (["--save", "nowhere/a.txt"], 1, "does not exist"),
        (["--save", "a.txt", "--plot", "a.gif"], 1, ".png, .svg or .pdf"),
        (["--save", "a.txt", "--episodes", 50_000_000], 1, "at most 5000000 steps"),
        (["--episodes", "many"], 2, "--episodes"),
    ],
)
def test_a_refusal_writes_nothing(mcexam, tmp_path, options, status, said):
    path = written(tmp_path, ROBOT)
    assert said in mcexam("simulate", "mdp.toml", "--lang", "en", *options, status=status)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == ROBOT


@pytest.mark.parametrize("format", ["markdown", "latex", "html"])
@pytest.mark.parametrize("lang", ["it", "en"])
def test_documents_hold_the_exact_values(format, lang):
    asks = ("V weighted", "td", "control epsilon=1/k", "control epsilon=0.1", "off-policy-control")
    document = simulate("gridworld", *asks, episodes=5, runs=2, seed=0).render(format, lang)
    assert re.search(r"3(\.|,|\{,\})1220", document)


def test_the_latex_document_compiles(program, tmp_path):
    asks = ("control", "off-policy-control")
    (tmp_path / "a.tex").write_text(
        simulate("gridworld", *asks, episodes=1).render("latex"), "utf-8"
    )
    command = [program("pdflatex"), "-interaction=nonstopmode", "a.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)


def test_a_pdf_document():
    assert simulate("gridworld", "control", episodes=5).render("pdf").startswith(b"%PDF")


@pytest.mark.parametrize(
    ("environment", "asks", "lang", "labels"),
    [
        ("blackjack", ["Q", "control"], "it", ["Senza usable ace", "Policy appresa", "−0,5"]),
        ("gridworld", ["V weighted", "control"], "en", ["home", "3.12", "Best policy"]),
        ("gridworld", ["V((4,2))"], "it", ["episodi"]),
    ],
)
def test_plots_are_labelled_in_the_language(tmp_path, environment, asks, lang, labels):
    simulate(environment, *asks, episodes=30, seed=0).plot(tmp_path / "plot.svg", lang)
    picture = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert [label for label in labels if label not in picture] == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "magic"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_a_users_names_are_plotted_as_text(mcexam, tmp_path, name, magic):
    rows = [("$x^$", "猫", "T", 1, 0)]
    path = written(tmp_path, table(*rows, start="$x^$", more="title = '$\\oops{$'"))
    mcexam("simulate", path, "--ask", "Q", "--episodes", 1, "--plot", name)
    assert (tmp_path / name).read_bytes().startswith(magic)


def test_nothing_heavy_is_loaded_without_a_plot():
    script = """
import sys
from mcexam.cli import run
assert run(["simulate", "gridworld", "--episodes", "5"]) == 0
assert not {"matplotlib", "sympy", "rich", "typst"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
