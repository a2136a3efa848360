"""A table's steps, one a row, as episodes. `grids` turns a sideways table upright first."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain

from mcexam.model.episode import Episode
from mcexam.model.errors import McexamError, Span
from mcexam.model.limits import MAX_STEPS
from mcexam.model.names import TERMINAL, name_of
from mcexam.parser.columns import Columns
from mcexam.parser.markup import cleared
from mcexam.parser.tokens import Read, attempt, name, number, remembered

# A row's key, which `Where` turns into a place, and its cells. None stands for a gap.
Rows = Iterable[tuple[int, list[str] | None]]
Where = Callable[[int, int], Span]

_TRUE = ("1", "true", "vero", "yes", "y", "sì", "si", "x", "t", "v", "✓")
_FALSE = ("", "0", "false", "falso", "no", "n", "f")
_ELLIPSES = ("...", "…")


class Table:
    def __init__(self, columns: Columns, where: Where, separator: str) -> None:
        self._columns, self._known, self._where = columns, columns.known, where
        self._separator = separator
        self._rewards: set[str] = set()
        self._like_thousands: dict[str, int] = {}

    def episodes(self, rows: Rows) -> list[Episode]:
        episodes = [self._episode(keys, run) for keys, run in self._runs(self._checked(rows))]
        self._refuse_thousands()
        if "done" in self._known:
            _end_where_marked(episodes)
        return episodes

    def _checked(self, rows: Rows) -> Iterator[tuple[int, list[str]]]:
        """The rows at the header's width, refusing whatever may hide where episodes part."""
        _, unknown, width = columns = self._columns
        strict, steps, gap = not columns.parts_episodes, 0, False
        for key, cells in rows:
            if cells is None:
                gap = strict and steps > 0
                continue
            if gap:
                raise McexamError("parser.gap_in_table", self._where(key, self._known["state"]))
            if len(cells) != width:
                cells = self._fitted(key, cells)
            for index, heading in unknown.items():
                if cells[index].strip() and not heading and index > max(self._known.values()):
                    raise McexamError("parser.long_row", self._where(key, index))
                if strict and cells[index].strip():
                    place = self._where(key, index)
                    raise McexamError("parser.unknown_column", place, heading=heading)
            if (steps := steps + 1) > MAX_STEPS:
                raise McexamError("model.too_many_steps", self._where(key, 0), limit=MAX_STEPS)
            yield key, cells

    def _fitted(self, key: int, cells: list[str]) -> list[str]:
        width = self._columns.width
        split_decimal = self._separator == "," and width - 1 in self._columns.unknown
        if "".join(cells[width:]).strip() or (split_decimal and len(cells) > width):
            raise McexamError("parser.long_row", self._where(key, width))
        return cells[:width] + [""] * (width - len(cells))

    def _runs(
        self, rows: Iterable[tuple[int, list[str]]]
    ) -> Iterator[tuple[list[int], list[list[str]]]]:
        """The rows of each episode. A blank `episode` cell, as under a merged one, continues it."""
        episode, done, reward = map(self._known.get, ("episode", "done", "reward"))
        keys: list[int] = []
        run: list[list[str]] = []
        label, seen, ended = None, set(), False
        for key, cells in rows:
            if episode is None:
                opens = ended and not _is_blank(cells[reward or 0])
            elif opens := cells[episode] != label and _label(cells[episode]) not in (
                "",
                _label(label or ""),
            ):
                if _label(label := cells[episode]) in seen:
                    raise McexamError("parser.episode_resumes", self._where(key, episode))
                seen.add(_label(label))
            if opens and run:
                yield keys, run
                keys, run = [], []
            keys.append(key)
            run.append(cells)
            if episode is None and done is not None:
                ended = bool(attempt(_flag, cells[done])) or (ended and not opens)
                ended = ended or self._is_truncated(cells)
        if run:
            yield keys, run

    def _is_truncated(self, cells: list[str]) -> bool:
        return "truncated" in self._known and bool(attempt(_flag, cells[self._known["truncated"]]))

    def _episode(self, keys: list[int], run: list[list[str]]) -> Episode:
        known, cells = self._known, list(zip(*run, strict=True))

        def column(heading: str, reader: Callable[[str], Read], count: int) -> tuple[Read, ...]:
            texts = cells[known[heading]][:count] if heading in known else ()
            return self._read(texts, reader, keys, known.get(heading, 0))

        # A last row with no reward only names the state that the episode ends in.
        final = run[-1][known["reward"]]
        closing = len(run) > 1 and (_is_blank(final) or _is_cut(final))
        closing = closing and ("action" not in known or _is_blank(run[-1][known["action"]]))
        steps = len(run) - closing
        states, rewards = column("state", _state, len(run)), self._read_rewards(cells, keys, steps)
        actions = column("action", _name_or_blank, steps)
        if any(actions) and not all(actions):
            place = self._where(keys[actions.index("")], known["action"])
            raise McexamError("parser.missing_action", place)
        targets = column("next_state", _name_or_blank, steps)
        self._check_links(states, targets, keys)
        self._check_times(column("t", _time, steps), keys)
        done = column("done", _flag, len(run))
        if True in done[: steps - 1]:
            raise McexamError(
                "parser.after_done", self._where(keys[done.index(True) + 1], known["state"])
            )
        last = () if closing else (targets[-1] if targets else "",)
        ends = (run[-1][known[c]] for c in ("state", "reward", "next_state") if c in known)
        cut = any(map(_is_cut, ends)) or any(column("truncated", _flag, len(run)))
        cut = cut or (bool(done) and True not in done)
        if cut and last == ("",):
            raise McexamError("parser.unfinished_table", self._where(keys[-1], known["state"]))
        states += (TERMINAL,) if last == ("",) else last
        last_column = known["state"] if closing else known.get("next_state", known["state"])
        locate = partial(_locate, self._where, keys, known["state"], last_column)
        return Episode.as_read(states, rewards, actions if any(actions) else None, cut, locate)

    def _read(
        self, texts: Sequence[str], reader: Callable[[str], Read], keys: list[int], column: int
    ) -> tuple[Read, ...]:
        try:
            return tuple(map(reader, texts))
        except McexamError as error:
            row = next(row for row, text in enumerate(texts) if attempt(reader, text) is None)
            raise error.at(self._where(keys[row], column)) from None

    def _read_rewards(
        self, cells: list[tuple[str, ...]], keys: list[int], steps: int
    ) -> tuple[Fraction, ...]:
        texts = cells[self._known["reward"]][:steps]
        rewards = self._read(texts, _reward, keys, self._known["reward"])
        for text in set(texts).difference(self._rewards):
            self._rewards.add(text)
            if re.fullmatch(r"\s*[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}\s*", text):
                self._like_thousands[text] = keys[texts.index(text)]
        return rewards

    def _refuse_thousands(self) -> None:
        """`1.500` may be 1500 where the file's decimal mark is, or should be, the other one."""
        others = "".join(self._rewards.difference(self._like_thousands))
        marks = {mark for mark in ".," if mark in others} or {";": ",", ",": "."}.get(
            self._separator, ".,"
        )
        for text, key in sorted(self._like_thousands.items(), key=lambda item: item[1]):
            if not any(mark in text for mark in marks):
                whole, value = re.sub("[.,]", "", text.strip()), _reward(text)
                place = self._where(key, self._known["reward"])
                raise McexamError(
                    "parser.thousands", place, text=text.strip(), whole=whole, value=str(value)
                )

    def _check_links(
        self, states: tuple[str, ...], targets: tuple[str, ...], keys: list[int]
    ) -> None:
        if targets[: len(states) - 1] == states[1:]:
            return
        for row, (target, state) in enumerate(zip(targets, states[1:], strict=False), 1):
            if target != state and (target or not self._columns.parts_episodes):
                place = self._where(keys[row], self._known["state"])
                raise McexamError("parser.broken_chain", place, state=target or TERMINAL)

    def _check_times(self, times: tuple[int, ...], keys: list[int]) -> None:
        if not times:
            return
        # Alone, a table that starts later is the rest of one that a page broke.
        first = times[0] if self._columns.parts_episodes else min(times[0], 1)
        for row, time in enumerate(times):
            if time != first + row:
                place = self._where(keys[row], self._known["t"])
                raise McexamError("parser.time_order", place, expected=first + row)


def _locate(where: Where, keys: list[int], column: int, last_column: int, t: int) -> Span:
    return where(keys[t], column) if t < len(keys) else where(keys[-1], last_column)


def _end_where_marked(episodes: list[Episode]) -> None:
    """`done` ends an episode even where the log repeats a live state as the next one."""
    left = set(chain.from_iterable(episode.states[:-1] for episode in episodes))
    for episode in episodes:
        if not episode.cut and episode.states[-1] in left:
            episode.states = (*episode.states[:-1], TERMINAL)


@remembered
def _is_blank(cell: str) -> bool:
    return not cleared(cell).strip(" \t-−/")


@remembered
def _is_cut(cell: str) -> bool:
    return cleared(cell).rstrip().endswith(_ELLIPSES)


@remembered
def _label(cell: str) -> str:
    return "" if _is_blank(cell) else cleared(cell).strip().casefold().removesuffix(".0")


@remembered
def _state(cell: str) -> str:
    text = " ".join(cleared(cell).split()).removesuffix("...").removesuffix("…")
    if whole := re.fullmatch(r"(-?[0-9]++)\.0", text):  # a column of floats
        return name(whole[1])
    if text.startswith("[") and text.endswith("]"):
        return name(f"({','.join(text[1:-1].replace(',', ' ').split())})")
    return (
        name_of(text)
        if re.fullmatch(r"\w++(?:[ '’-]\w++)++", text) and not text[0].isdigit()
        else name(text)
    )


@remembered
def _name_or_blank(cell: str) -> str:
    return "" if _is_blank(cell) else _state(cell)


@remembered
def _reward(cell: str) -> Fraction:
    if _is_blank(cell):
        raise McexamError("parser.blank_reward")
    if re.fullmatch(r"\s*+[0-9]{4}-[0-9]{2}-[0-9]{2}.*|\s*+[0-9]{1,2}-[a-zA-Z]{3}\s*+", cell):
        raise McexamError("parser.date_for_reward", text=cell.strip())
    if "(" in cell and not re.search("[-+−]", cell):  # an accountant's minus
        raise McexamError("model.not_a_number", text=cell.strip())
    return number(cleared(cell))


@remembered
def _time(cell: str) -> int:
    return int(number(cleared(cell).strip().removeprefix("t").lstrip("= ")))


@remembered
def _flag(cell: str) -> bool:
    text = _label(cell)
    if text not in _TRUE and text not in _FALSE:
        raise McexamError("parser.not_a_flag", text=cell.strip())
    return text in _TRUE
