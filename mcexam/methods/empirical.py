"""The model that the episodes suggest, and batch TD(0), whose fixed point is that model's V."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mcexam.methods import formulas
from mcexam.methods.run import Answers, Run
from mcexam.model.names import Key, Subject
from mcexam.model.numbers import Number


class Outcomes(NamedTuple):
    """What followed one state or pair, each time that it was left."""

    rewards: list[Number]
    next_states: list[str]

    @property
    def vary(self) -> bool:
        return len(set(self.next_states)) > 1 or any(r != self.rewards[0] for r in self.rewards)


def outcomes(run: Run, on_pairs: bool) -> dict[Subject, Outcomes]:
    run.require_episodes()
    seen: dict[Subject, Outcomes] = defaultdict(lambda: Outcomes([], []))
    for _, episode in run.chains():
        subjects: Sequence[Subject] = episode.pairs if on_pairs else episode.states
        for t, reward in enumerate(run.problem.rewards(episode)):
            seen[subjects[t]].rewards.append(reward)
            seen[subjects[t]].next_states.append(episode.states[t + 1])
    order: Sequence[Subject] = run.problem.pairs if on_pairs else run.problem.states
    return {subject: seen[subject] for subject in order if subject in seen}


def stochastic(seen: Mapping[Subject, Outcomes]) -> bool:
    return any(own.vary for own in seen.values())


def answer_model(run: Run) -> Answers:
    on_pairs = bool(run.exercise.taken_pairs)
    if on_pairs:
        run.require_actions()
    seen, answers = outcomes(run, on_pairs), Answers()
    for subject, own in seen.items():
        reward, chances = _dynamics(run, subject, own)
        answers |= {_transition(subject, state): chance for state, chance in chances.items()}
        answers[Key("r", subject)] = reward
    return answers | {Key("stochastic"): stochastic(seen)}


def answer_batch_td(run: Run) -> Answers:
    """Solve V(s) = r(s) + γ Σ p(s'|s) V(s'). A state that is never left keeps its value."""
    problem, seen = run.problem, outcomes(run, on_pairs=False)
    if len(seen) > problem.arithmetic.max_unknowns:
        limit = problem.arithmetic.max_unknowns
        raise run.refusal(f"methods.big_batch.{problem.arithmetic.kind}", limit=limit)
    if run.gamma == 1:
        _require_way_out(run, seen)
    column = {state: index for index, state in enumerate(seen)}
    matrix = [[problem.zero] * len(seen) for _ in seen]
    right = []
    for (state, own), row in zip(seen.items(), matrix, strict=True):
        constant, chances = _dynamics(run, state, own)
        row[column[state]] = problem.one
        for following, chance in chances.items():
            if following in column:
                row[column[following]] -= run.gamma * chance
            else:
                constant = formulas.discounted(
                    constant, run.gamma, chance * fixed_value(run, following)
                )
        right.append(constant)
    solved = dict(zip(seen, problem.arithmetic.solve(matrix, right), strict=True))
    values = {
        state: solved[state] if state in solved else fixed_value(run, state)
        for state in problem.states
    }
    return {Key("V", s): run.step(Key("V", s), formulas.given, v) for s, v in values.items()}


def fixed_value(run: Run, state: str) -> Number:
    if state in run.exercise.terminal_states:
        return run.problem.zero
    run.require_read("V")
    return run.problem.initial(state)


def _dynamics(run: Run, subject: Subject, own: Outcomes) -> tuple[Number, dict[str, Number]]:
    """The mean reward, and each next state's relative frequency."""
    number, times = run.problem.number, len(own.rewards)
    chances = {
        state: run.step(_transition(subject, state), formulas.ratio, number(count), number(times))
        for state, count in Counter(own.next_states).items()
    }
    return run.step(Key("r", subject), formulas.mean, own.rewards, [times]), chances


def _transition(subject: Subject, state: str) -> Key:
    return Key("p", (subject, state) if isinstance(subject, str) else (*subject, state))


def _require_way_out(run: Run, seen: Mapping[Subject, Outcomes]) -> None:
    """Undiscounted, states that only lead to each other have no fixed point, or infinitely many."""
    sources: dict[Subject, set[Subject]] = defaultdict(set)
    for state, own in seen.items():
        for following in own.next_states:
            sources[following].add(state)
    frontier = [state for state in sources if state not in seen]
    trapped = set(seen)
    while frontier:
        freed = sources[frontier.pop()] & trapped
        trapped -= freed
        frontier += freed
    if trapped:
        raise run.refusal(
            "methods.no_fixed_point", states=", ".join(str(s) for s in seen if s in trapped)
        )
