"""The working of V, Q and visit counts: one mean each, or a table of updates."""

from collections.abc import Sequence
from typing import Any

from mcexam.explain import labels, maths
from mcexam.explain.document import Math, Text
from mcexam.explain.narrator import Narrator, tex, worked
from mcexam.explain.samples import (
    Visit,
    counted_visits,
    explain_returns,
    explain_visits,
    explain_weights,
)
from mcexam.methods import formulas
from mcexam.methods.run import Run
from mcexam.methods.work import Step
from mcexam.model.names import Key, Subject

# With more samples than this, a mean is shown only with its numbers.
_NAMED_SAMPLES = 8


def explain_values(story: Narrator, run: Run) -> None:
    explain_returns(story, run)
    if run.question.sampling:
        explain_weights(story, run)
    explain_visits(story, run)
    story.open(run)
    show_estimates(story, run)
    if not (
        run.question.subjects or run.question.sampling or run.question.update == "constant-alpha"
    ):
        story.first_time(*estimated(run))


def estimated(run: Run) -> tuple[str, bool, str]:
    """Runs for which this is equal find the same plain means."""
    exercise = run.exercise
    return run.quantity, run.question.every_visit, repr((exercise.gamma, exercise.Q, exercise.N))


def show_estimates(story: Narrator, run: Run) -> None:
    question = run.question
    late = question.sampling and question.skips_first_action
    story.tell(
        story.say("solution.mean.of_b", function=labels.value_function(run.quantity, "b"))
        if run.exercise.off_policy and not question.sampling
        else [],
        visit_rule(story, run),
        story.once("solution.mean.rho_late") if late else [],
        story.once("solution.mean.rho_at_once") if "first-action" in question.words else [],
    )
    if question.update:
        from mcexam.explain.updates import show_updates

        show_updates(story, run)
    else:
        _show_means(story, run)
    tell_missing(story, run, run.subjects)


def visit_rule(story: Narrator, run: Run) -> Text:
    if not run.exercise.chains:
        return story.once("solution.mean.one_visit_each") if run.exercise.episodes else []
    rule = "every" if run.question.every_visit else "first"
    return story.say(f"solution.mean.{rule}_{'pair' if run.question.on_pairs else 'state'}")


def general_key(run: Run) -> str:
    return "Q(s, a)" if run.question.on_pairs else "V(s)"


def _show_means(story: Narrator, run: Run) -> None:
    kind = run.question.sampling or "plain"
    right = {
        "plain": r"\frac{1}{n} \sum_{i=1}^{n} G_i",
        "ordinary": r"\frac{1}{n} \sum_{i=1}^{n} \rho_i G_i",
        "weighted": r"\frac{\sum_{i=1}^{n} \rho_i G_i}{\sum_{i=1}^{n} \rho_i}",
    }[kind]
    lead, again = story.say(f"solution.mean.{kind}"), story.say("solution.mean.as_before")
    story.introduce(tex(f"{general_key(run)} = {right}"), lead, again)
    if any(run.problem.earlier_samples(subject) != 0 for subject in run.subjects):
        story.tell(story.once("solution.mean.earlier_samples"))
    if not run.work.recording:
        _show_totals(story, run)
        return
    visits = counted_visits(run)
    steps = (run.work.steps[Key(run.quantity, subject)] for subject in run.subjects)
    lines = [_mean(story, run, step, visits) for step in steps if step.rule is not formulas.given]
    story.substitute(lines)


def _mean(story: Narrator, run: Run, step: Step, visits: dict[Subject, list[Visit]]) -> Math:
    assert step.key.subject
    own, left = visits[step.key.subject], maths.key(step.key)
    G: list[Any] = [story.symbol("G", *visit) for visit in own]
    if step.rule is formulas.mean and len(own) == 1:
        return maths.equation(left, maths.term(G[0]), value=step.value)
    if len(own) > _NAMED_SAMPLES or run.problem.earlier_samples(step.key.subject) != 0:
        return worked(left, step)
    if start := run.method.weight_start:
        rho = [story.symbol("rho", number, start(t)) for number, t in own]
        divisor = rho if run.question.sampling == "weighted" else step.operands[-1]
        symbols = maths.formula(step.rule, rho, G, divisor)
    else:
        symbols = maths.formula(step.rule, G, step.operands[-1])
    return maths.equation(left, symbols, maths.formula(step.rule, *step.operands), value=step.value)


def _show_totals(story: Narrator, run: Run) -> None:
    """A log's means, as their numerator and divisor."""
    means = [
        (key, value, run.divisors[key.subject])
        for key, value in run.answers.items()
        if key.quantity == run.quantity and key.subject in run.divisors and value is not None
    ]
    top = "weighted_sum" if run.question.sampling else "sum"
    bottom = "weights" if run.question.sampling == "weighted" else "samples"
    header = [story.say(f"solution.column.{name}") for name in ("estimate", top, bottom)]
    rows = (
        [[maths.key(key)], [maths.result(value * divisor)], [maths.result(divisor)]]
        for key, value, divisor in means
    )
    story.table(header, rows, len(means))


def tell_missing(story: Narrator, run: Run, subjects: Sequence[Subject]) -> None:
    """Why some estimates are missing, or still have their initial value."""
    exercise = run.exercise
    visited = set(exercise.taken_pairs if run.question.on_pairs else exercise.left_states)
    reasons: dict[str, list[Subject]] = {}
    for subject in subjects:
        key = Key(run.quantity, subject)
        final = run.work.steps[key].value if key in run.work.steps else run.answers.get(key, 0)
        earlier = run.problem.earlier_samples(subject)
        outcome = "undefined" if final is None else "initial"
        if subject not in visited:
            reasons.setdefault(f"unvisited_{outcome}", []).append(subject)
        elif run.question.sampling == "weighted" and run.divisors.get(subject, earlier) == earlier:
            reasons.setdefault(f"weightless_{outcome}", []).append(subject)
    story.tell(
        *(
            story.say(
                f"solution.missing.{reason}", keys=story.keys(run.quantity, own), count=len(own)
            )
            for reason, own in reasons.items()
        )
    )


def explain_counts(story: Narrator, run: Run) -> None:
    explain_visits(story, run)
    story.open(run)
    story.tell(
        story.say(f"solution.counts.{'every' if run.question.every_visit else 'first'}"),
        story.say("solution.counts.earlier") if run.exercise.N else [],
    )
    story.show(worked(maths.key(key), step) for key, step in run.work.steps.items())
