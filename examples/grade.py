"""Check a programming assignment: a program's estimates of V against the episodes that it saw.

python examples/grade.py
"""

import random
from collections import defaultdict

import mcexam

GAMMA = 0.9


def random_walk(dice):
    """Steps (state, reward) from the middle of five states. Leaving on the right pays 1."""
    steps, state = [], 3
    while 1 <= state <= 5:
        following = state + dice.choice((-1, 1))
        steps.append((state, int(following == 6)))
        state = following
    return steps


def submitted_first_visit(episodes):
    """The program to check. Going backwards, it keeps the first visit that it meets."""
    returns = defaultdict(list)
    for steps in episodes:
        G, seen = 0.0, set()
        for state, reward in reversed(steps):
            G = reward + GAMMA * G
            if state not in seen:
                seen.add(state)
                returns[state].append(G)
    return {state: sum(own) / len(own) for state, own in returns.items()}


dice = random.Random(1)
log = [random_walk(dice) for _ in range(10_000)]

exercise = mcexam.Exercise(map(mcexam.Episode.from_steps, log), gamma=GAMMA)
answers = {"V first-visit": submitted_first_visit(log)}
report = mcexam.grade(exercise, answers, ask="V first-visit", tolerance=1e-9)

for item in report.items:
    print(item.key, item.verdict, f"{float(item.expected):.4f}", *item.mistakes)
