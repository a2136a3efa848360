"""Temporal-difference learning, online: TD(0), SARSA and Q-learning."""

from collections.abc import Sequence

from mcexam.methods import formulas
from mcexam.methods.method import Table
from mcexam.methods.policies import maximum
from mcexam.methods.run import Answers, Run
from mcexam.model.episode import Episode
from mcexam.model.names import Key, Subject
from mcexam.model.numbers import Number


def answer_td(run: Run) -> Answers:
    """After each step, move its estimate towards the reward plus the discounted next estimate."""
    _require_data(run)
    problem, step, quantity = run.problem, run.step, run.quantity
    values: dict[Subject, Number] = {subject: problem.initial(subject) for subject in run.subjects}
    for number, episode in run.chains():
        subjects, known = run.subjects_of(episode), run.method.bootstrap(values)
        rewards = problem.rewards(episode)
        for t in run.method.order(range(len(episode))):
            subject, reward = subjects[t], rewards[t]
            following = _following(run, known, number, episode, subjects, t)
            if following is not None:
                when = (subject, number, t)
                target = step(("target", *when), formulas.discounted, reward, run.gamma, following)
                values[subject] = step(
                    (quantity, *when), formulas.update, values[subject], run.alpha, target
                )
    return {
        Key(quantity, subject): step(Key(quantity, subject), formulas.given, value)
        for subject, value in values.items()
    }


def _following(
    run: Run, known: Table, number: int, episode: Episode, subjects: Sequence[Subject], t: int
) -> Number | None:
    """The estimate of what follows step t; None where SARSA has not seen the next action."""

    def value(subject: Subject) -> Number:
        return known[subject] if subject in known else run.problem.initial(subject)

    last, state = t + 1 == len(subjects), episode.states[t + 1]
    if last and not episode.cut:
        return run.problem.zero
    if not run.question.on_pairs:
        return value(state)
    if run.method.maximises:
        actions = run.actions(state)
        values = [value((state, action)) for action in actions]
        return run.step(("max", state, number, t), maximum, actions, values)
    return None if last else value(subjects[t + 1])


def _require_data(run: Run) -> None:
    run.require_episodes()
    if run.question.on_pairs:
        run.require_actions()
    run.require_read(run.quantity)
    run.problem.require_short_episodes()
    run.require_few_updates(
        s for episode in run.exercise.episodes for s in run.subjects_of(episode)
    )
