"""Where a command's result goes, and in which format."""

import codecs
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import click

from mcexam.cli.command import misuse
from mcexam.model.errors import McexamError
from mcexam.model.language import languages
from mcexam.model.saving import save
from mcexam.render import FORMATS
from mcexam.render.publish import publish

if TYPE_CHECKING:
    from mcexam.explain.document import Document
    from mcexam.explain.voice import Voice

# Each format, and the suffix of `-o FILE` that picks it.
DOCUMENT_FORMATS = FORMATS | {"json": ".json"}
Command = Callable[..., None]

lang_option = click.option(
    "--lang", type=click.Choice(languages(), case_sensitive=False), expose_value=False
)
templates_option = click.option(
    "--templates", type=click.Path(exists=True, file_okay=False, path_type=Path), metavar="DIR"
)


class Output(NamedTuple):
    format: str
    path: Path | None
    lang: str
    templates: Path | None

    @property
    def voice(self) -> "Voice":
        from mcexam.explain.voice import Voice

        return Voice(self.lang, self.templates)

    def show(self, documents: Sequence["Document"], fragment: bool = False) -> None:
        terminal = self.path is None and sys.stdout.isatty()
        width = min(shutil.get_terminal_size().columns, 100) if terminal else None
        colour = terminal and not _colour_refused()
        layout = {"fragment": fragment, "width": width, "colour": colour}
        self.write(publish(documents, self.format, self.voice.catalogue, **layout))

    def write_json(self, data: Mapping[str, Any]) -> None:
        import json

        self.write(json.dumps(data, indent=2 if sys.stdout.isatty() else None) + "\n")

    def write(self, content: str | bytes) -> None:
        if self.path:
            save(self.path, content)
        elif isinstance(content, str) and (self.format == "text" or sys.stdout.isatty()):
            _print(content, sys.stdout)
        else:  # a file format is UTF-8 whatever the console is
            sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
            sys.stdout.buffer.flush()


def output_options(formats: Mapping[str, str] = DOCUMENT_FORMATS) -> Callable[[Command], Command]:
    """Add `--format`, `-o`, `--lang` and `--templates`, which reach the command as `output`."""

    def decorate(command: Command) -> Command:
        @click.option("--format", type=click.Choice(list(formats), case_sensitive=False))
        @click.option("-o", "--output", "path", type=click.Path(path_type=Path), metavar="FILE")
        @lang_option
        @templates_option
        @wraps(command)
        def with_output(
            format: str | None, path: Path | None, templates: Path | None, **options: Any
        ) -> None:
            path = None if path == Path("-") else path
            format = format or _default_format(path, formats)
            if format == "pdf" and not path and sys.stdout.isatty():
                raise misuse("cli.pdf_needs_file")
            lang = click.get_current_context().obj.lang
            command(output=Output(format, path, lang, templates), **options)

        return with_output

    return decorate


def _default_format(path: Path | None, formats: Mapping[str, str]) -> str:
    if path is None:
        return "text" if sys.stdout.isatty() else "markdown"
    for format, suffix in formats.items():
        if path.suffix.lower() == suffix:
            return format
    suffixes = ", ".join(dict.fromkeys(formats.values()))
    raise misuse("cli.unknown_suffix", path=str(path), suffixes=suffixes)


def spare_inputs(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse to write over a file that the command reads."""
    if output is None or not output.is_file():
        return
    for path in filter(None, inputs):
        with suppress(OSError):  # its reader will say what is wrong with it
            read = os.fstat(sys.stdin.fileno()) if path == Path("-") else path.stat()
            if os.path.samestat(output.stat(), read):
                raise McexamError("cli.overwrites_input", path=str(output))


def complain(message: str) -> None:
    """Print on standard error, which is also where notes go that are no part of the result."""
    _print(message + "\n", sys.stderr)


def _colour_refused() -> bool:
    return bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"


_LOOKALIKES = dict(
    pair.split(":", 1)
    for pair in """γ:gamma α:alpha ε:epsilon π:pi ρ:rho Σ:sum Π:prod −:- ·:* ×:x ≈:~ ≠:!= ≤:<= ≥:>=
    ↑:^ ↓:v
    ←:<- →:-> ⇒:=> ’:' ′:' «:" »:" “:" ”:" —:- –:- ─:- ━:= ═:= ┄:- │:| •:* §:S ∗:* █:#""".split()
)


def _print(text: str, console: TextIO) -> None:
    codecs.register_error("lookalike", _lookalike)
    console.buffer.write(text.encode(console.encoding, "lookalike"))
    console.buffer.flush()


def _lookalike(error: UnicodeError) -> tuple[str, int]:
    """For a console that is not UTF-8: `gamma` for γ, `_0` for ₀, `e` for è."""
    from unicodedata import decomposition, normalize

    assert isinstance(error, UnicodeEncodeError)
    text, mark = error.object[error.start : error.end], ""
    spelt = []
    for character in text:
        kind = {"<sub>": "_", "<super>": "^"}.get(decomposition(character).partition(" ")[0], "")
        plain = "".join(_LOOKALIKES.get(c, c) for c in normalize("NFKD", character))
        spelt.append(
            (kind if kind != mark else "") + (plain.encode("ascii", "ignore").decode() or "?")
        )
        mark = kind
    return "".join(spelt), error.end
