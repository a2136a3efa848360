"""Every quantity that a student would write passes through one call, `work.step`."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mcexam.model.names import Key, Subject

Rule = Callable[..., Any]
# A Key as a plain tuple, which is equal to it and much quicker to make.
StepKey = tuple[str, Subject | None, int | None, int | None]


class Step(NamedTuple):
    key: Key
    rule: Rule
    operands: tuple[Any, ...]
    value: Any


class Work:
    """Computes and keeps nothing."""

    recording = False

    def __init__(self) -> None:
        self.steps: dict[Key, Step] = {}
        self.own: Mapping[Key, Any] = {}

    def step(self, key: StepKey, rule: Rule, *operands: Any) -> Any:
        return rule(*operands)


class Recording(Work):
    """Keeps each step, in order.

    Where `own` has a student's value for a step, the work goes on from that value. The step keeps
    what follows from its operands, which is how an error is carried forward.
    """

    recording = True

    def __init__(self, own: Mapping[Key, Any] | None = None) -> None:
        super().__init__()
        self.own = own or {}

    def step(self, key: StepKey, rule: Rule, *operands: Any) -> Any:
        named = Key._make(key)
        self.steps[named] = step = Step(named, rule, operands, rule(*operands))
        return self.own.get(named, step.value)
