"""The closing comment. Every sentence is checked against these very numbers before it is said."""

from collections.abc import Iterator, Sequence

from mcexam.explain import maths
from mcexam.explain.comparisons import DETAILED, comparisons, return_of, same
from mcexam.explain.document import Text
from mcexam.explain.narrator import Narrator
from mcexam.explain.samples import counted_visits
from mcexam.methods.arithmetic import plain
from mcexam.methods.run import Run
from mcexam.model.names import Key


def show_comments(story: Narrator, runs: Sequence[Run]) -> None:
    remarks = [list(compare(story, one, other)) for one, other, compare in comparisons(runs)]
    remarks += [
        list(_outside_returns(story, run)) for run in runs if run.question.sampling == "ordinary"
    ]
    remarks += [list(_improved(story, run)) for run in runs if run.question.topic == "improvement"]
    if not any(remarks):
        remarks = [next(filter(None, (list(_alone(story, run)) for run in reversed(runs))), [])]
    if any(remarks):
        story.heading(story.say("comment.title"), level=2)
    for remark in remarks:
        story.tell(*remark)


def _outside_returns(story: Narrator, run: Run) -> Iterator[Text]:
    """The estimates that no weighted mean of their returns could give."""
    if (
        not run.work.recording
        or run.question.topic not in ("V", "Q")
        or run.question.update == "constant-alpha"
    ):
        return
    said, start = 0, run.method.weight_start
    assert start
    for subject, visits in counted_visits(run).items():
        key = Key(run.quantity, subject)
        if key not in run.answers or run.problem.earlier_samples(subject) != 0 or said == DETAILED:
            continue
        estimate, *returns = (
            plain(v) for v in (run.answers[key], *(return_of(run, visit) for visit in visits))
        )
        weights = (run.work.steps.get(Key("rho", None, e, start(t))) for e, t in visits)
        if estimate is None or None in returns or all(w and w.value == 0 for w in weights):
            continue
        above = estimate > max(returns)
        nearest = max(returns) if above else min(returns)
        if (above or estimate < nearest) and not same(estimate, nearest):
            said += 1
            slots = {
                "key": maths.key(key),
                "value": maths.result(estimate),
                "bound": maths.number(nearest),
            }
            yield story.say(
                f"comment.outside.{'above' if above else 'below'}", count=len(returns), **slots
            )
    if said:
        yield story.once("comment.outside.why")


def _improved(story: Narrator, run: Run) -> Iterator[Text]:
    cases: dict[str, list[str]] = {}
    for state in run.problem.deciding_states:
        level = same(run.answers[Key("before", state)], run.answers[Key("after", state)])
        cases.setdefault("same" if level else "better", []).append(state)
    for case, states in cases.items():
        yield story.say(f"comment.improvement.{case}", states=story.subjects(states))
    yield story.once("comment.improvement.theory")


def _alone(story: Narrator, run: Run) -> Iterator[Text]:
    """With nothing to compare, how much the answers rest on."""
    question = run.question
    if question.topic == "returns" and run.exercise.chains:
        starts = [value for key, value in run.answers.items() if key.t == 0]
        if all(same(value, starts[0]) for value in starts):
            yield story.say(
                "comment.returns.same", value=maths.result(starts[0]), count=len(starts)
            )
        elif all(plain(value) is not None for value in starts):
            least, most = (maths.result(bound(starts, key=plain)) for bound in (min, max))
            yield story.say("comment.returns.spread", least=least, most=most)
    elif question.averages_returns and run.exercise.episodes and not run.exercise.N:
        visits = counted_visits(run)
        counts = {subject: len(visits[subject]) for subject in run.subjects if subject in visits}
        if counts and {"per-step", "constant-alpha"}.isdisjoint(question.words):
            fewest = min(counts.values())
            keys = story.keys(run.quantity, [s for s, count in counts.items() if count == fewest])
            yield story.say("comment.samples.fewest", keys=keys, samples=fewest)
            yield story.say("comment.samples.noise")
