"""The working of TD(0), SARSA and Q-learning, and of the empirical model and its fixed point."""

from mcexam.explain import labels, maths
from mcexam.explain.document import Fenced, Math, Text
from mcexam.explain.maths import Term
from mcexam.explain.narrator import Narrator, defined, steps_of, tex, worked
from mcexam.explain.samples import discount
from mcexam.explain.updates import current_key, show_columns, update_steps, updated, when
from mcexam.methods import formulas
from mcexam.methods.empirical import fixed_value, outcomes
from mcexam.methods.run import Run
from mcexam.methods.work import Step
from mcexam.model.episode import Episode
from mcexam.model.names import Key

_FOLLOWING = {
    "td": "V(S_{t+1})",
    "sarsa": "Q(S_{t+1}, A_{t+1})",
    "q-learning": r"\max_a Q(S_{t+1}, a)",
}


def explain_td(story: Narrator, run: Run) -> None:
    topic, estimate = run.question.topic, current_key(run)
    target = maths.formula(
        formulas.discounted, tex("R_{t+1}"), tex(r"\gamma"), tex(_FOLLOWING[topic])
    )
    rule = maths.formula(formulas.update, tex(estimate), tex(r"\alpha"), target)
    story.open(run)
    story.introduce(
        defined(estimate, rule, maths.BECOMES),
        story.say(f"solution.td.{topic}"),
        story.say("solution.update.as_before"),
    )
    given = run.exercise.initial_values(run.question)
    cut = any(episode.cut for episode in run.exercise.chains)
    story.tell(
        story.say("solution.td.order"),
        story.say("solution.update.from_given" if given else "solution.update.from_zero"),
        story.say("solution.td.cut_sarsa" if topic == "sarsa" else "solution.td.cut")
        if cut
        else [],
        story.if_summarised(run),
    )
    columns = when(story, len(run.exercise.episodes) > 1)
    columns.append((story.say("solution.column.next"), lambda step: _following(story, run, step)))
    columns.append((story.say("solution.column.update"), lambda step: [_update(run, step)]))
    show_columns(story, columns, update_steps(run))


def _following(story: Narrator, run: Run, step: Step) -> Text:
    """What the target reads: `V(B) = 2`, `max{1; 2} = 2`, or the terminal state."""
    _, _, number, t = step.key
    assert number is not None and t is not None
    episode = run.exercise.episodes[number - 1]
    assert isinstance(episode, Episode)
    state, value = episode.states[t + 1], _target(run, step).operands[2]
    if t + 1 == len(episode) and not episode.cut:
        return story.say("solution.td.terminal")
    if best := run.work.steps.get(Key("max", state, number, t)):
        left = maths.row(
            tex(r"\max_a Q"), maths.bracketed(maths.joined([maths.name(state), tex("a")]))
        )
        values = Fenced("{", labels.side_by_side(*map(maths.number, best.operands[1])), "}")
        return [
            maths.equation(
                left, Term(maths.row(tex(r"\max"), values)), value=value, approximate=False
            )
        ]
    subject = (
        (state, episode.actions[t + 1]) if run.question.on_pairs and episode.actions else state
    )
    return [maths.equation(maths.key(Key(run.quantity, subject)), value=value, approximate=False)]


def _target(run: Run, step: Step) -> Step:
    return run.work.steps[step.key._replace(quantity="target")]


def _update(run: Run, step: Step) -> Math:
    reward, _, following = _target(run, step).operands
    return updated(
        step, run.alpha, maths.formula(formulas.discounted, reward, discount(run), following)
    )


def explain_model(story: Narrator, run: Run) -> None:
    on_pairs = bool(run.exercise.taken_pairs)
    story.open(run)
    story.tell(story.say("solution.model.pairs" if on_pairs else "solution.model.states"))
    _show_dynamics(story, run)
    varied = [subject for subject, own in outcomes(run, on_pairs).items() if own.vary]
    if varied:
        story.tell(story.say("solution.model.stochastic", subjects=story.subjects(varied)))
    else:
        story.tell(story.say("solution.model.deterministic"))


def _show_dynamics(story: Narrator, run: Run) -> None:
    story.tell(story.if_summarised(run))
    lines = []
    for key, step in run.work.steps.items():
        if key.quantity in ("p", "r"):
            left = labels.key_symbol(key, run.exercise, story.voice)
            alone = key.quantity == "r" and len(step.operands[0]) == 1
            lines.append(maths.equation(left, value=step.value) if alone else worked(left, step))
    story.show(lines)


def explain_batch_td(story: Narrator, run: Run) -> None:
    story.open(run)
    rule = maths.formula(
        formulas.discounted, tex("r(s)"), tex(r"\gamma"), tex(r"\sum_{s'} p(s' \mid s) V(s')")
    )
    story.introduce(
        defined("V(s)", rule),
        story.say("solution.batch.rule"),
        story.say("solution.update.as_before"),
    )
    story.tell(story.say("solution.model.states"))
    _show_dynamics(story, run)
    left = set(run.exercise.left_states)
    if run.work.recording:
        story.tell(story.say("solution.batch.system", count=len(left)))
        story.show(_bellman(run, step, left) for step in steps_of(run, "r"))
        story.tell(story.say("solution.batch.solved"))
        story.show(
            maths.equation(maths.key(key), value=value)
            for key, value in run.answers.items()
            if key.subject in left
        )
    ends = [episode.states[-1] for episode in run.exercise.chains if episode.cut]
    if fixed := [s for s in dict.fromkeys((*run.problem.states, *ends)) if s not in left]:
        story.tell(
            story.say("solution.batch.fixed", states=story.subjects(fixed), count=len(fixed))
        )


def _bellman(run: Run, reward: Step, unknown: set[str]) -> Math:
    moves = [
        (step.value, step.key.subject[1])
        for step in steps_of(run, "p")
        if step.key.subject and step.key.subject[0] == reward.key.subject
    ]
    values = [
        maths.key(Key("V", state)) if state in unknown else fixed_value(run, state)
        for _, state in moves
    ]
    expected = maths.formula(formulas.weighted_total, [chance for chance, _ in moves], values)
    right = maths.formula(formulas.discounted, reward.value, discount(run), expected)
    return maths.row(maths.key(Key("V", reward.key.subject)), maths.EQUALS, right.math)
