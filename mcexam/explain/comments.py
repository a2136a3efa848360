"""The closing comment. Every sentence is checked against these very numbers before it is said."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import Any

from mcexam.explain import labels, maths
from mcexam.explain.document import Math, Text
from mcexam.explain.narrator import Narrator
from mcexam.explain.samples import Visit, counted_visits
from mcexam.methods.arithmetic import plain
from mcexam.methods.run import Run
from mcexam.model.names import Key, Subject

# A comment goes into detail on this many estimates; the table has the rest.
_DETAILED = 4


def show_comments(story: Narrator, runs: Sequence[Run]) -> None:
    remarks = [list(compare(story, one, other)) for one, other, compare in _comparisons(runs)]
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


Comparison = Callable[[Narrator, Run, Run], Iterator[Text]]


def _comparisons(runs: Sequence[Run]) -> Iterator[tuple[Run, Run, Comparison]]:
    """The first pair of questions for each comparison: equal but for what it is about."""
    found: set[tuple[Comparison, str]] = set()
    for one, other in permutations(runs, 2):
        compare = _comparison(one, other)
        if compare and (compare, one.quantity) not in found and _shared(one, other):
            found.add((compare, one.quantity))
            yield one, other, compare


def _comparison(one: Run, other: Run) -> Comparison | None:
    first, second = one.question, other.question
    settings = ["gamma", "V", "Q", "N", "pi", "b", "epsilon"]
    settings += ["alpha"] if first.update == "constant-alpha" or first.topic == "sarsa" else []
    if any(getattr(one.exercise, name) != getattr(other.exercise, name) for name in settings):
        return None
    if (first.topic, second.topic) == ("sarsa", "q-learning"):
        return _td_targets
    if first.topic == "V" and not first.sampling and second.topic in ("td", "batch-td"):
        return _monte_carlo_and_td if second.topic == "td" else _monte_carlo_and_batch
    if first.topic != second.topic or first.topic not in ("V", "Q"):
        return None
    changes: dict[tuple[str, ...], Comparison] = {
        ("first-visit", "every-visit"): _visit_rules,
        ("ordinary", "weighted"): _normalisations,
        ("constant-alpha",): _mean_and_alpha,
    }
    only_first = [
        word for word in first.words if word not in second.words and word != "incremental"
    ]
    only_second = [
        word for word in second.words if word not in first.words and word != "incremental"
    ]
    if only_second == ["constant-alpha"] and only_first:
        return None
    return changes.get((*only_first, *only_second)) if only_second else None


def _shared(one: Run, other: Run) -> list[Key]:
    return [key for key in one.answers if key in other.answers]


def _same(one: Any, other: Any) -> bool:
    """Floats that differ only by rounding are the same estimate."""
    if (
        one is None
        or other is None
        or hasattr(one, "denominator")
        or plain(one) is None
        or plain(other) is None
    ):
        return bool(one == other)
    return bool(abs(plain(one - other)) <= 1e-9 * max(abs(plain(one)), abs(plain(other)), 1e-3))


def _differing(one: Run, other: Run) -> list[Key]:
    return [key for key in _shared(one, other) if not _same(one.answers[key], other.answers[key])]


def _values(story: Narrator, key: Key, one: Run, other: Run) -> dict[str, Any]:
    first, second = (labels.answer_text(run.answers[key], story.voice) for run in (one, other))
    return {"key": maths.key(key), "first": first, "second": second}


def _listed(story: Narrator, keys: Sequence[Key]) -> dict[str, Any]:
    return {"keys": story.series([maths.key(key) for key in keys]), "count": len(keys)}


def _return(run: Run, visit: Visit) -> Any:
    return run.work.steps[Key("G", None, *visit)].value


def _visit_rules(story: Narrator, first: Run, every: Run) -> Iterator[Text]:
    differing = _differing(first, every)
    detailed = (
        first.work.recording
        and not first.question.sampling
        and first.question.update != "constant-alpha"
    )
    if not detailed:
        yield story.say(
            "comment.visits.differ" if differing else "comment.visits.agree",
            **_listed(story, differing),
        )
        return
    earliest, later = counted_visits(first), dict[Subject | None, list[Visit]]()
    for subject, visits in counted_visits(every).items():
        later[subject] = [visit for visit in visits if visit not in earliest[subject]]
    for key in differing[:_DETAILED]:
        added = later[key.subject]
        returns: list[Math] = [
            maths.equation(
                story.symbol("G", *visit), value=_return(every, visit), approximate=False
            )
            for visit in added
        ]
        change = plain(every.answers[key] - first.answers[key])
        effect = "moves" if change is None else "raises" if change > 0 else "lowers"
        yield story.say(
            f"comment.visits.{effect}",
            returns=story.series(returns),
            count=len(added),
            **_values(story, key, first, every),
        )
    if differing[_DETAILED:]:
        yield story.say("comment.visits.likewise", **_listed(story, differing[_DETAILED:]))
    agreeing = [
        key for key in _shared(first, every) if key not in differing and key.subject in later
    ]
    if by_chance := [key for key in agreeing if later[key.subject]]:
        yield story.say("comment.visits.by_chance", **_listed(story, by_chance))
    if unrepeated := [key for key in agreeing if not later[key.subject]]:
        yield story.say("comment.visits.unrepeated", **_listed(story, unrepeated))
    if differing:
        yield story.once("comment.visits.theory")


def _normalisations(story: Narrator, ordinary: Run, weighted: Run) -> Iterator[Text]:
    sampled = [key for key in _shared(ordinary, weighted) if key.subject in ordinary.divisors]
    weights = {key: weighted.divisors.get(key.subject or "", 0) for key in sampled}
    if weightless := [key for key in sampled if weights[key] == 0]:
        yield story.say("comment.sampling.weightless", **_listed(story, weightless))
    sampled = [key for key in sampled if key not in weightless]
    differing = [key for key in _differing(ordinary, weighted) if key in sampled]
    for key in differing[:_DETAILED]:
        divisors = {"samples": ordinary.divisors[key.subject or ""], "weights": weights[key]}
        numbers = {name: maths.number(value) for name, value in divisors.items()}
        yield story.say(
            "comment.sampling.differ", **numbers, **_values(story, key, ordinary, weighted)
        )
    if differing[_DETAILED:]:
        yield story.say("comment.visits.likewise", **_listed(story, differing[_DETAILED:]))
    agreeing = [key for key in sampled if key not in differing]
    if balanced := [
        key for key in agreeing if _same(weights[key], ordinary.divisors[key.subject or ""])
    ]:
        yield story.say("comment.sampling.balanced", **_listed(story, balanced))
    if null := [key for key in agreeing if key not in balanced]:
        yield story.say("comment.sampling.null", **_listed(story, null))
    if differing:
        yield story.once("comment.sampling.theory")


def _outside_returns(story: Narrator, run: Run) -> Iterator[Text]:
    """The estimates that no weighted mean of their returns could give."""
    if (
        not run.work.recording
        or run.question.topic not in ("V", "Q")
        or run.question.update == "constant-alpha"
    ):
        return
    said = 0
    for subject, visits in counted_visits(run).items():
        key = Key(run.quantity, subject)
        if key not in run.answers or run.problem.earlier_samples(subject) != 0 or said == _DETAILED:
            continue
        estimate, *returns = (
            plain(v) for v in (run.answers[key], *(_return(run, visit) for visit in visits))
        )
        if estimate is None or None in returns:
            continue
        above = estimate > max(returns)
        nearest = max(returns) if above else min(returns)
        if (above or estimate < nearest) and not _same(estimate, nearest):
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


def _contrast(name: str) -> Comparison:
    """Where two methods differ, with their numbers, and the reason that they can."""

    def compare(story: Narrator, one: Run, other: Run) -> Iterator[Text]:
        differing = [
            key
            for key in _differing(one, other)
            if None not in (one.answers[key], other.answers[key])
        ]
        if not differing:
            yield story.say(f"comment.{name}.agree")
            return
        pairs = [
            story.say("comment.against", **_values(story, key, one, other))
            for key in differing[:_DETAILED]
        ]
        if differing[_DETAILED:]:
            pairs.append(story.say("solution.and_others", count=len(differing) - _DETAILED))
        method = labels.question_details(one.question, story.voice)
        yield story.say(f"comment.{name}.differ", values=story.voice.series(pairs), method=method)
        yield story.say(f"comment.{name}.why")

    return compare


_monte_carlo_and_td, _monte_carlo_and_batch = _contrast("td"), _contrast("batch")
_td_targets, _mean_and_alpha = _contrast("targets"), _contrast("alpha")


def _improved(story: Narrator, run: Run) -> Iterator[Text]:
    states = run.problem.deciding_states
    same = [s for s in states if _same(run.answers[Key("before", s)], run.answers[Key("after", s)])]
    if better := [state for state in states if state not in same]:
        yield story.say("comment.improvement.better", states=story.subjects(better))
    if same:
        yield story.say("comment.improvement.same", states=story.subjects(same))
    yield story.once("comment.improvement.theory")


def _alone(story: Narrator, run: Run) -> Iterator[Text]:
    """With nothing to compare, how much the answers rest on."""
    question = run.question
    if question.topic == "returns" and run.exercise.chains:
        starts = [value for key, value in run.answers.items() if key.t == 0]
        if all(_same(value, starts[0]) for value in starts):
            yield story.say(
                "comment.returns.same", value=maths.result(starts[0]), count=len(starts)
            )
        elif all(plain(value) is not None for value in starts):
            least, most = (maths.result(bound(starts, key=plain)) for bound in (min, max))
            yield story.say("comment.returns.spread", least=least, most=most)
    elif question.averages_returns and run.exercise.episodes and not run.exercise.N:
        visits = counted_visits(run)
        counts = {subject: len(visits[subject]) for subject in run.subjects if subject in visits}
        if counts and "per-step" not in question.words:
            fewest = min(counts.values())
            keys = story.keys(run.quantity, [s for s, count in counts.items() if count == fewest])
            yield story.say("comment.samples.fewest", keys=keys, samples=fewest)
            yield story.say("comment.samples.noise")
