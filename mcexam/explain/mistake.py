"""A mistake's working beside the right one, for teaching."""

from collections.abc import Sequence

from mcexam.explain import labels, maths
from mcexam.explain.document import Block, Text
from mcexam.explain.narrator import Narrator
from mcexam.explain.voice import Voice
from mcexam.methods import formulas
from mcexam.methods.mistakes import mistake_named
from mcexam.methods.run import Run
from mcexam.methods.work import Step
from mcexam.model.names import Key


def explain_mistake(id: str, pairs: Sequence[tuple[Run, Run]], story: Narrator) -> list[Block]:
    """`pairs` holds the right run and the mistaken one, for each question that it applies to."""
    story.heading(story.say("mistakes.heading", name=story.say(f"mistakes.{id}.name")), level=2)
    section = story.say("solution.theory.section", section=mistake_named(id).section)
    story.tell(story.say(f"mistakes.{id}.what"), section)
    for right, wrong in pairs:
        story.open(right)
        if right.answers == wrong.answers:
            story.tell(story.say("mistakes.harmless"))
            continue
        keys = [
            key
            for key in departures(right, wrong)
            if story.first_time(key, repr(_both(key, right, wrong)))
        ]
        keys = [key for key in keys if key not in right.answers or key.quantity in ("G", "rho")] + [
            key
            for key in right.answers
            if key.quantity not in ("G", "rho") and right.answers[key] != wrong.answers[key]
        ]
        header = [story.say(f"mistakes.column.{name}") for name in ("step", "right", "wrong")]
        rows = (
            [
                step_label(key, right, story.voice),
                *(step_text(key, run, story.voice) for run in (right, wrong)),
            ]
            for key in keys
        )
        story.table(header, rows, len(keys))
        story.tell([] if keys else story.say("mistakes.as_above"))
    if not pairs:
        story.tell(story.say("mistakes.inapplicable"))
    return story.blocks


def _both(key: Key, right: Run, wrong: Run) -> list[object]:
    return [
        run.work.steps[key].value if key in run.work.steps else run.answers.get(key)
        for run in (right, wrong)
    ]


def departures(right: Run, wrong: Run) -> list[Key]:
    """The steps and answers whose values differ, or that only one of the two runs has."""
    steps = [*wrong.work.steps, *right.work.steps, *right.answers]
    keys = [
        key for key in dict.fromkeys(steps) if key.quantity not in ("N", "target") or key.t is None
    ]
    return [key for key in keys if (values := _both(key, right, wrong))[0] != values[1]]


def step_label(key: Key, run: Run, voice: Voice) -> Text:
    """A step's name: its quantity and, for one update among many, its episode and time."""
    quantity = "pi" if key.quantity == "greedy" else key.quantity
    if key.subject is None or not key.episode:
        return labels.key_label(key._replace(quantity=quantity), run.exercise, voice)
    label = labels.key_label(Key(quantity, key.subject), run.exercise, voice)
    return voice.say(
        "mistakes.after_episode" if key.t is None else "mistakes.at_step",
        key=label,
        episode=key.episode,
        t=key.t or 0,
    )


def step_text(key: Key, run: Run, voice: Voice) -> Text:
    """The step's arithmetic and its value; a dash if the run has no such step."""
    step = run.work.steps.get(key)
    if step is None:
        return labels.answer_text(run.answers[key], voice) if key in run.answers else ["—"]
    if (
        step.rule is formulas.given
        or step.key.quantity in ("max", "greedy")
        or isinstance(step.value, tuple)
    ):
        return labels.answer_text(step.value, voice)
    numbers = maths.formula(step.rule, *_operands(run, step))
    return [maths.equation(numbers, value=step.value)]


def _operands(run: Run, step: Step) -> list[object]:
    """An update's target is spelt out, since that is often where the mistake lies."""
    target = run.work.steps.get(step.key._replace(quantity="target"))
    if target is None or step.rule is not formulas.update:
        return list(step.operands)
    return [*step.operands[:2], maths.formula(target.rule, *target.operands)]
