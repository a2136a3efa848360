"""Two methods on the same data: where their estimates differ, and why."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from numbers import Rational
from typing import Any

from mcexam.explain import labels, maths
from mcexam.explain.document import Math, Text
from mcexam.explain.narrator import Narrator
from mcexam.explain.samples import Visit, counted_visits
from mcexam.methods.arithmetic import plain
from mcexam.methods.run import Run
from mcexam.model.names import Key, Subject
from mcexam.model.numbers import is_number

# A comment goes into detail on this many estimates; the table has the rest.
DETAILED = 4


Comparison = Callable[[Narrator, Run, Run], Iterator[Text]]


def comparisons(runs: Sequence[Run]) -> Iterator[tuple[Run, Run, Comparison]]:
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


def same(one: Any, other: Any) -> bool:
    """Floats that differ only by rounding are the same estimate."""
    if is_number(one) and is_number(other) and not isinstance(one - other, Rational):
        return bool(abs(one - other) <= 1e-9 * max(abs(one), abs(other), 1e-3))
    return bool(one == other)


def _differing(one: Run, other: Run) -> list[Key]:
    return [key for key in _shared(one, other) if not same(one.answers[key], other.answers[key])]


def _values(story: Narrator, key: Key, one: Run, other: Run) -> dict[str, Any]:
    first, second = (labels.answer_text(run.answers[key], story.voice) for run in (one, other))
    return {"key": maths.key(key), "first": first, "second": second}


def _listed(story: Narrator, keys: Sequence[Key]) -> dict[str, Any]:
    return {"keys": story.series([maths.key(key) for key in keys]), "count": len(keys)}


def return_of(run: Run, visit: Visit) -> Any:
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
    for key in differing[:DETAILED]:
        added = later[key.subject]
        returns: list[Math] = [
            maths.equation(
                story.symbol("G", *visit), value=return_of(every, visit), approximate=False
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
    if differing[DETAILED:]:
        yield story.say("comment.visits.likewise", **_listed(story, differing[DETAILED:]))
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
    cases: dict[str, list[Key]] = defaultdict(list)
    for key in _shared(ordinary, weighted):
        if key.subject in ordinary.divisors:
            cases[_normalisation_case(key, ordinary, weighted)].append(key)
    differing = cases.pop("differ", [])
    for key in differing[:DETAILED]:
        samples, weights = (maths.number(_divisor(run, key)) for run in (ordinary, weighted))
        values = _values(story, key, ordinary, weighted)
        yield story.say("comment.sampling.differ", samples=samples, weights=weights, **values)
    if differing[DETAILED:]:
        yield story.say("comment.visits.likewise", **_listed(story, differing[DETAILED:]))
    for case, keys in cases.items():
        yield story.say(f"comment.sampling.{case}", **_listed(story, keys))
    if differing:
        yield story.once("comment.sampling.theory")


def _normalisation_case(key: Key, ordinary: Run, weighted: Run) -> str:
    if _divisor(weighted, key) == 0:
        return "weightless"
    if not same(ordinary.answers[key], weighted.answers[key]):
        return "differ"
    return "balanced" if same(_divisor(weighted, key), _divisor(ordinary, key)) else "null"


def _divisor(run: Run, key: Key) -> Any:
    assert key.subject
    return run.divisors.get(key.subject, run.problem.earlier_samples(key.subject))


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
            for key in differing[:DETAILED]
        ]
        if differing[DETAILED:]:
            pairs.append(story.say("solution.and_others", count=len(differing) - DETAILED))
        method = labels.question_details(one.question, story.voice)
        yield story.say(f"comment.{name}.differ", values=story.voice.series(pairs), method=method)
        yield story.say(f"comment.{name}.why")

    return compare


_monte_carlo_and_td, _monte_carlo_and_batch = _contrast("td"), _contrast("batch")
_td_targets, _mean_and_alpha = _contrast("targets"), _contrast("alpha")
