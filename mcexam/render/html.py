"""HTML with MathML: no script, no style attribute, nothing from another host."""

from collections.abc import Callable
from html import escape
from typing import Any, ClassVar

from mcexam.explain.document import Math
from mcexam.render.breaks import is_drawn, label, pieces, steps
from mcexam.render.notation.mathml import mathml
from mcexam.render.writer import Writer


class HtmlWriter(Writer):
    template = "html.html"
    filters = ("equation",)
    helpers: ClassVar[dict[str, Callable[..., Any]]] = {
        "is_drawn": is_drawn,
        "label": label,
        "steps": steps,
    }

    def escape(self, text: str) -> str:
        return escape(text)

    def maths(self, math: Math) -> str:
        return self._terms(math, "<math>")

    def strong(self, written: str) -> str:
        return f"<strong>{written}</strong>"

    def equation(self, math: Math) -> str:
        return self._terms(math, '<math displaystyle="true">')

    def _terms(self, math: Math, tag: str) -> str:
        """Browsers do not wrap a `<math>`, so each term has its own."""
        return "<wbr>".join(f"{tag}{mathml(term, self.mark)}</math>" for term in pieces(math))


WRITER = HtmlWriter
