"""Estimates that move one return at a time: the rule, the table of updates, and what α forgets."""

from collections.abc import Callable, Sequence

from mcexam.explain import maths
from mcexam.explain.document import Math, Text
from mcexam.explain.maths import Term
from mcexam.explain.narrator import Narrator, defined, steps_of, tex
from mcexam.methods import formulas
from mcexam.methods.arithmetic import plain
from mcexam.methods.run import Run
from mcexam.methods.work import Step
from mcexam.model.names import Key, Subject

Column = tuple[Text, Callable[[Step], Text]]


def current_key(run: Run) -> str:
    return "Q(S_t, A_t)" if run.question.on_pairs else "V(S_t)"


def update_steps(run: Run) -> list[Step]:
    return [step for step in steps_of(run, run.quantity) if step.rule is formulas.update]


def show_updates(story: Narrator, run: Run) -> None:
    introduce_update(story, run)
    show_update_table(story, run, update_steps(run), episodes=len(run.exercise.episodes) > 1)
    if run.question.update == "constant-alpha" and update_steps(run):
        _show_recency(story, run)


def introduce_update(story: Narrator, run: Run) -> None:
    question, estimate = run.question, current_key(run)
    kind = "weighted" if question.sampling == "weighted" else question.update
    subject = estimate[1:]
    size = {"incremental": rf"\frac{{1}}{{N{subject}}}", "weighted": rf"\frac{{W}}{{C{subject}}}"}
    target = (
        maths.formula(formulas.weighted, tex("W"), tex("G_t"))
        if question.sampling == "ordinary"
        else tex("G_t")
    )
    rule = maths.formula(
        formulas.update, tex(estimate), tex(size.get(kind or "", r"\alpha")), target
    )
    lead = story.say(f"solution.update.{kind}")
    if question.sampling:
        lead = [*story.say("solution.update.weight"), " ", *lead]
    story.introduce(
        defined(estimate, rule, maths.BECOMES), lead, story.say("solution.update.as_before")
    )
    zero = not run.exercise.initial_values(question)
    story.tell(
        story.say(
            "solution.update.forward" if "forward" in question.words else "solution.update.backward"
        ),
        story.say("solution.update.from_zero") if zero else story.say("solution.update.from_given"),
        story.say("solution.update.earlier") if run.exercise.N and kind != "constant-alpha" else [],
        story.if_summarised(run),
    )


def show_update_table(
    story: Narrator, run: Run, steps: Sequence[Step], episodes: bool, extra: Sequence[Column] = ()
) -> None:
    wanted = set(run.subjects)
    columns = when(story, episodes)
    columns.append(([tex("G_t")], lambda step: _value(run, "G", step)))
    if run.question.sampling:
        columns.append(([tex("W")], lambda step: [maths.number(_weight(run, step))]))
    if run.question.update != "constant-alpha":
        counter = "C" if run.question.sampling == "weighted" else "N"
        columns.append(([tex(counter)], lambda step: [maths.number(_beside(run, "N", step).value)]))
    columns.append((story.say("solution.column.update"), lambda step: [_update(run, step)]))
    show_columns(story, [*columns, *extra], [step for step in steps if step.key.subject in wanted])


def when(story: Narrator, episodes: bool) -> list[Column]:
    episode: Column = (story.say("solution.column.episode"), lambda step: [str(step.key.episode)])
    time: Column = ([tex("t")], lambda step: [str(step.key.t)])
    return [episode, time] if episodes else [time]


def show_columns(story: Narrator, columns: Sequence[Column], steps: Sequence[Step]) -> None:
    story.table(
        [title for title, _ in columns], ([cell(step) for _, cell in columns] for step in steps)
    )


def _beside(run: Run, quantity: str, step: Step) -> Step:
    return run.work.steps[step.key._replace(quantity=quantity)]


def _value(run: Run, quantity: str, step: Step) -> Text:
    return [maths.number(run.work.steps[Key(quantity, None, step.key.episode, step.key.t)].value)]


def _weight(run: Run, step: Step) -> object:
    if run.question.sampling == "weighted":
        return _beside(run, "N", step).operands[0][1]
    return _beside(run, "target", step).operands[0]


def _update(run: Run, step: Step) -> Math:
    _, size, target = step.operands
    if run.question.update != "constant-alpha":
        counter = _beside(run, "N", step)
        size = maths.formula(formulas.ratio, counter.operands[0][1], counter.value)
    if run.question.sampling == "ordinary":
        target = maths.formula(formulas.weighted, *_beside(run, "target", step).operands)
    return updated(step, size, target)


def updated(step: Step, size: object, target: object) -> Math:
    """`V(A) ← 0 + 0,5·(4 − 0) = 2`."""
    numbers = maths.formula(step.rule, step.operands[0], size, target)
    left = maths.key(Key(step.key.quantity, step.key.subject))
    return maths.equation(left, numbers, value=step.value, relation=maths.BECOMES)


def _show_recency(story: Narrator, run: Run) -> None:
    """§3.2: the final estimate as a weighted mean of the initial value and the returns."""
    alpha = run.alpha if plain(run.alpha) is None else plain(run.alpha)
    story.tell(story.once("solution.update.recency") or story.say("solution.update.recency_again"))
    updates: dict[Subject | None, list[Step]] = {}
    for step in update_steps(run):
        updates.setdefault(step.key.subject, []).append(step)
    lines = []
    for subject in run.subjects:
        if own := updates.get(subject):
            ages = reversed(range(len(own)))
            shares = [formulas.remaining_weight(alpha, len(own))]
            shares += [formulas.recency_weight(alpha, age) for age in ages]
            symbols = [maths.applied(tex(f"{run.quantity}_0"), subject)]
            forms = (
                maths.formula(
                    formulas.weighted_total,
                    shares,
                    [*symbols, *(_target(story, run, step) for step in own)],
                ),
                maths.formula(
                    formulas.weighted_total,
                    shares,
                    [own[0].operands[0], *(step.operands[2] for step in own)],
                ),
            )
            lines.append(
                maths.equation(maths.key(Key(run.quantity, subject)), *forms, value=own[-1].value)
            )
    story.show(lines)


def _target(story: Narrator, run: Run, step: Step) -> Term:
    _, _, episode, t = step.key
    assert episode is not None and t is not None
    G = story.symbol("G", episode, t)
    if start := run.method.weight_start:
        return maths.formula(formulas.weighted, story.symbol("rho", episode, start(t)), G)
    return maths.term(G)
