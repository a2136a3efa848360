"""Monte Carlo prediction: V and Q from samples, as one mean or one update at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from mcexam.methods import formulas
from mcexam.methods.method import by_count, by_weights
from mcexam.methods.run import Answers, Run
from mcexam.methods.samples import Samples, samples
from mcexam.model.names import Key, Subject
from mcexam.model.numbers import Number

# A log is averaged a batch at a time, so that its samples are never all in memory.
_BATCH = 20_000
BySubject = dict[Subject, list[Number]]


class Estimates:
    """V or Q. Each value stands for `divisors[subject]` samples, or for that much weight."""

    def __init__(self, run: Run) -> None:
        self.run, self.problem, self.quantity = run, run.problem, run.quantity
        self.values: dict[Subject, Number] = {}
        self.divisors = run.divisors
        self.constant = run.question.update == "constant-alpha"
        if self.constant:
            run.require_read(self.quantity)
            run.require_few_updates(_visited(run))
        else:
            run.require_read("N")
            if run.exercise.N:
                run.require_read(self.quantity)

    def value(self, subject: Subject) -> Number:
        """What an update, an argmax or a max starts from."""
        return self.values[subject] if subject in self.values else self.problem.initial(subject)

    def divisor(self, subject: Subject) -> Number:
        known = self.divisors.get(subject)
        return self.problem.earlier_samples(subject) if known is None else known

    def estimate(self, subject: Subject) -> Number | None:
        """The answer: None for a mean with neither samples nor an initial value."""
        if subject in self.values or self.constant or self.divisor(subject):
            return self.value(subject)
        self.run.require_read(self.quantity)
        given = self.problem.initial_values(subject).get(subject) is not None
        return self.value(subject) if given else None

    def average(self, subject: Subject, returns: list[Number], weights: list[Number]) -> None:
        """§2.1, §8.3: the mean of these samples and of those that the value already stands for."""
        run, key = self.run, (self.quantity, subject, None, None)
        divisor = run.method.divisor(weights, len(run.exercise.episodes))
        if earlier := self.divisor(subject):
            returns.insert(0, self.value(subject))
            weights.insert(0, earlier)
            divisor.insert(0, earlier)
        self.divisors[subject] = formulas.total(divisor)
        if not self.divisors[subject]:
            return
        if run.method.weight_start:
            value = run.step(key, formulas.weighted_mean, weights, returns, divisor)
        elif earlier:
            value = run.step(
                key, formulas.continued_mean, earlier, returns[0], returns[1:], divisor
            )
        else:
            value = run.step(key, formulas.mean, returns, divisor)
        self.values[subject] = value

    def update(self, subject: Subject, episode: int, t: int, G: Number, rho: Number) -> None:
        """§3, §8.4: move one estimate towards one return."""
        run, target = self.run, G
        weighted = run.method.divisor is by_weights
        if weighted and not rho:
            return
        if run.method.weight_start and not weighted:
            target = run.step(("target", subject, episode, t), formulas.weighted, rho, G)
        if self.constant:
            size = run.alpha
        else:
            share = rho if weighted else self.problem.one
            terms = [self.divisor(subject), share]
            self.divisors[subject] = run.step(("N", subject, episode, t), formulas.total, terms)
            size = formulas.ratio(share, self.divisors[subject])
        key = (self.quantity, subject, episode, t)
        self.values[subject] = run.step(key, formulas.update, self.value(subject), size, target)

    def learn(self, samples: Samples) -> None:
        episode, subjects, G, rho, times = samples
        for t in self.run.method.order(times):
            self.update(subjects[t], episode, t, G[t], rho[t])

    def answers(self, subjects: Iterable[Subject]) -> Answers:
        """The final values. Each is a step, so that later work can go on from a student's own."""
        answers: Answers = {}
        for subject in subjects:
            key, value = Key(self.quantity, subject), self.estimate(subject)
            if key not in self.run.work.steps:
                value = self.run.step(key, formulas.given, value)
            if value is not None:
                self.values[subject] = value
            answers[key] = value
        return answers


def estimates(run: Run) -> Estimates:
    table = Estimates(run)
    if run.question.update:
        for episode in samples(run):
            table.learn(episode)
    else:
        for returns, weights in _batches(run):
            for subject, own in returns.items():
                table.average(subject, own, weights.get(subject) or [run.problem.one] * len(own))
    return table


def _batches(run: Run) -> Iterator[tuple[BySubject, BySubject]]:
    """Returns and, if there are any, weights. Only a true mean carries over between batches."""
    divisible = not run.work.recording and run.method.divisor in (by_count, by_weights)
    returns: BySubject = defaultdict(list)
    weights: BySubject = defaultdict(list)
    size = 0
    for _, subjects, G, rho, times in samples(run):
        for t in times:
            returns[subjects[t]].append(G[t])
        for t in times if run.method.weight_start else ():
            weights[subjects[t]].append(rho[t])
        size += len(times)
        if divisible and size > _BATCH:
            yield returns, weights
            returns, weights, size = defaultdict(list), defaultdict(list), 0
    yield returns, weights


def _visited(run: Run) -> Iterator[Subject]:
    for episode in run.exercise.episodes:
        subjects = run.subjects_of(episode)
        yield from map(subjects.__getitem__, run.visit_times(episode, subjects))


def answer_values(run: Run) -> Answers:
    if not run.subjects:
        run.require_episodes()
        run.require_actions()
    return estimates(run).answers(run.subjects)


def answer_visits(run: Run) -> Answers:
    run.require_episodes()
    run.require_read("N")
    run.require_complete()
    counts, answers = Counter(_visited(run)), Answers()
    for subject in run.subjects:
        earlier, seen = run.problem.earlier_samples(subject), run.problem.number(counts[subject])
        key = Key("N", subject)
        answers[key] = run.step(key, formulas.total, [earlier, seen] if earlier != 0 else [seen])
    return answers
