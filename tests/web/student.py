"""A prediction exercise, and a student who works it out without the product's solver."""

from statistics import mean

import mcexam

ADDRESS = "kind=prediction&difficulty=medium&seed=3"
EXERCISE = mcexam.generate("prediction", difficulty="medium", seed=3)


def returns(gamma=EXERCISE.gamma):
    """By (episode, t), summed forwards."""
    return {
        (number, t): sum(gamma**k * reward for k, reward in enumerate(episode.rewards[t:]))
        for number, episode in enumerate(EXERCISE.episodes, 1)
        for t in range(len(episode))
    }


def sheet(G, working=False):
    """Question → key → answer, from these returns."""
    first, every = {}, {}
    for (number, t), value in G.items():
        states = EXERCISE.episodes[number - 1].states
        every.setdefault(states[t], []).append(value)
        if states.index(states[t]) == t:
            first.setdefault(states[t], []).append(value)
    answers = {
        name: {f"V({state})": str(mean(own)) for state, own in samples.items()}
        for name, samples in (("V first-visit", first), ("V every-visit", every))
    }
    written = {f"G({number},{t})": str(value) for (number, t), value in G.items()}
    return {"returns": written} | answers if working else answers


def box(page, question, key):
    return page.locator(f'[data-question="{question}"] [data-key="{key}"]')


def fill(page, answers):
    for question, own in answers.items():
        for key, value in own.items():
            box(page, question, key).locator("input").fill(value)
