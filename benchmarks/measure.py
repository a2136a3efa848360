"""Wall time and peak memory of whole processes, calls and requests, and tables to print them."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from urllib.request import ProxyHandler, build_opener

import psutil

YARDSTICK = "python -c 'import sympy'"
# A command may write here. It is removed before each run, since an exam is never overwritten.
OUT = Path("out")


def start(command: str, stdout: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    shutil.rmtree(OUT, ignore_errors=True)
    program, *arguments = shlex.split(command)
    installed = Path(sys.executable).with_name(program)
    return subprocess.Popen([installed, *arguments], stdout=stdout, stderr=subprocess.DEVNULL)


def run(command: str) -> None:
    if start(command).wait():
        raise RuntimeError(f"failed: {command}")


def timed(call: Callable[..., object], *arguments: object) -> float:
    started = perf_counter()
    call(*arguments)
    return perf_counter() - started


def seconds(call: Callable[..., object], *arguments: object) -> float:
    """The median of up to five runs: fewer if they are slow."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        times.append(timed(call, *arguments))
    return median(times)


def against(baseline: str, command: str, runs: int) -> tuple[float, float]:
    """The command's time and its ratio to the baseline's: medians of runs taken in turn."""
    pairs = [(timed(run, baseline), timed(run, command)) for _ in range(runs)]
    theirs, ours = map(median, zip(*pairs, strict=True))
    return ours, ours / theirs


def megabytes(command: str) -> float:
    """The peak resident memory of a process and its children together, in a run of its own."""
    process, peak = start(command), 0
    family = psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.Error):
            members = [family, *family.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in members))
        sleep(0.002)
    return peak / 1e6


@contextmanager
def page() -> Iterator[Callable[..., bytes]]:
    """A server of our own on loopback, and the function that makes a request to it."""
    server = start("mcexam serve --port 0 --no-browser", stdout=subprocess.PIPE)
    assert server.stdout
    address = next(word for word in server.stdout.readline().decode().split() if "://" in word)
    direct = build_opener(ProxyHandler({}))

    def request(path: str, body: str | None = None) -> bytes:
        with direct.open(address + path, body and body.encode(), timeout=60) as response:
            return bytes(response.read())

    try:
        yield request
    finally:
        server.terminate()
        server.wait()


def table(title: str, *header: str) -> Callable[..., None]:
    """Print a table's head. Gives the function that prints a row."""

    def row(*cells: object) -> None:
        shown = (_short(cell) if isinstance(cell, float) else str(cell) for cell in cells)
        print(f"| {' | '.join(shown)} |", flush=True)

    print(f"\n### {title}\n")
    row(*header)
    row(*["---"] * len(header))
    return row


def _short(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}" if value < 1 else f"{value:.1f}"
