"""From episodes and summaries alike to samples: a subject, its return G and its weight ρ."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from mcexam.methods import formulas
from mcexam.methods.method import constant_discount
from mcexam.methods.policies import Probabilities, require_coverage
from mcexam.methods.run import Answers, Run
from mcexam.model.episode import Episode, Summary
from mcexam.model.errors import McexamError
from mcexam.model.names import Key, Subject
from mcexam.model.numbers import Number

# π(a|s) and b(a|s).
Chances = Callable[[str, str], tuple[Number, Number]]

# Returns with fewer digits than this in all are kept for the exercise's other questions.
_DIGITS_WORTH_KEEPING = 100_000_000


class Samples(NamedTuple):
    """One episode: the subject, return and weight of each time, and the times that count."""

    episode: int
    subjects: Sequence[Subject]
    returns: Sequence[Number]
    weights: Sequence[Number]
    times: Sequence[int]


def returns(run: Run, number: int, episode: Episode | Summary) -> Sequence[Number]:
    """§2.4: G at each time of an episode, from the last step backwards."""
    step = run.step
    if isinstance(episode, Summary):
        return [step(("G", None, number, 0), formulas.given, run.problem.number(episode.G))]
    rule, discounts = run.method.return_rule, run.method.discounts(run, number, episode)
    rewards = run.problem.rewards(episode)
    G, backwards = run.problem.zero, []
    for t in reversed(range(len(rewards))):
        G = step(("G", None, number, t), rule, rewards[t], discounts[t], G)
        backwards.append(G)
    return backwards[::-1]


def weights(run: Run, number: int, episode: Episode, chances: Chances, first: int) -> list[Number]:
    """§8.2: ρ from each time `first`, …, T to the end. From T it is the empty product, 1."""
    rho = [run.problem.one] * (len(episode) + 1)
    for t in reversed(range(first, len(episode))):
        rho[t] = weight_step(run, number, episode, t, chances, rho[t + 1])
    return rho


def weight_step(
    run: Run, number: int, episode: Episode, t: int, chances: Chances, following: Number
) -> Number:
    assert episode.actions
    top, bottom = run.method.ratio(*chances(episode.states[t], episode.actions[t]))
    return run.step(("rho", None, number, t), formulas.weight, top, bottom, following)


def _summary_weight(run: Run, number: int, summary: Summary) -> Number:
    key, convert = ("rho", None, number, 0), run.problem.arithmetic.probability
    if summary.rho is not None:
        top, bottom = run.method.ratio(convert(summary.rho), convert(1))
        return run.step(key, formulas.given, formulas.ratio(top, bottom))
    if not summary.pi:
        raise McexamError("methods.summary_without_weight", summary.origin)
    behaviour = summary.b or [_constant_behaviour(run, summary)] * len(summary.pi)
    if 0 in behaviour:
        raise McexamError("methods.summary_impossible_step", summary.origin)
    ratios = map(run.method.ratio, map(convert, summary.pi), map(convert, behaviour))
    tops, bottoms = map(list, zip(*ratios, strict=True))
    return run.step(key, formulas.whole_weight, tops, bottoms)


def _constant_behaviour(run: Run, summary: Summary) -> Fraction:
    """A summary names no state or action, so b must be the same for all of them."""
    exercise, b = run.exercise, run.exercise.b
    if b and not b.table and isinstance(b.rule, Fraction):
        return b.rule
    if (
        b
        and not b.table
        and b.rule == "uniform"
        and exercise.actions
        and not exercise.state_actions
    ):
        return Fraction(1, len(exercise.actions))
    raise McexamError("methods.summary_without_b", summary.origin)


def policy_chances(run: Run) -> Chances:
    """From the exercise's own π and b, which must give coverage."""
    if run.chances is None:
        run.require_actions(summaries_too=False)
        target, behaviour = Probabilities(run, "pi"), Probabilities(run, "b")
        require_coverage(run, target, behaviour)
        run.chances = lambda state, action: (target.of(state, action), behaviour.of(state, action))
    return run.chances


def _chances_if_needed(run: Run) -> Chances | None:
    """Summaries carry their own probabilities."""
    return policy_chances(run) if run.method.weight_start and run.exercise.chains else None


def weights_at_each_time(
    run: Run, number: int, episode: Episode | Summary, chances: Chances | None
) -> list[Number]:
    """The weight that the sample of each time gets: 1 without importance sampling."""
    start = run.method.weight_start
    if isinstance(episode, Summary):
        return [_summary_weight(run, number, episode) if start else run.problem.one]
    if start is None or chances is None:
        return [run.problem.one] * len(episode.rewards)
    rho = weights(run, number, episode, chances, first=start(0))
    return [rho[start(t)] for t in range(len(episode))]


def episode_samples(
    run: Run,
    number: int,
    episode: Episode | Summary,
    G: Sequence[Number],
    chances: Chances | None = None,
) -> Samples:
    rho = weights_at_each_time(run, number, episode, chances)
    subjects = run.subjects_of(episode)
    times = run.visit_times(episode, subjects)
    if not run.method.keeps_zero_weights:
        times = [t for t in times if rho[t] != 0]
    return Samples(number, subjects, G, rho, times)


def all_returns(run: Run) -> Iterator[tuple[int, Episode | Summary, Sequence[Number]]]:
    """Each episode with its number and returns, which runs on one exercise share."""
    run.require_complete()
    method = run.method
    sharing = (
        not run.work.own
        and method.discounts is constant_discount
        and sum(run.problem.digits_of_returns) < _DIGITS_WORTH_KEEPING
    )
    roles = method.discounts_at_all, method.return_rule, run.problem.number
    kept = run.exercise.remembered.setdefault(roles, {}) if sharing else {}
    for number, episode in run.episodes():
        known = None if run.work.recording else kept.get(number)
        G = known or returns(run, number, episode)
        if sharing:
            kept[number] = G
        yield number, episode, G


def samples(run: Run) -> Iterator[Samples]:
    if run.question.on_pairs:
        run.require_actions()
    chances = _chances_if_needed(run)
    for number, episode, G in all_returns(run):
        yield episode_samples(run, number, episode, G, chances)


def answer_returns(run: Run) -> Answers:
    run.require_episodes()
    return {
        Key("G", None, number, t): value
        for number, _, G in all_returns(run)
        for t, value in enumerate(G)
    }


def answer_weights(run: Run) -> Answers:
    run.require_episodes()
    run.require_complete()
    chances = _chances_if_needed(run)
    return {
        Key("rho", None, number, t): value
        for number, episode in run.episodes()
        for t, value in enumerate(weights_at_each_time(run, number, episode, chances))
    }
