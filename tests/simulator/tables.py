"""MDP files for the simulator's tests."""

from mcexam.model.language import shipped

RANDOM_WALK = shipped("examples") / "mdp" / "random-walk.toml"
INFINITE_VARIANCE = shipped("examples") / "mdp" / "infinite-variance.toml"

# Loops, chance, unequal action sets, and two stochastic policies.
ROBOT = """
gamma = 0.9
start = { high = 0.75, low = 0.25 }
terminal = ["off", "broken"]
transitions = [
  { from = "high", action = "search", to = "high", p = 0.5, reward = 3 },
  { from = "high", action = "search", to = "low", p = 0.5, reward = 2.5 },
  { from = "high", action = "wait", to = "high", p = "2/3", reward = 1 },
  { from = "high", action = "wait", to = "off", p = "1/3" },
  { from = "low", action = "search", to = "low", p = 0.4, reward = 3 },
  { from = "low", action = "search", to = "broken", p = 0.6, reward = -3 },
  { from = "low", action = "wait", to = "off", reward = "1/3" },
  { from = "low", action = "charge", to = "high", reward = -1 },
]

[pi]
high = { search = 0.8, wait = 0.2 }
low = { wait = 0.5, charge = 0.5 }

[b]
high = "uniform"
low = { search = 0.2, wait = 0.3, charge = 0.5 }
"""


def written(folder, text, name="mdp.toml"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def table(*rows, start="A", more=""):
    """From rows of (state, action, next state, probability, reward); T is terminal."""
    line = '{{ from = "{}", action = "{}", to = "{}", p = {}, reward = {} }}'
    transitions = ",\n".join(line.format(*row) for row in rows)
    return f'start = "{start}"\nterminal = "T"\ntransitions = [{transitions}]\n{more}'
