"""A question compiles to a Method: one choice for each role. A mistake replaces a role."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mcexam.methods import formulas
from mcexam.methods.work import Rule
from mcexam.model.episode import Episode
from mcexam.model.names import Subject
from mcexam.model.numbers import Number
from mcexam.model.question import Question

if TYPE_CHECKING:
    from mcexam.methods.run import Run

Table = Mapping[Subject, Number]


def constant_discount(run: "Run", number: int, episode: Episode) -> Sequence[Number]:
    return [run.gamma] * len(episode)


def first_visits(states: Sequence[str], subjects: Sequence[Subject]) -> Sequence[int]:
    """The times at which a state, or a pair, has not appeared before (§2.2)."""
    earliest: dict[Subject, int] = {}
    for t, subject in enumerate(subjects):
        if subject not in earliest:
            earliest[subject] = t
    return list(earliest.values())


def every_visit(states: Sequence[str], subjects: Sequence[Subject]) -> Sequence[int]:
    return range(len(subjects))


def as_given(target: Number, behaviour: Number) -> tuple[Number, Number]:
    return target, behaviour


def same_step(t: int) -> int:
    return t


def next_step(t: int) -> int:
    """For Q the action at t is a given, so it needs no correction."""
    return t + 1


def by_count(weights: Sequence[Number], episodes: int) -> list[Number]:
    return [len(weights)]


def by_weights(weights: Sequence[Number], episodes: int) -> list[Number]:
    return list(weights)


def live(values: Table) -> Table:
    return values


class Method(NamedTuple):
    """The roles, in the order in which the work meets them."""

    # Whether γ is used, which factor each step of a return uses, and how.
    discounts_at_all: bool = True
    discounts: Callable[["Run", int, Episode], Sequence[Number]] = constant_discount
    return_rule: Rule = formulas.discounted
    # Which times of an episode give a sample, from its states and its states or pairs.
    visits: Callable[[Sequence[str], Sequence[Subject]], Sequence[int]] = first_visits
    # The top and bottom of each ratio, and the step at which the weight of time t starts.
    ratio: Callable[[Number, Number], tuple[Number, Number]] = as_given
    weight_start: Callable[[int], int] | None = None
    keeps_zero_weights: bool = True
    # The terms that add up to a mean's divisor, from its samples' weights.
    divisor: Callable[[Sequence[Number], int], list[Number]] = by_count
    # The order of an episode's updates.
    order: Callable[[Sequence[int]], Iterable[int]] = reversed
    greedy_share: Rule = formulas.greedy_share
    exploring_share: Rule = formulas.exploring_share
    # TD on Q: towards the best next action or the one taken; and the table that it reads.
    maximises: bool = False
    bootstrap: Callable[[Table], Table] = live


def method_for(question: Question) -> Method:
    weight_start = None
    if question.sampling or question.topic == "weights":
        weight_start = next_step if question.skips_first_action else same_step
    return Method(
        visits=every_visit if question.every_visit else first_visits,
        weight_start=weight_start,
        divisor=by_weights if question.sampling == "weighted" else by_count,
        order=reversed if question.averages_returns and "forward" not in question.words else iter,
        maximises=question.topic == "q-learning",
    )
