"""The working of policy improvement, of control, and of coverage."""

from collections.abc import Sequence

from mcexam.explain import maths
from mcexam.explain.choices import show_choices, show_shares, tell_untried
from mcexam.explain.document import Math, Strong, Text
from mcexam.explain.estimate import estimated, show_estimates, tell_missing, visit_rule
from mcexam.explain.narrator import Narrator, by_episode, steps_of, tex, worked
from mcexam.explain.samples import (
    explain_policies,
    explain_returns,
    explain_visits,
    introduce_weights,
    show_weights,
)
from mcexam.explain.updates import Column, introduce_update, show_update_table, update_steps
from mcexam.methods.policies import UNNAMED, Probabilities, Requirement, argmax, requirements
from mcexam.methods.run import Run
from mcexam.methods.work import Step
from mcexam.model.names import Key
from mcexam.model.settings import GLIE

_BEST = r"a^{\ast}"


def explain_improvement(story: Narrator, run: Run) -> None:
    """`greedy`, `epsilon-greedy` and `improvement`."""
    topic = run.question.topic
    explain_returns(story, run)
    explain_visits(story, run)
    story.open(run)
    if run.exercise.episodes and story.first_time(*estimated(run)):
        story.tell(story.say("solution.control.estimate_q"))
        show_estimates(story, run)
    elif run.exercise.episodes:
        story.tell(story.say("solution.control.known_q"))
    if topic == "improvement":
        explain_policies(story, run)
    _show_final_policy(story, run, tex(r"\pi'") if topic == "improvement" else None)
    if topic == "improvement":
        _show_before_and_after(story, run)


def _show_final_policy(story: Narrator, run: Run, symbol: Math | None = None) -> None:
    final = [step for step in steps_of(run, "pi") if step.key.episode is None]
    shares = [step for step in final if step.rule is not argmax]
    story.introduce(
        tex(_BEST + r"(s) = \argmax_a Q(s, a)"),
        story.say("solution.choice.rule"),
        story.say("solution.choice.again") if final else None,
    )
    story.tell(story.if_summarised(run))
    _show_policy(
        story, run, final, len(run.exercise.episodes), tex(_BEST) if shares else None, symbol
    )
    tell_untried(story, run)


def _show_policy(
    story: Narrator,
    run: Run,
    steps: Sequence[Step],
    after: int,
    best: Math | None,
    symbol: Math | None = None,
) -> None:
    show_choices(story, run, [step for step in steps if step.rule is argmax], best)
    if schedule := run.work.steps.get(Key("epsilon", None, after)):
        story.tell(
            story.say("solution.control.glie", k=after, epsilon=worked(tex(r"\epsilon"), schedule))
        )
    show_shares(story, [step for step in steps if step.rule is not argmax], symbol)


def _show_before_and_after(story: Narrator, run: Run) -> None:
    story.tell(story.say("solution.control.compare"))
    steps = [step for step in run.work.steps.values() if step.key.quantity in ("before", "after")]
    story.show(worked(_expectation(step.key), step) for step in steps)


def _expectation(key: Key) -> Math:
    state = maths.name(str(key.subject))
    policy = tex(r"\pi" if key.quantity == "before" else r"\pi'")
    chance = maths.bracketed(maths.row(tex("a"), maths.GIVEN, state))
    value = maths.bracketed(maths.joined([state, tex("a")]))
    return maths.row(tex(r"\sum_a"), policy, chance, tex("Q"), value)


def explain_control(story: Narrator, run: Run) -> None:
    soft = run.exercise.epsilon is not None
    explain_returns(story, run)
    story.open(run)
    kind = "glie" if run.exercise.epsilon == GLIE else "soft" if soft else "starts"
    story.tell(story.say(f"solution.control.lead_{kind}"), visit_rule(story, run))
    introduce_update(story, run)
    improved = by_episode([*steps_of(run, "greedy"), *steps_of(run, "pi")])
    for number, steps in by_episode(update_steps(run)).items():
        _open_episode(story, number)
        show_update_table(story, run, steps, episodes=False)
        if number in improved:
            story.tell(story.say("solution.control.improve"))
            _show_policy(story, run, improved[number], number, tex(_BEST) if soft else None)
    story.tell([Strong(story.say("solution.control.final"))])
    _show_final_policy(story, run)
    if kept := [key.subject for key in run.answers if key.quantity == "pi" and _kept(run, key)]:
        states = dict.fromkeys(s if isinstance(s, str) else s[0] for s in kept if s)
        story.tell(story.say("solution.control.kept", states=story.subjects(states)))


def _kept(run: Run, key: Key) -> bool:
    return run.work.recording and key not in run.work.steps


def _open_episode(story: Narrator, number: int) -> None:
    story.tell([Strong(story.say("statement.episode", number=number))])


def explain_off_policy_control(story: Narrator, run: Run) -> None:
    per_step = "per-step" in run.question.words
    explain_returns(story, run)
    story.open(run)
    story.tell(
        story.say(
            "solution.control.lead_per_step" if per_step else "solution.control.lead_off_policy"
        )
    )
    introduce_weights(story, run)
    late = run.question.skips_first_action
    story.tell(story.once("solution.mean.rho_late" if late else "solution.mean.rho_at_once"))
    introduce_update(story, run)
    explain_policies(story, run)
    weights, updates = by_episode(steps_of(run, "rho")), by_episode(update_steps(run))
    improved = by_episode(steps_of(run, "greedy"))
    for number, episode in enumerate(run.exercise.chains if run.work.recording else (), 1):
        _open_episode(story, number)
        own = updates.get(number, [])
        if number in weights and not per_step:
            show_weights(story, episode, weights[number])
        show_update_table(story, run, own, False, [_greedy_column(story, run)] if per_step else [])
        if number in weights and per_step:
            story.tell(story.say("solution.control.weights_on_the_way"))
            show_weights(story, episode, weights[number])
        if len(own) < len(episode):
            story.tell(story.say("solution.control.skipped", count=len(episode) - len(own)))
        if not per_step and number < len(run.exercise.episodes):
            story.tell(story.say("solution.control.retarget"))
            show_choices(story, run, improved[number])
    story.tell([Strong(story.say("solution.control.final"))])
    _show_final_policy(story, run)
    tell_missing(story, run, run.exercise.taken_pairs)
    if None in run.answers.values():
        story.tell(story.say("solution.control.undefined_counts"))


def _greedy_column(story: Narrator, run: Run) -> Column:
    def greedy(step: Step) -> Text:
        _, pair, number, t = step.key
        assert pair
        return [maths.name(run.work.steps[Key("greedy", pair[0], number, t)].value[0])]

    return [tex(r"\pi(S_t)")], greedy


def explain_coverage(story: Narrator, run: Run) -> None:
    story.open(run)
    story.introduce(
        tex(r"\pi(a \mid s) > 0 \implies b(a \mid s) > 0"), story.say("solution.coverage.rule")
    )
    explain_policies(story, run)
    needed = list(requirements(run, Probabilities(run, "pi"), Probabilities(run, "b")))
    header: list[Text] = [
        story.say("solution.column.pair"),
        [tex(r"\pi(a \mid s)")],
        [tex(r"b(a \mid s)")],
        story.say("solution.column.covered"),
    ]
    story.table(header, (_requirement(story, requirement) for requirement in needed), len(needed))
    uncovered = [requirement.pair for requirement in needed if requirement.uncovered]
    if not uncovered:
        story.tell(story.say("solution.coverage.holds"))
        return
    story.tell(
        story.say(
            "solution.coverage.fails",
            pairs=story.voice.series([maths.subject(pair) for pair in uncovered]),
            count=len(uncovered),
        ),
        story.say("solution.coverage.unnamed")
        if any(action == UNNAMED for _, action in uncovered)
        else [],
    )


def _requirement(story: Narrator, needed: Requirement) -> list[Text]:
    chances: list[Text] = [
        ["?"] if p is None else [maths.number(p)] for p in (needed.target, needed.behaviour)
    ]
    verdict = story.say("solution.coverage.no" if needed.uncovered else "solution.coverage.yes")
    return [[maths.subject(needed.pair)], *chances, ["?"] if needed.undecided else verdict]
