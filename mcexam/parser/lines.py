"""What kind of line this is. When in doubt it is data, so that nothing is dropped as prose.

Every function takes a line whose markup has been cleared.
"""

import re

from mcexam.parser.settings import setting_named
from mcexam.parser.tokens import NAME

_BULLET = r"(?:[-−*+>]\s|[•◦▪·‣●]|\(?(?:[0-9]{1,9}|[a-z])\)(?!\s*+[-−]*+→)|[0-9]{1,9}[.:]\s)\s*+"
_WORD_LABEL = r"(?i:episodio|episode|ep\.?|traiettoria|trajectory)"
_INDEX = r"\s*+(?:[#n][.°]?\s*+)?_?\{?[0-9₀-₉]++\}?"
_LABEL = rf"{_WORD_LABEL}(?:{_INDEX}(?:\s*+[:=)]|\.(?![0-9])|\s[-−]\s|\s|$)|\s*+[:=])|[Eeτ]{_INDEX}\s*+[:=)]"
OPENING = rf"\s*+((?:{_BULLET}){{0,2}}+)({_LABEL})?\s*+"

_NUMBER = (
    r"[-+−]?(?:\.?[0-9]++(?:(?:[.,/]|\{,\})[0-9]++)?(?:[eE][-+−]?[0-9]++)?|\\[dt]?frac[-{}0-9]++)"
)
_LATEX = r"\\(?:xrightarrow|overset|stackrel)"
_SEPARATOR = r"\s*+[,;]\s*+"
_NAMED = r"[^\W\d][\w{}']{0,40}+['\"]?"
_IN_A_TUPLE = rf"[(,;]\s*+{_NUMBER}\s*+(?=[,;)])"
_DATA_ANYWHERE = (
    rf"(?<![\w{{]){_NUMBER}[)\]]?[-−\s]{{0,9}}+→",
    rf"{_LATEX}\s*+(?:\[[^\]]{{0,40}}\]\s*+\{{|[\[{{])(?:[^{{}}\]]{{0,40}}?[\s,:=])?{_NUMBER}",
    rf"{_IN_A_TUPLE}[^()]{{0,40}}+\)[-−\s,]{{0,9}}+(?:→|\([^()]{{0,40}}?{_IN_A_TUPLE})",
    rf"→\s*+(?=\()[^)]{{0,40}}?{_IN_A_TUPLE}",
    rf"\b{_NAMED}{_SEPARATOR}{_NUMBER}[)\]>]?{_SEPARATOR}[(\[<]?(?:['\"]?{_NAMED}{_SEPARATOR}){{1,2}}{_NUMBER}",
    rf"[-−]{_NUMBER}\)?[-−]?\s?>",
)
_BROKEN_ARROW = (
    rf"{NAME}(?:\s*+(?:[-−=]\S{{0,40}}?\s?>|[⇒←]|>\s*+\S++$)|\s++[-−]\(?{_NUMBER}\)?[-−])"
)
_SHORT_NAME = r"[^\W\d]\w{0,2}+"
_SPACED_STEPS = rf"(?:(?:{_SHORT_NAME}\s++(?:[^\W\d]++\s++)?){_NUMBER},?(?:\s++|$)){{2,}}+\w*+"
_LIST = (
    rf"[(\[]?+\s*+(?:{NAME}|[0-9,\s]++\)){_SEPARATOR}(?:{NAME}{_SEPARATOR}){{0,2}}{_NUMBER}\s*+"
    rf"(?:[.)\]]*+$|[)\]]?\s*+(?:[x×*(]\s*+x?[0-9]|[0-9]++ (?:volt|time))|[,;)]\s*+[^\s,;]*+\s*+(?:[,;.…x×]|$))"
)
_HEADING = r"\b(?:stat[eoi]|s_?\{?[tₜ]|obs|reward|ricompens|[st]\b(?!\W*$)|(?:step|passo|episod\w+)\W+\d+\W+\d)"


def is_chain(text: str) -> bool:
    """Whether the line opens with a name or a tuple, and then an arrow."""
    if "→" in text:
        first = text.partition("→")[0].split(None, 2)
        if len(first) < 2 or first[1][0] in "-−" or text[0] in '(["':
            return text[0] != "(" or _opens_with_tuple(text)
    return "\\" in text and bool(re.match(rf"{NAME}\s*+{_LATEX}", text))


def _opens_with_tuple(text: str) -> bool:
    return bool(re.match(r"\((?:[^()]|\([^()]*+\))*+\)\s*+[-−→]", text))


def is_list(text: str) -> bool:
    """Whether the line opens as `name, number` or `name, action, number` and goes on as a list."""
    if "," not in text and ";" not in text:
        return False
    return bool(re.match(_LIST, text) or re.match(_LIST, text[1:].lstrip()) and text[0] in "([")


def starts_with_arrow(text: str) -> bool:
    if text.startswith("\\"):
        return bool(re.match(_LATEX, text))
    if not text.startswith(("→", "-", "−")):
        return False
    return "→" in text and not re.match(r"[-−][0-9.]++\s*+[-−]+[^-−→]", text)  # the state `-1`


def only_numbers(text: str) -> bool:
    return not text.strip("0123456789+-−.,/ \t") and any(map(str.isdigit, text))


def assigned_key(text: str) -> str | None:
    """What stands left of `=` or `:`, where the line is an assignment and not a sentence."""
    key, sign, value = text.replace(":", "=", 1).partition("=")
    if not sign or not (key := key.strip()):
        return None
    head, bracket, _ = key.partition("(")
    if bracket and not key.endswith(")"):
        return key if setting_named(head) or _is_short_statement(key, value) else None
    equals = text[text.find(key) + len(key) :].lstrip().startswith(("=", ":="))
    if setting_named(head) or (equals and len(head.split()) == 1):
        return key
    return key if _is_short_statement(key, value) else None


def _is_short_statement(key: str, value: str) -> bool:
    number = rf"\s*+{_NUMBER}(?:, [0-9]++)?\s*+[%.;,]?"
    return len(key.split()) <= 3 and bool(re.fullmatch(number, value))


def stray_data(text: str) -> re.Match[str] | None:
    """The data in a line that no notation can read: inside a sentence, or badly broken."""
    if re.match(r"(?i)episod\w+\s*#?[0-9]", text) if text[:6].lower() == "episod" else False:
        return re.match(".*", text)
    if any(mark in text for mark in "→\\,;>⇒←-−"):
        if broken := re.match(_BROKEN_ARROW, text):
            return broken
        for pattern in _DATA_ANYWHERE:
            if found := re.search(pattern, text):
                return found
    words = text.split(None, 4)
    return re.fullmatch(_SPACED_STEPS, text) if len(words) > 3 and len(words[0]) <= 3 else None


def may_open_table(typed: str) -> bool:
    """A quick test, which spares most files the table reader."""
    start = typed[:200].lower()
    if start.lstrip().startswith("|"):
        return True
    if "->" in start or "→" in start or "=" in start or start.lstrip().startswith("#"):
        return False
    return bool(re.search(_HEADING, start))
