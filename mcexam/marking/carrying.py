"""Errors carried forward: what follows, by the right method, from a student's own values."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from mcexam.marking.diagnosis import Readable, matching, singles
from mcexam.marking.part import WORKING, Part
from mcexam.methods.run import Run
from mcexam.model.names import Key
from mcexam.model.numbers import is_number

# Two questions share a quantity only if they agree on the settings that it depends on.
_DEPENDS_ON = {"G": ("gamma",), "rho": ("pi", "b", "epsilon", "Q"), "Q": ("gamma", "Q", "N")}
# Each quantity that a question builds on, and the part in which the student writes it.
Sources = Mapping[str, Part]


class Carrier:
    """Follows one student's values from question to question."""

    def __init__(
        self, parts: Mapping[str, Part], given: Mapping[str, Readable], tolerance: Fraction
    ) -> None:
        self.parts, self.given, self.tolerance = parts, given, tolerance
        self._sound: dict[tuple[str, str], bool] = {}

    def carried(self, part: Part) -> dict[Key, Run]:
        """The answers that follow from sound working, each with the run that shows how."""
        return self._following(part, self.sources(part))

    def sources(self, part: Part) -> Sources:
        """In the order in which the work meets them."""
        written = [other for other in self.parts.values() if self.given[other.name]]
        found = {}
        for quantity in _DEPENDS_ON:
            feeding = [other for other in written if _feeds(other, quantity, part)]
            if feeding:
                found[quantity] = part if part in feeding else feeding[0]
        return found

    def _following(self, part: Part, sources: Sources) -> dict[Key, Run]:
        sound = {q: source for q, source in sources.items() if self._is_sound(source, q)}
        return self._agreeing(part, sound)

    def _agreeing(self, part: Part, sources: Sources) -> dict[Key, Run]:
        agreeing: dict[Key, Run] = {}
        for run in self._runs(part, sources):
            keys = matching(self.given[part.name], run.answers, self.tolerance)
            agreeing = dict.fromkeys(keys, run) | agreeing
        return agreeing

    def _runs(self, part: Part, sources: Sources) -> Iterator[Run]:
        """One who writes 0,33 for 1/3 may go on with either."""
        number = part.problem.under(part.question).number
        typed: dict[Key, Any] = {}
        unrounded: dict[Key, Any] = {}
        for quantity, source in sources.items():
            for key, given in self._written(source, quantity).items():
                if given.value is not None:
                    typed[key] = number(given.value) if is_number(given.value) else given.value
                    right = given.decimal and given.matches(source.expected[key], self.tolerance)
                    unrounded[key] = source.expected[key] if right else typed[key]
        for own in [typed] if unrounded == typed else [typed, unrounded]:
            if own and (run := part.following(own)):
                yield run

    def _written(self, source: Part, quantity: str) -> Readable:
        return {k: given for k, given in self.given[source.name].items() if k.quantity == quantity}

    def _is_sound(self, source: Part, quantity: str) -> bool:
        if (source.name, quantity) not in self._sound:
            self._sound[source.name, quantity] = self._judge(source, quantity)
        return self._sound[source.name, quantity]

    def _judge(self, source: Part, quantity: str) -> bool:
        """Half of what the exercise has must be right, follow, or match one named mistake."""
        written = self._written(source, quantity)
        needed = sum(key.quantity == quantity for key in source.expected) / 2
        if len(written) < needed or _is_filler(written):
            return False
        good = matching(written, source.expected, self.tolerance)
        if len(good) < needed:
            good |= self._derived(source, quantity) & written.keys()
        return len(good) >= needed or any(
            len(good | matching(written, source.mistaken(cause), self.tolerance)) >= needed
            for cause in singles(source)
        )

    def _derived(self, source: Part, quantity: str) -> set[Key]:
        """The values that follow from earlier ones: Q from G and ρ, these from their own kind."""
        if quantity not in WORKING:
            earlier = {q: other for q, other in self.sources(source).items() if q in WORKING}
            return set(self._following(source, earlier))
        agreeing = self._agreeing(source, {quantity: source})
        return {key for key, run in agreeing.items() if not _copies_zero(key, run)}


def _feeds(source: Part, quantity: str, part: Part) -> bool:
    """Whether `part` is computed from the very values of `quantity` that `source` asks for."""
    theirs, ours = source.question, part.question
    if quantity == "G":
        feeds = theirs.topic == "returns" and (source is part or ours.averages_returns)
    elif quantity == "rho":  # in off-policy control the target changes, and the weights with it
        weighs = ours.topic in ("V", "Q") and bool(ours.sampling)
        feeds = theirs.topic == "weights" and (source is part or weighs)
    elif ours.improves:
        is_mean = theirs.topic == "Q" and not theirs.sampling and theirs.update != "constant-alpha"
        feeds = is_mean and theirs.every_visit == ours.every_visit
    else:
        feeds = source is part and ours.topic.endswith("control")
    return feeds and all(
        getattr(source.settings, name) == getattr(part.settings, name)
        for name in _DEPENDS_ON[quantity]
    )


def _is_filler(written: Readable) -> bool:
    """One value repeated, or nothing but a zero."""
    values = [given.value for given in written.values() if given.value is not None]
    return len(set(values)) < 2 and not (len(values) == 1 and values[0])


def _copies_zero(key: Key, run: Run) -> bool:
    """A 0 after a 0 follows with no work done, so it is no evidence of any."""
    step = run.work.steps.get(key)
    return step is not None and step.value == 0 and step.operands[-1] == 0
