"""The working that several questions share: returns, visits and weights."""

from collections.abc import Iterator
from itertools import groupby

from mcexam.explain import labels, maths
from mcexam.explain.document import Math, Strong, Text
from mcexam.explain.maths import Term
from mcexam.explain.narrator import Cells, Narrator, by_episode, defined, steps_of, tex, worked
from mcexam.methods import formulas
from mcexam.methods.method import first_visits
from mcexam.methods.run import Run
from mcexam.methods.work import Step
from mcexam.model.episode import Episode, Summary
from mcexam.model.names import Key, Subject

Visit = tuple[int, int]  # episode and time


class _Unit(Term):
    """γ = 1 as a factor, which nobody writes."""

    def __mul__(self, other: Term) -> Term:
        return other


def discount(run: Run) -> Term:
    return _Unit(maths.integer(1)) if run.gamma == 1 else maths.term(run.gamma)


def explain_returns(story: Narrator, run: Run) -> None:
    exercise = run.exercise
    if not exercise.episodes or not story.first_time("returns", exercise.gamma):
        return
    title = story.say("solution.topic.returns")
    if exercise.gamma != story.exercise.gamma:
        title += [": ", *labels.setting("gamma", exercise.gamma, story.voice)]
    story.heading(title)
    if exercise.chains:
        rule = maths.formula(formulas.discounted, tex("R_{t+1}"), tex(r"\gamma"), tex("G_{t+1}"))
        story.introduce(defined("G_t", rule), story.say("solution.returns.rule"))
    story.tell(
        story.once("solution.returns.notation") if len(exercise.episodes) > 1 else [],
        story.say("solution.returns.undiscounted") if exercise.chains and run.gamma == 1 else [],
        story.say("solution.returns.myopic") if exercise.chains and run.gamma == 0 else [],
        story.if_summarised(run),
    )
    given = []
    for label, episode, steps in _episode_steps(story, run, "G"):
        lines = [_return(story, run, step) for step in steps]
        if isinstance(episode, Summary):
            given += lines
        else:
            story.tell(
                story.say("solution.returns.episode", episode=label, length=_length(episode))
            )
            story.show(lines)
    if given:
        story.tell(
            story.say("solution.returns.given", count=len(exercise.episodes) - len(exercise.chains))
        )
        story.show(given)


def _length(episode: Episode) -> Math:
    return maths.equation(maths.letter("T"), value=len(episode))


def _return(story: Narrator, run: Run, step: Step) -> Math:
    left = labels.symbol(step.key, story.exercise)
    if (
        step.rule is formulas.given
        or step.key._replace(t=(step.key.t or 0) + 1) not in run.work.steps
    ):
        return maths.equation(left, value=step.value)
    reward, _, following = step.operands
    return maths.equation(
        left, maths.formula(step.rule, reward, discount(run), following), value=step.value
    )


def _episode_steps(
    story: Narrator, run: Run, quantity: str
) -> Iterator[tuple[Text, Episode | Summary, list[Step]]]:
    """Each episode's label and steps. Of a run of equal episodes, only the first is worked."""
    episodes, steps = run.exercise.episodes, by_episode(steps_of(run, quantity))
    for episode, group in groupby(steps, key=lambda number: episodes[number - 1]):
        first, *others = group
        if len(others) > 1 and others[-1] - first == len(others) and isinstance(episode, Episode):
            yield (
                story.say("solution.equal_episodes", first=first, last=others[-1]),
                episode,
                steps[first],
            )
        else:
            for number in (first, *others):
                yield story.say("statement.episode", number=number), episode, steps[number]


def counted_visits(run: Run) -> dict[Subject, list[Visit]]:
    """The visits that give each state or pair a sample."""
    visits: dict[Subject, list[Visit]] = {}
    for number, episode in enumerate(run.exercise.episodes, 1):
        subjects = run.subjects_of(episode)
        for t in run.visit_times(episode, subjects):
            visits.setdefault(subjects[t], []).append((number, t))
    return visits


def explain_visits(story: Narrator, run: Run) -> None:
    kind = "pair" if run.question.on_pairs else "state"
    if not (run.exercise.chains and run.work.recording and story.first_time("visits", kind)):
        return
    first: dict[Subject, list[Visit]] = {}
    later: dict[Subject, list[Visit]] = {}
    for number, episode in enumerate(run.exercise.episodes, 1):
        subjects = run.subjects_of(episode)
        earliest = set(first_visits((), subjects))
        for t, subject in enumerate(subjects):
            (first if t in earliest else later).setdefault(subject, []).append((number, t))
    story.heading(story.say(f"solution.visits.{kind}.title"))
    story.tell(story.say(f"solution.visits.{kind}.{'repeated' if later else 'never_repeated'}"))
    order = run.problem.pairs if run.question.on_pairs else run.problem.states
    header = [
        story.say(f"solution.column.{name}") for name in (kind, "first_visits", "later_visits")
    ]
    rows: Iterator[Cells] = (
        [
            [maths.subject(subject)],
            [Strong(_times(story, first[subject]))],
            _times(story, later.get(subject, [])),
        ]
        for subject in order
        if subject in first
    )
    story.table(header, rows)


def _times(story: Narrator, visits: list[Visit]) -> Text:
    """`ep. 1, t = 0; ep. 2, t = 1`, as plain words so that bold reaches all of it."""
    key = "solution.visits.in_episode" if len(story.exercise.episodes) > 1 else "solution.visits.at"
    return ["; ".join(story.voice.catalogue.text(key, episode=e, t=t) for e, t in visits) or "—"]


def explain_weights(story: Narrator, run: Run) -> None:
    policies = [run.exercise.pi, run.exercise.b, run.exercise.Q, run.exercise.epsilon]
    late = run.question.skips_first_action
    if not story.first_time("weights", repr(policies), late):
        return
    if not late:  # the weights from t + 1 are among these
        story.first_time("weights", repr(policies), True)
    story.heading(story.say("solution.topic.weights"))
    introduce_weights(story, run)
    explain_policies(story, run)
    for label, episode, steps in _episode_steps(story, run, "rho"):
        story.tell([*label, ":"])
        show_weights(story, episode, steps)


def introduce_weights(story: Narrator, run: Run) -> None:
    whole = tex(r"\rho_t = \prod_{k=t}^{T-1} \frac{\pi(A_k \mid S_k)}{b(A_k \mid S_k)}")
    story.introduce(whole, story.say("solution.weights.rule"))
    if run.exercise.chains:
        chances = tex(r"\pi(A_t \mid S_t)"), tex(r"b(A_t \mid S_t)")
        rule = defined(r"\rho_t", maths.formula(formulas.weight, *chances, tex(r"\rho_{t+1}")))
        story.introduce(
            rule,
            [*story.once("solution.weights.cancel"), " ", *story.say("solution.weights.backwards")],
        )
    story.tell(
        story.once("solution.weights.cancel"),
        story.once("solution.weights.notation") if len(run.exercise.episodes) > 1 else [],
        story.if_summarised(run),
    )


def show_weights(story: Narrator, episode: Episode | Summary, steps: list[Step]) -> None:
    """One episode's weights, and the step that made some of them 0."""
    if isinstance(episode, Summary):
        story.show([worked(labels.symbol(steps[0].key, story.exercise), steps[0])])
        if episode.pi and 0 in episode.pi:
            story.tell(story.say("solution.weights.zero_in_summary", t=_time(episode.pi.index(0))))
        return
    story.show(_weight(story, episode, step) for step in steps)
    if zero := next((step for step in steps if step.value == 0), None):
        pair = _pair(episode, zero)
        story.tell(
            story.say(
                "solution.weights.zero"
                if zero is steps[-1]
                else "solution.weights.zero_and_earlier",
                t=_time(zero.key.t or 0),
                action=maths.name(pair[1]),
                state=maths.name(pair[0]),
                weight=labels.symbol(zero.key, story.exercise),
            )
        )


def _time(t: int) -> Math:
    return maths.equation(maths.letter("t"), value=t)


def _pair(episode: Episode, step: Step) -> tuple[str, str]:
    assert episode.actions and step.key.t is not None
    return episode.states[step.key.t], episode.actions[step.key.t]


def _weight(story: Narrator, episode: Episode, step: Step) -> Math:
    _, _, number, t = step.key
    assert number is not None and t is not None
    symbols = [maths.key(Key(name, _pair(episode, step))) for name in ("pi", "b")]
    if t + 1 == len(episode):
        forms = (
            maths.formula(formulas.ratio, *symbols),
            maths.formula(formulas.ratio, *step.operands[:2]),
        )
    else:
        following = story.symbol("rho", number, t + 1)
        forms = (
            maths.formula(step.rule, *symbols, following),
            maths.formula(step.rule, *step.operands),
        )
    return maths.equation(story.symbol("rho", number, t), *forms, value=step.value)


def explain_policies(story: Narrator, run: Run) -> None:
    """The probabilities of a policy that is given by a rule."""
    steps = [step for step in run.work.steps.values() if step.key.episode == 0]
    if not steps:
        return
    from mcexam.explain.choices import show_choices, show_shares

    greedy = [step for step in steps if step.key.quantity == "greedy"]
    if greedy:
        story.tell(story.say("solution.weights.greedy_on_initial"))
        show_choices(story, run, greedy, symbol=tex(r"a^{\ast}"))
    for name in ("pi", "b"):
        own = [step for step in steps if step.key.quantity == name]
        if uniform := [step for step in own if step.rule is formulas.ratio]:
            story.tell(story.say("solution.weights.uniform", policy=maths.letter(name)))
            same = (
                len({step.value for step in uniform}) == 1 and not getattr(run.exercise, name).table
            )
            story.show(
                worked(maths.key(Key(name, ("s" if same else str(step.key.subject), "a"))), step)
                for step in (uniform[:1] if same else uniform)
            )
        elif own:
            show_shares(story, own)
