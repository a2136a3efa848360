"""From Q to a policy: greedy and ε-greedy improvement, and control on and off policy."""

from collections.abc import Iterable, Sequence

from mcexam.methods import formulas
from mcexam.methods.arithmetic import plain
from mcexam.methods.estimate import Estimates, estimates
from mcexam.methods.method import by_count
from mcexam.methods.policies import (
    Probabilities,
    best_actions,
    epsilon_greedy,
    not_covered,
    require_coverage,
    requirements,
)
from mcexam.methods.run import Answers, Run
from mcexam.methods.samples import all_returns, episode_samples, samples, weight_step
from mcexam.model.episode import Episode
from mcexam.model.errors import McexamError
from mcexam.model.names import Key
from mcexam.model.numbers import Number
from mcexam.model.settings import GLIE, Policy


def answer_greedy(run: Run) -> Answers:
    """§5.1."""
    return _greedy(run, _q_table(run), run.problem.deciding_states)


def answer_epsilon_greedy(run: Run) -> Answers:
    """§6.1."""
    return _soft(run, _q_table(run), run.problem.deciding_states)


def answer_improvement(run: Run) -> Answers:
    """§6.3: the mean of Q under an ε-soft π, and under the ε-greedy policy that improves on it."""
    Q, pi = _q_table(run), Probabilities(run, "pi")
    answers: Answers = {}
    for state in run.problem.deciding_states:
        actions = run.actions(state)
        before = [pi.of(state, action) for action in actions]
        _require_soft(run, state, actions, before)
        after = list(_soft(run, Q, [state]).values())
        values = [Q.value((state, action)) for action in actions]
        for key, policy in ((Key("before", state), before), (Key("after", state), after)):
            answers[key] = run.step(key, formulas.weighted_total, policy, values)
    return answers


def answer_control(run: Run) -> Answers:
    """§5.3 and §6.2: update Q after each episode, and improve the policy where it passed."""
    Q = _empty_q_table(run)
    for episode in samples(run):
        Q.learn(episode)
        _note_improvement(run, Q, episode.episode, (pair[0] for pair in episode.subjects))
    answers = Q.answers(run.problem.pairs)
    improve = _greedy if run.exercise.epsilon is None else _soft
    visited = set(run.exercise.left_states)
    for state in run.problem.deciding_states:
        kept = {} if state in visited else _initial_policy(run, state)
        answers |= kept or improve(run, Q, [state])
    return answers


def answer_off_policy_control(run: Run) -> Answers:
    """§8.4: weigh each episode for the current target, which then turns greedy on the new Q."""
    Q = _empty_q_table(run)
    run.require_actions()
    target = _Target(run, Q)
    for number, episode, G in all_returns(run):
        assert isinstance(episode, Episode)
        if "per-step" in run.question.words:
            _learn_per_step(run, Q, target, number, episode, G)
            continue
        Q.learn(episode_samples(run, number, episode, G, target.chances))
        # After the first episode, only the states whose Q moved can change their choice.
        moved = run.problem.in_order(episode.states) if number > 1 else run.problem.deciding_states
        for state in moved:
            target.improve(state, number)
    return Q.answers(run.problem.pairs) | _greedy(run, Q, run.problem.deciding_states)


class _Target:
    """In off-policy control: the exercise's π at first, and then greedy on Q, state by state."""

    def __init__(self, run: Run, Q: Estimates) -> None:
        self._run, self._Q = run, Q
        self._behaviour = Probabilities(run, "b")
        self._first = Probabilities(run, "pi", run.exercise.pi or Policy({}, "greedy"))
        self._greedy: dict[str, str] = {}
        require_coverage(run, self._first, self._behaviour)

    def improve(self, state: str, number: int, t: int | None = None) -> None:
        run, key = self._run, Key("greedy", state, number, t)
        self._greedy[state] = action = best_actions(run, key, state, self._Q.value)[0]
        weighs_again = t or number < len(run.exercise.episodes)
        if weighs_again and self._behaviour.known(state, action) == 0:
            raise not_covered(run, state, action)

    def chances(self, state: str, action: str) -> tuple[Number, Number]:
        if state in self._greedy:
            chosen = self._run.problem.arithmetic.probability(int(action == self._greedy[state]))
        else:
            chosen = self._first.of(state, action)
        return chosen, self._behaviour.of(state, action)


def _learn_per_step(
    run: Run, Q: Estimates, target: _Target, number: int, episode: Episode, G: Sequence[Number]
) -> None:
    """Sutton and Barto's section 5.7: the target turns greedy after each update."""
    counts_zeros = run.method.keeps_zero_weights and run.method.divisor is by_count
    pairs, W = episode.pairs, run.problem.one
    for t in reversed(range(len(episode))):
        Q.update(pairs[t], number, t, G[t], W)
        target.improve(episode.states[t], number, t)
        if t:
            W = weight_step(run, number, episode, t, target.chances, W)
        if W == 0 and not counts_zeros:
            break


def answer_coverage(run: Run) -> Answers:
    """§7.2."""
    target, behaviour = Probabilities(run, "pi"), Probabilities(run, "b")
    needed = list(requirements(run, target, behaviour))
    if not needed:
        run.require_episodes()
    covered = not any(requirement.uncovered for requirement in needed)
    for requirement in needed if covered else ():
        if requirement.undecided:  # one of these refuses, and names the entry that is missing
            target.of(*requirement.pair)
            behaviour.of(*requirement.pair)
    return {Key("covered"): covered}


def _empty_q_table(run: Run) -> Estimates:
    run.require_episodes()
    run.require_read("Q")
    return Estimates(run)


def _q_table(run: Run) -> Estimates:
    """The initial Q table, updated with the episodes' estimates."""
    run.require_read("Q")
    Q = estimates(run)
    if not run.problem.pairs:
        raise run.refusal("methods.needs_q")
    Q.answers(run.problem.pairs)
    return Q


def _greedy(run: Run, Q: Estimates, states: Sequence[str]) -> Answers:
    return {
        Key("pi", state): best_actions(run, Key("pi", state), state, Q.value) for state in states
    }


def _soft(run: Run, Q: Estimates, states: Sequence[str]) -> Answers:
    epsilon, answers = run.epsilon(len(run.exercise.episodes)), Answers()
    for state in states:
        best = best_actions(run, Key("pi", state), state, Q.value)
        row = epsilon_greedy(run, "pi", state, best[0], epsilon)
        answers |= {Key("pi", (state, action)): share for action, share in row.items()}
    return answers


def _note_improvement(run: Run, Q: Estimates, number: int, states: Iterable[str]) -> None:
    """The episodes are given, so the policies between them only matter to the working."""
    if not run.work.recording or number == len(run.exercise.episodes):
        return
    everywhere = run.exercise.epsilon == GLIE
    for state in run.problem.deciding_states if everywhere else run.problem.in_order(states):
        best = best_actions(run, Key("greedy", state, number), state, Q.value)
        if run.exercise.epsilon is not None:
            epsilon_greedy(run, "pi", state, best[0], run.epsilon(number), after=number)


def _initial_policy(run: Run, state: str) -> Answers:
    """What `pi` gives a state that no episode visits, and so none improves."""
    if not run.exercise.pi or state not in run.exercise.pi.table or run.exercise.epsilon == GLIE:
        return {}
    pi = Probabilities(run, "pi")
    row = {action: pi.of(state, action) for action in run.actions(state)}
    if run.exercise.epsilon is None:
        return {Key("pi", state): tuple(action for action, share in row.items() if share != 0)}
    return {Key("pi", (state, action)): share for action, share in row.items()}


def _require_soft(run: Run, state: str, actions: Sequence[str], pi: Sequence[Number]) -> None:
    least = formulas.exploring_share(
        run.epsilon(len(run.exercise.episodes)), run.action_count(state)
    )
    for action, probability in zip(actions, pi, strict=True):
        margin = plain(probability - least)
        if margin is None:
            raise McexamError("methods.symbolic_comparison")
        if margin < (-1e-12 if run.problem.floats else 0):
            key, where = str(Key("pi", (state, action))), run.exercise.origins.get(("pi", state))
            slots = {"key": key, "value": plain(probability), "least": plain(least)}
            raise run.refusal("methods.not_soft", **slots).moved(where)
