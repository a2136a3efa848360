"""An exam's PDF files.

Typst works outside Python's lock, so threads keep every core busy while papers are still being
dealt. Unlike processes, they ask nothing of the calling script.
"""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from mcexam.exam import pages
from mcexam.exam.binding import bind
from mcexam.exam.folder import file_name
from mcexam.exam.record import Exam, Paper
from mcexam.explain.document import Document
from mcexam.explain.voice import Voice
from mcexam.render.pdf import render_pdf
from mcexam.solution import Solution

# Past a few threads, dealing is what everyone waits for.
_THREADS = min(os.cpu_count() or 1, 4)
_MOST_WAITING = 4 * _THREADS


class Press:
    """Typesets in the background, into `folder`."""

    def __init__(self, folder: Path, voice: Voice, pool: ThreadPoolExecutor) -> None:
        self._folder, self._voice, self._pool = folder, voice, pool
        self._waiting: deque[Future[None]] = deque()
        for name in ("sheets", "solutions"):
            (folder / name).mkdir()

    def print_paper(self, exam: Exam, paper: Paper, solutions: Sequence[Solution]) -> None:
        name = file_name(paper.id)
        self._print(pages.sheet(exam, paper, solutions, self._voice), f"sheets/{name}")
        self._print(pages.solved_sheet(exam, paper, solutions, self._voice), f"solutions/{name}")

    def finish(self, exam: Exam, papers: Sequence[Paper], bound: str) -> None:
        """The key of the whole exam, and the sheets of `papers` in the one file `bound`."""
        self._print(pages.key(exam, self._voice), "key.pdf")
        self._wait(until=1)
        with (self._folder / bound).open("wb") as book:
            bind(((self._folder / "sheets" / file_name(p.id)).read_bytes() for p in papers), book)
        self._wait(until=0)

    def _print(self, document: Document, name: str) -> None:
        self._wait(until=_MOST_WAITING)
        self._waiting.append(self._pool.submit(self._typeset, document, self._folder / name))

    def _typeset(self, document: Document, path: Path) -> None:
        path.write_bytes(render_pdf([document], self._voice.catalogue))

    def _wait(self, until: int) -> None:
        while len(self._waiting) > until:
            self._waiting.popleft().result()


@contextmanager
def running_press(folder: Path, voice: Voice) -> Iterator[Press]:
    pool = ThreadPoolExecutor(_THREADS)
    try:
        yield Press(folder, voice, pool)
    finally:
        pool.shutdown(cancel_futures=True)
