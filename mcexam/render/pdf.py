"""PDF, by compiling the Typst format. The same documents always give the same bytes."""

import re
from collections.abc import Sequence
from functools import cache
from threading import local

import typst

from mcexam.explain.document import Document
from mcexam.model.language import TEMPLATES, Catalogue
from mcexam.render import render
from mcexam.render.typst import TypstWriter
from mcexam.render.writer import blame_own_template

# The bundled fonts cover Latin, Greek, Cyrillic and symbols. Anything else could vanish from the
# page with no warning, so its code is printed instead.
_NO_GLYPH = re.compile(
    "[^\0-\u04ff\u1d00-\u2151\u2153-\u2184\u2190-\u23ff\u2460-\u2606\u27c0-\u2bff\ufb00-\ufb04✓✗]"
)
_OWN = local()  # a compiler takes one job at a time, so each thread has its own


def render_pdf(documents: Sequence[Document], catalogue: Catalogue) -> bytes:
    written = render(documents, "typst", catalogue)
    source = _NO_GLYPH.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", written)
    try:
        # Structure tags would more than double the size of each of an exam's files.
        compiler = _compiler(str(catalogue.templates or TEMPLATES))
        pdf = compiler.compile(_without_positions(source), timestamp=0, pdf_tags=False)
    except typst.TypstError as error:
        blame_own_template(catalogue, TypstWriter.template, error)
        raise
    assert isinstance(pdf, bytes)
    return pdf


def _without_positions(source: str) -> bytes:
    """The source as one `eval`, in which nothing has a position of its own.

    Typst reuses the layout of a paragraph only if it also stands where it stood. This way an
    exam's papers share whatever they have in common, which saves a third of the time.
    """
    quoted = source.replace("\\", "\\\\").replace('"', '\\"')
    return f'#eval("{quoted}", mode: "markup")'.encode()


def _compiler(root: str) -> typst.Compiler:
    """A template can read files, such as a logo, from its own folder and no other."""
    compilers: dict[str, typst.Compiler] = vars(_OWN)
    if root not in compilers:
        compilers[root] = typst.Compiler(root=root, font_paths=_fonts())
    return compilers[root]


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False)
