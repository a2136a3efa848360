"""Maths in Typst."""

from functools import lru_cache

from mcexam.explain.document import Arrow, Atom, Fenced, Frac, Math, Row, Script
from mcexam.model.errors import printable
from mcexam.render.breaks import UNDERLINE, is_tall

_SYMBOLS = {sign: f"\\{sign}" for sign in "()[]{}|,;/<>"} | {
    "·": "dot.op",
    ":": 'class("normal", :)',
    "′": '""\'',
}
_BY_KIND: dict[Math, str] = {
    Atom("relation", "|"): "divides",
    Atom("symbol", "|"): r'class("normal", \|)',
    Atom("large", "Σ"): "sum",
    Atom("large", "Π"): "product",
    Atom("sign", "−"): 'class("unary", -)',
    Atom("sign", "+"): 'class("unary", +)',
}


@lru_cache(maxsize=8192)
def typst(math: Math, mark: str) -> str:
    match math:
        case Atom():
            return _atom(math, mark)
        case Row(items):
            return " ".join(typst(item, mark) for item in items) or '""'
        case Frac(top, bottom):
            return f"frac({typst(top, mark)}, {typst(bottom, mark)})"
        case Script(base, sub, sup):
            scripts = [
                f"{at}: {typst(part, mark)}" for at, part in (("b", sub), ("t", sup)) if part
            ]
            return f"attach({', '.join([typst(base, mark), *scripts])})"
        case Fenced(opening, body, _) if opening == UNDERLINE:
            return f"underline({typst(body, mark)})"
        case Fenced(opening, body, closing):
            left, right = (_atom(Atom("symbol", fence), mark) for fence in (opening, closing))
            written = f"{left}{typst(body, mark)} {right}"
            return f"lr({written})" if is_tall(body) else written
        case Arrow(_, above, below):
            under = f", b: {typst(below, mark)}" if below else ""
            return f"attach(stretch(->, size: #(100% + 0.8em)), t: {typst(above, mark)}{under})"


def string(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _atom(atom: Atom, mark: str) -> str:
    if atom in _BY_KIND:
        return _BY_KIND[atom]
    if atom.kind == "number":  # a bare decimal comma would part a function's arguments
        return atom.text if atom.text.isdigit() else f"#{string(atom.text.replace('.', mark))};"
    if atom.kind == "word":
        return f'class("normal", {string(atom.text)})'
    if atom.kind == "function":
        return f"op({string(atom.text)}, limits: #true)"
    return _SYMBOLS.get(atom.text, atom.text)
