"""The problem, restated as it was read: episodes, settings, and what is asked."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, islice

from mcexam.explain import labels, maths
from mcexam.explain.document import Block, Bullets, Chain, Inline, Link, Paragraph, Text
from mcexam.explain.requests import requests
from mcexam.explain.tex import prose
from mcexam.explain.voice import Voice, sentences
from mcexam.methods.method import first_visits
from mcexam.model.episode import Episode, Summary
from mcexam.model.exercise import Exercise
from mcexam.model.limits import MAX_WORKED_STEPS
from mcexam.model.names import Key
from mcexam.model.settings import Policy, Values

# How much of a log is shown.
_SAMPLE_EPISODES, _SAMPLE_STEPS = 3, 10


def statement(exercise: Exercise, voice: Voice, mark_visits: bool = False) -> list[Block]:
    """`mark_visits` shows first visits in the episodes, which an exam paper must not."""
    blocks: list[Block] = [Paragraph(prose(line)) for line in exercise.prose[:MAX_WORKED_STEPS]]
    if exercise.episodes:
        blocks += _episodes(exercise, voice, mark_visits)
    if settings := list(_settings(exercise, voice)):
        blocks += [voice.paragraph("statement.settings"), Bullets(settings)]
    return blocks + requests(exercise, voice)


def _episodes(exercise: Exercise, voice: Voice, mark_visits: bool) -> Iterator[Block]:
    log = exercise.steps > MAX_WORKED_STEPS
    count, summaries = len(exercise.episodes), len(exercise.chains) < len(exercise.episodes)
    if exercise.gamma is None:
        discount = voice.say("statement.no_discount") if exercise.chains else []
    else:
        discount = voice.say(
            "statement.discount", gamma=labels.setting("gamma", exercise.gamma, voice)
        )
    yield sentences(
        voice.say(_observed(exercise), count=count),
        discount,
        voice.say("statement.summaries", state=maths.name(exercise.start)) if summaries else [],
        voice.say("statement.log", steps=exercise.steps) if log else [],
    )
    for label, episode in islice(_labelled(exercise, voice), _SAMPLE_EPISODES if log else None):
        if isinstance(episode, Summary):
            yield Paragraph([*label, ": ", *_summary(episode, voice)])
        else:
            shown = min(len(episode), _SAMPLE_STEPS) if log else len(episode)
            yield _chain(label, episode, shown, mark_visits, exercise.tuples, voice)
    if exercise.chains:
        form = "tuples" if exercise.tuples else "arrows"
        yield sentences(
            voice.say(f"statement.{form}{'_with_actions' if exercise.taken_pairs else ''}"),
            voice.say("statement.cut") if any(e.cut for e in exercise.chains) else [],
            voice.say("statement.marked") if mark_visits else [],
        )


def _observed(exercise: Exercise) -> str:
    """In control the policy changes between episodes, so no one policy generated them."""
    if exercise.b or exercise.off_policy:
        return "statement.observed_b"
    evaluates = all(
        q.topic in ("returns", "V", "Q", "visits", "td", "batch-td") for q in exercise.asked()
    )
    return "statement.observed_pi" if evaluates else "statement.observed"


def _labelled(exercise: Exercise, voice: Voice) -> Iterator[tuple[Text, Episode | Summary]]:
    """A run of three or more equal episodes is shown once."""
    first = 1
    for episode, equals in groupby(exercise.episodes):
        count = len(list(equals))
        if count > 2:
            yield voice.say("statement.episodes", first=first, last=first + count - 1), episode
        else:
            for number in range(first, first + count):
                yield voice.say("statement.episode", number=number), episode
        first += count


def _chain(
    label: Text, episode: Episode, shown: int, mark_visits: bool, tuples: bool, voice: Voice
) -> Chain:
    states = episode.states[:shown]
    first = set(first_visits(states, states)) if mark_visits else ()
    links = [
        Link(
            maths.name(state),
            maths.name(episode.actions[t]) if episode.actions else None,
            maths.signed(episode.rewards[t]),
            t in first,
        )
        for t, state in enumerate(states)
    ]
    if shown < len(episode):
        label = voice.say("statement.excerpt", episode=label, shown=shown, steps=len(episode))
    last = labels.state_name(episode.states[shown], voice)
    return Chain(label, links, last, episode.cut or shown < len(episode), tuples)


def _summary(summary: Summary, voice: Voice) -> Text:
    text = voice.say(
        "statement.summary.G", value=maths.equation(maths.letter("G"), value=summary.G)
    )
    if summary.rho is not None:
        text += voice.say(
            "statement.summary.rho", value=maths.equation(maths.letter("rho"), value=summary.rho)
        )
    for name, chances in (("pi", summary.pi), ("b", summary.b)):
        if chances:
            listed = labels.side_by_side(*map(maths.number, chances[:MAX_WORKED_STEPS]))
            listed = (
                labels.side_by_side(listed, maths.DOTS)
                if len(chances) > MAX_WORKED_STEPS
                else listed
            )
            text += voice.say(
                f"statement.summary.{name}", values=maths.bracketed(listed), count=len(chances)
            )
    return [*text, "."]


def _settings(exercise: Exercise, voice: Voice) -> Iterator[Text]:
    for name in ("alpha", "epsilon") if exercise.episodes else ("gamma", "alpha", "epsilon"):
        if (value := getattr(exercise, name)) is not None:
            yield voice.say(f"statement.setting.{name}", value=labels.setting(name, value, voice))
    for name in ("states", "terminal", "actions"):
        if names := getattr(exercise, name):
            listed = _listed([maths.name(item) for item in names], ", ")
            yield voice.say(f"statement.setting.{name}", names=listed, count=len(names))
    for state, own in islice(exercise.state_actions.items(), MAX_WORKED_STEPS):
        listed = _listed([maths.name(action) for action in own], ", ")
        yield voice.say(
            "statement.setting.own_actions", state=maths.name(state), names=listed, count=len(own)
        )
    for name in "VQN":
        if table := getattr(exercise, name):
            key = "counts" if name == "N" else "initial"
            yield voice.say(f"statement.setting.{key}", values=_values(name, table, voice))
    for name in ("pi", "b"):
        if policy := getattr(exercise, name):
            key = _role_of_pi(exercise) if name == "pi" else name
            yield voice.say(f"statement.setting.{key}", policy=_policy(name, policy, voice))


def _role_of_pi(exercise: Exercise) -> str:
    if exercise.b:
        return "target"
    return "initial_pi" if all(q.topic == "control" for q in exercise.asked()) else "pi"


def _values(name: str, table: Values, voice: Voice) -> Text:
    entries = [_entry(Key(name, subject), value) for subject, value in table.entries.items()]
    return _with_default(
        entries, labels.setting(name, table, voice) if table.default is not None else [], voice
    )


def _policy(name: str, policy: Policy, voice: Voice) -> Text:
    entries: list[Inline] = []
    for state, row in policy.table.items():
        if list(row.values()) == [1]:
            entries.append(maths.row(maths.key(Key(name, state)), maths.EQUALS, maths.name(*row)))
        else:
            entries += [_entry(Key(name, (state, action)), p) for action, p in row.items()]
    if isinstance(policy.rule, Fraction):
        rule = voice.say("statement.rule.constant", value=labels.setting(name, policy, voice))
    else:
        rule = labels.setting(name, policy, voice) if policy.rule else []
    return _with_default(entries, rule, voice)


def _entry(key: Key, value: Fraction) -> Inline:
    return maths.equation(maths.key(key), value=value, approximate=False)


def _with_default(entries: list[Inline], default: Text, voice: Voice) -> Text:
    if entries and default:
        return voice.say("statement.otherwise", entries=_listed(entries, "; "), default=default)
    return default or _listed(entries, "; ")


def _listed(items: list[Inline], separator: str) -> Text:
    shown = [*items[:MAX_WORKED_STEPS], *["…"] * (len(items) > MAX_WORKED_STEPS)]
    return [inline for item in shown for inline in (separator, item)][1:]
