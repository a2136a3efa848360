"""The known mistakes: each is an id, where it applies, and the role that it replaces."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mcexam.methods import formulas, method, samples
from mcexam.methods.answer import answer
from mcexam.methods.method import Method
from mcexam.methods.problem import Problem
from mcexam.methods.run import Answers, Run
from mcexam.model.episode import Episode
from mcexam.model.errors import McexamError, near_miss
from mcexam.model.exercise import Exercise
from mcexam.model.names import Subject
from mcexam.model.numbers import Number
from mcexam.model.question import Question

Roles = dict[str, Any]


class Mistake(NamedTuple):
    """`applies` looks at the question, the settings and the sizes, never at the numbers."""

    id: str
    section: str
    applies: Callable[[Question, Exercise], bool]
    roles: Callable[[Method], Roles]


def _powers(run: Run, number: int, episode: Episode) -> Sequence[Number]:
    return [run.gamma**t if t else run.problem.one for t in range(len(episode))]


def discounted_from_start(reward: Number, power: Number, following: Number) -> Number:
    return power * reward + following


def discounted_at_once(reward: Number, gamma: Number, following: Number) -> Number:
    return gamma * (reward + following)


def _slide_discounts(run: Run, number: int, episode: Episode) -> Sequence[Number]:
    """The slide's G ← γWG + R, where W is still the weight of the steps after t."""
    later = samples.weights(run, number, episode, samples.policy_chances(run), first=1)[1:]
    return [formulas.weighted(W, run.gamma) for W in later]


def _last_visits(states: Sequence[str], subjects: Sequence[Subject]) -> Sequence[int]:
    return sorted({subject: t for t, subject in enumerate(subjects)}.values())


def _first_visits_of_states(states: Sequence[str], subjects: Sequence[Subject]) -> Sequence[int]:
    return method.first_visits(states, states[: len(subjects)])


def _inverted(target: Number, behaviour: Number) -> tuple[Number, Number]:
    return (behaviour, target) if target != 0 else (target, behaviour)


def one_minus_epsilon(epsilon: Number, actions: Number) -> Number:
    return 1 - epsilon


def shared_by_the_others(epsilon: Number, actions: Number) -> Number:
    return epsilon / (actions - 1)


def _swap(role: str, one: object, other: object) -> Callable[[Method], Roles]:
    return lambda right: {role: other if getattr(right, role) is one else one}


def _set(**roles: Any) -> Callable[[Method], Roles]:
    return lambda right: roles


# Where a mistake can change an answer.


def _longest(exercise: Exercise) -> int:
    return max(map(len, exercise.chains), default=0)


def _bootstraps(exercise: Exercise, times: int = 1) -> bool:
    """Whether that many steps of one episode lead to states that are not terminal."""
    return any(len(episode) + episode.cut > times for episode in exercise.chains)


def _has_choice(exercise: Exercise) -> bool:
    own = exercise.state_actions.values()
    return max(map(len, (exercise.actions, exercise.named_actions, *own))) > 1


def _samples_only_starts(question: Question, exercise: Exercise) -> bool:
    """Every episode starts from the one state asked about, and gives just that sample."""
    if question.topic != "V" or (question.every_visit and _longest(exercise) > 1):
        return False
    starts = (e.states[0] if isinstance(e, Episode) else exercise.start for e in exercise.episodes)
    return len({*starts, *(question.subjects or exercise.left_states)}) == 1


def _discounts_returns(question: Question, exercise: Exercise, steps: int = 2) -> bool:
    discounts = exercise.gamma not in (None, 1) and _longest(exercise) >= steps
    return discounts and (question.averages_returns or question.topic == "returns")


def _discounts(question: Question, exercise: Exercise) -> bool:
    if question.online or question.topic == "batch-td":
        return exercise.gamma not in (None, 1) and _bootstraps(exercise)
    return _discounts_returns(question, exercise)


def _scales_answers(question: Question, exercise: Exercise) -> bool:
    """Multiplying every estimate by the same γ > 0 moves no argmax."""
    ranks = question.topic in ("greedy", "epsilon-greedy") and not exercise.Q
    unmoved = ranks and exercise.gamma != 0
    return _discounts_returns(question, exercise, steps=1) and not unmoved


def _chooses_visits(question: Question, exercise: Exercise) -> bool:
    counts = question.averages_returns or question.topic == "visits"
    return counts and "per-step" not in question.words and _longest(exercise) > 1


def _keeps_first(question: Question, exercise: Exercise) -> bool:
    first = not question.every_visit and question.averages_returns
    return first and _chooses_visits(question, exercise)


def _one_mean(question: Question, exercise: Exercise) -> bool:
    return question.averages_returns and not question.update and bool(exercise.episodes)


def _several_samples(question: Question, exercise: Exercise) -> bool:
    several = len(exercise.episodes) > 1 or (question.every_visit and exercise.steps > 1)
    return _one_mean(question, exercise) and (several or question.sampling == "weighted")


def _uneven_samples(question: Question, exercise: Exercise) -> bool:
    uneven = _several_samples(question, exercise) and bool(exercise.chains)
    return (
        uneven and question.sampling != "weighted" and not _samples_only_starts(question, exercise)
    )


def _weighs(question: Question, exercise: Exercise) -> bool:
    return bool(question.sampling) or question.topic == "weights"


def _weighs_whole_episodes(question: Question, exercise: Exercise) -> bool:
    return (
        _weighs(question, exercise) and "per-step" not in question.words and bool(exercise.chains)
    )


def _weighs_later_visits(question: Question, exercise: Exercise) -> bool:
    """Whether some weight starts after t = 0, as that of a pair does even in a single step."""
    later = _longest(exercise) > 1 and not _samples_only_starts(question, exercise)
    return _weighs_whole_episodes(question, exercise) and (question.skips_first_action or later)


def _may_weigh_zero(question: Question, exercise: Exercise) -> bool:
    """Not under a target that gives a chance to every action."""
    pi = exercise.pi
    if (
        not pi
        or question.topic.endswith("control")
        or len(exercise.chains) < len(exercise.episodes)
    ):
        return True
    elsewhere = pi.rule not in (None, "greedy", 0, 1) and exercise.epsilon != 0
    return not all(
        all(map(pi.table[state].get, exercise.listed_actions(state) or exercise.named_actions))
        if state in pi.table
        else elsewhere
        for state in exercise.left_states
    )


def _softens(question: Question, exercise: Exercise) -> bool:
    rules = [policy.rule for policy in (exercise.pi, exercise.b) if policy]
    asked = question.topic in ("epsilon-greedy", "improvement", "control")
    used = asked or (_weighs(question, exercise) and "epsilon-greedy" in rules)
    return used and exercise.epsilon not in (None, 0)


def _repeats_updates(question: Question, exercise: Exercise) -> bool:
    ordered = question.update == "constant-alpha" and question.every_visit
    return (ordered or question.online) and _longest(exercise) > 1


# Where students make one mistake in two ways, it has two entries, the commoner first.
MISTAKES = (
    Mistake("no-discount", "2.4", _discounts, _set(discounts_at_all=False)),
    Mistake(
        "discount-from-start",
        "1.2",
        lambda q, e: _discounts_returns(q, e) and not _samples_only_starts(q, e),
        _set(discounts=_powers, return_rule=discounted_from_start),
    ),
    Mistake(
        "discount-first-reward",
        "1.2",
        _scales_answers,
        _set(return_rule=discounted_at_once),
    ),
    Mistake(
        "other-visit-rule",
        "2.2",
        _chooses_visits,
        _swap("visits", method.first_visits, method.every_visit),
    ),
    Mistake("last-visit", "2.4", _keeps_first, _set(visits=_last_visits)),
    Mistake(
        "state-not-pair",
        "5.3",
        lambda q, e: q.on_pairs and _keeps_first(q, e) and _has_choice(e),
        _set(visits=_first_visits_of_states),
    ),
    Mistake("sum-not-mean", "2.1", _several_samples, _set(divisor=lambda weights, episodes: [1])),
    Mistake(
        "divide-by-episodes",
        "2.1",
        _uneven_samples,
        _set(divisor=lambda weights, episodes: [episodes]),
    ),
    Mistake(
        "other-normalisation",
        "8.3",
        lambda q, e: bool(q.sampling) and q.update != "constant-alpha",
        _swap("divisor", method.by_count, method.by_weights),
    ),
    Mistake(
        "drop-zero-weights",
        "8.3",
        lambda q, e: q.sampling == "ordinary" and _may_weigh_zero(q, e),
        _set(keeps_zero_weights=False),
    ),
    Mistake("inverted-ratio", "8.2", _weighs, _set(ratio=_inverted)),
    Mistake("ratio-from-start", "8.2", _weighs_later_visits, _set(weight_start=lambda t: 0)),
    Mistake(
        "first-action-in-q",
        "8.2",
        lambda q, e: q.on_pairs and _weighs_whole_episodes(q, e),
        _swap("weight_start", method.same_step, method.next_step),
    ),
    Mistake(
        "slide-recursion",
        "8.4",
        lambda q, e: (
            q.sampling == "ordinary" and q.topic in ("V", "Q") and len(e.chains) == len(e.episodes)
        ),
        _set(discounts=_slide_discounts, weight_start=None),
    ),
    Mistake("other-order", "3.2", _repeats_updates, _swap("order", iter, reversed)),
    Mistake(
        "greedy-gets-1-minus-epsilon",
        "6.1",
        _softens,
        _set(greedy_share=one_minus_epsilon, exploring_share=shared_by_the_others),
    ),
    Mistake("greedy-gets-1-minus-epsilon", "6.1", _softens, _set(greedy_share=one_minus_epsilon)),
    Mistake(
        "stale-value",
        "9",
        lambda q, e: q.online and e.gamma != 0 and _bootstraps(e, times=2),
        _set(bootstrap=dict),
    ),
    Mistake(
        "other-td-target",
        "9",
        lambda q, e: q.online and q.on_pairs and e.gamma != 0 and _bootstraps(e) and _has_choice(e),
        _swap("maximises", True, False),
    ),
)


def mistake_named(id: str) -> Mistake:
    for mistake in MISTAKES:
        if mistake.id == id:
            return mistake
    ids = list(dict.fromkeys(mistake.id for mistake in MISTAKES))
    raise McexamError("methods.unknown_mistake", id=id, hint=near_miss(id, ids), ids=", ".join(ids))


def applicable(question: Question, exercise: Exercise) -> list[Mistake]:
    """The mistakes that could change an answer to this question."""
    settings = exercise.changed(**question.overrides)
    return [mistake for mistake in MISTAKES if mistake.applies(question, settings)]


def mistaken_answers(problem: Problem, question: Question, *mistakes: Mistake) -> Answers:
    """What one who makes these mistakes answers; nothing if they lead nowhere."""
    asked = question.name, question.subjects, repr(question.overrides)
    key = (*asked, problem.floats, *map(MISTAKES.index, mistakes))
    known = problem.exercise.remembered
    if key not in known:
        try:
            known[key] = answer(problem, question, mistakes=mistakes).answers
        except (McexamError, ArithmeticError):  # a wrong method may well divide by zero
            known[key] = {}
    answers: Answers = known[key]
    return answers
