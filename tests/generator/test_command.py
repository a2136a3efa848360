"""`mcexam generate`."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from mcexam import McexamError, generate, load, parse, solve
from mcexam.generator import KINDS, Recipe, code
from tests.cli.test_solve import EPISODE, mcexam  # noqa: F401

SEED = "918273645"


@pytest.fixture
def command(mcexam):  # noqa: F811
    return lambda line: mcexam("generate", *line.split())


@pytest.mark.parametrize("kind", KINDS)
def test_json_holds_a_source_that_gives_the_same_answers(command, kind):
    data = json.loads(command(f"--kind {kind} --seed 7 --count 2 --format json")[1])
    assert (data["format"], data["seed"], len(data["exercises"])) == (1, 7, 2)
    assert parse(data["exercises"][0]["source"]) == generate(kind, seed=7)
    for item in data["exercises"]:
        exercise = parse(item["source"])
        assert item["questions"] == solve(exercise).to_dict()["questions"]
        assert item["code"] == code(exercise)
        assert len(item["exercise"]["episodes"]) == len(exercise.episodes)


def test_a_drawn_seed_is_printed_and_repeats_the_exercise(command):
    _, out, _ = command("")
    assert command(f"--seed {out.rpartition('Seme: ')[2]}")[1] == out


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html", "json", "exercise"])
def test_no_solution_leaks_neither_answers_nor_seed(command, format):
    status, out, err = command(f"--seed {SEED} --no-solution --lang en --format {format}")
    assert (status, err) == (0, f"Seed: {SEED}\n")
    assert not any(word in out for word in (SEED, "Solution", "Results", '"answers"'))


def test_a_pdf_without_solutions_keeps_the_seed_out(command):
    command(f"--seed {SEED} --no-solution --count 2 -o paper.pdf")
    reader = PdfReader("paper.pdf")
    text = " ".join(page.extract_text() for page in reader.pages) + str(reader.metadata)
    assert all(code(exercise) in text for exercise in Recipe().variants(SEED, 2))
    assert SEED not in text


def test_statement_and_solution_share_their_code(command):
    statement, solution = (
        command(f"--seed 7 {o}")[1] for o in ("--no-solution", "--solution-only")
    )
    assert statement.splitlines()[0] == solution.splitlines()[0]
    assert code(generate(seed=7)) in solution
    assert ("Testo" in solution, "Svolgimento" in solution) == (False, True)


def test_a_fragment_has_no_preamble(command):
    assert r"\documentclass" in command("--format latex")[1]
    assert r"\documentclass" not in command("--format latex --fragment")[1]


@pytest.mark.parametrize("lang", ["it", "en"])
def test_several_exercises_are_never_read_as_one(command, lang):
    with pytest.raises(McexamError):
        parse(command(f"--count 2 --format exercise --lang {lang}")[1])


def test_several_exercises_go_to_a_file_each(command):
    command("--seed 7 --count 10 --format exercise -o ex.txt")
    assert list(map(load, sorted(Path().glob("ex-*.txt")))) == Recipe().variants(7, 10)


@pytest.mark.parametrize("output", ["mine-2.txt", "mine.txt --count 2"])
def test_the_model_is_never_overwritten(command, output):
    shutil.copy(EPISODE, "mine-2.txt")
    assert command(f"--like mine-2.txt --format exercise -o {output}")[0] == 1
    assert [path.read_bytes() for path in Path().iterdir()] == [Path(EPISODE).read_bytes()]


def test_moodle(command):
    assert command("--seed 7 --count 3 -o quiz.xml") == (0, "", "Seme: 7\n")
    types = [question.get("type") for question in ElementTree.parse("quiz.xml").getroot()]
    assert types.count("cloze") == 3


def test_a_shortfall_is_reported(command):
    Path("mine.txt").write_text("A -1-> B -2-> T")
    status, _, err = command("--like mine.txt")
    assert (status, "other-visit-rule" in err) == (0, True)


@pytest.mark.parametrize(
    "line",
    [
        "--kind returns --like mine.txt",
        "--no-solution --solution-only",
        "--no-solution --format moodle",
        "--solution-only --format exercise",
        "--count 5001",
        "--count 0",
        "--seed x",
        "--kind nothing",
    ],
)
def test_bad_usage(command, line):
    assert command(line)[:2] == (2, "")


def test_impossible_options_are_bad_input(command):
    status, out, err = command("--length 1")
    assert (status, out, "--length" in err) == (1, "", True)
