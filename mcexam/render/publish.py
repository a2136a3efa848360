"""What the Python API shows: any format by its name, and a notebook's cell."""

from collections.abc import Sequence
from typing import Any

from mcexam.explain.document import Document
from mcexam.model.language import Catalogue
from mcexam.render import render, stylesheet


def publish(
    documents: Sequence[Document], format: str, catalogue: Catalogue, *, fragment: bool = False
) -> Any:
    """Bytes for `pdf`, a string for every other format."""
    if format == "pdf":
        from mcexam.render.pdf import render_pdf

        return render_pdf(documents, catalogue)
    return render(documents, format, catalogue, fragment=fragment)


def notebook_html(documents: Sequence[Document], catalogue: Catalogue) -> str:
    body = render(documents, "html", catalogue, fragment=True)
    return f"<style>{stylesheet(catalogue)}</style>\n{body}"
