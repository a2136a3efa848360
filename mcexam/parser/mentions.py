"""The numbers that sentences and headings give to settings."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate

from mcexam.model.errors import McexamError, Span
from mcexam.model.exercise import Mention
from mcexam.model.names import Subject, spell_key
from mcexam.model.numbers import NUMBER, Numeral
from mcexam.parser.keys import ORNAMENT, subject_of
from mcexam.parser.settings import KEYWORDS, Settings, read_parameter, setting_named
from mcexam.parser.tokens import Text, attempt, one_number

# `0, 5` is a PDF's decimal, unless the 5 counts something.
_COUNTED = (
    r"\s*+(?i:episod|stat[ie]|azion|action|pass[oi]|step|traiett|traject|volte|times|punt|point)"
)
_VALUE = rf"(?>0, [0-9]++(?![.,][0-9]|{_COUNTED})|{NUMBER})"
_PARAMETER = (
    rf"(?<![\w^])(γ|α|ε|(?i:gamma|alpha|alfa|epsilon))\s*+=\s*+(1 ?/ ?k\b|\\frac\{{1\}}\{{k\}}|{_VALUE})"
    r"(?!\w|\s*+[/*·×^%]|\s*+[-+−]\s*+[0-9(γαε]|\s*+\\(?:cdot|frac))"
)
# What, left of γ, makes it one term of an expression: `1 − γ`, `2 γ`, `α · γ`.
_OPERAND = r"(?:[+*·×/^_]|\\cdot|(?<![^\W\d]{2})(?<=[\w)])\s*+[-−]|(?<![\w.,])[0-9]++|[γαε])\s*+$"
_ALTERNATIVE = r"(?:\s*+[,;]|\s++(?:e|o|and|or|oppure|poi))\s++(?:(?:poi|then)\s++)?(0[.,{][0-9,}]++|1(?![\w.,]|\s\w))"
_WORDS = r"(?:[^\W\d]|[\s,:=≈('’-]){0,60}?"
_NOT_A_TIME = r"(?<!\bt = )(?<!\bt=)(?<!tempo )(?<!time )(?<!passo )(?<!step )"
_GIVEN = rf"{_NOT_A_TIME}(?<![\w{{-])({_VALUE})(?!{_COUNTED})(\s*+%)?"
_DISCOUNT = rf"(?:γ|(?i:\bgamma|\bscont[oa]|\bdiscount)){_WORDS}\)?{_WORDS}{_GIVEN}"
_DISCOUNT_AFTER = (
    rf"(?<![\w.,])(0[.,][0-9]++|[0-9]++(?=\s?%))(\s?%)?\s(?:\w++\s){{0,3}}(?i:sconto|discount)"
)
_LINK = r"(?:[=≈←]|\b(?i:vale|valgono|valga|a|ad|è|sono|sia|da|to|at|is|are|be|of|equals?|con|with))\s*+"
_TABLE = (
    rf"(?:\b([VQN]|[vq](?=[(_^])){ORNAMENT}(?![^\W\d])(?:\s?\(((?:[^()]|\([^()]{{0,40}}\)){{1,80}})\))?"
    r"|(?i:\b(?:valor[ei]|stim[ae]) inizial[ei]|\binitial (?:\w+[ -])?(?:value|estimate)s?|\biniziali[zs]z|\binitiali[sz]))"
    rf"(?:[^\W\d]|[\s'’-]){{0,60}}?(?:{_LINK}|:\s*+){_GIVEN}"
)
_RETURN = (
    r"(?:\bG(?:_?\{?[0-9]++\}?)?\s*+=|(?i:\breturn)[^\W\d]*+(?:\s++[^\W\d]++){0,3}+)\s*+[-+−]?[0-9]"
)


class _Passage:
    """Lines as one text, since a PDF breaks a sentence anywhere."""

    def __init__(self, lines: list[Text]) -> None:
        self.lines = lines
        self.text = " ".join(line.text for line in lines)
        self._starts = [0, *accumulate(len(line.text) + 1 for line in lines)]

    def span(self, match: re.Match[str]) -> Span:
        index = bisect_right(self._starts, match.start()) - 1
        start = self._starts[index]
        return self.lines[index].part(match.start() - start, match.end() - start).span


def settle(
    sentences: list[Text], headings: list[Text], settings: Settings, has_episodes: bool
) -> list[Mention]:
    """Set the parameters that only prose gives, and return the numbers still unread."""
    statement, gamma_is_set = _Passage(sentences), "gamma" in settings.values
    if not has_episodes and (described := re.search(_RETURN, statement.text)):
        raise McexamError("parser.episode_in_words", statement.span(described))
    _read_parameters(statement, settings)
    passages = [statement, *(_Passage([line]) for line in headings if not _is_setting(line.text))]
    mentions: dict[str, Mention] = {}
    for passage in passages:
        discounts = () if gamma_is_set else _discounts(passage, settings.values.get("gamma", 1))
        for mention in (*discounts, *_initial_values(passage, settings)):
            mentions.setdefault(mention.line, mention)
    return list(mentions.values())


def _is_setting(comment: str) -> bool:
    """Whether the comment is a setting or a question that was switched off."""
    key = re.match(r"[#\s]*+([^=:(]++)(?:\([^=:]*+)?[=:]", comment)
    return bool(key and (setting_named(key[1]) or key[1].strip().lower() in ("ask", "domanda")))


def _read_parameters(passage: _Passage, settings: Settings) -> None:
    in_own_lines = set(settings.values)
    for match in re.finditer(_PARAMETER, passage.text):
        setting, where = KEYWORDS[match[1].lower()], passage.span(match)
        before = passage.text[max(0, match.start() - 20) : match.start()]
        if setting in in_own_lines or re.search(_OPERAND, before):
            continue
        other = re.compile(_ALTERNATIVE).match(passage.text, match.end())
        for value in (match[2], other[1].rstrip(",")) if other else (match[2],):
            try:
                settings.set(setting, read_parameter(setting, value), where, setting)
            except McexamError as error:
                raise error.at(where) from None


def _discounts(passage: _Passage, gamma: object) -> Iterator[Mention]:
    for pattern in (_DISCOUNT, _DISCOUNT_AFTER):
        for match in re.finditer(pattern, passage.text):
            value = attempt(one_number, match[1])
            if value is None:
                continue
            value = value / 100 if match[2] else value
            # After `γ = 1 − 0,1` the number found is only the start of a formula.
            in_formula = re.compile(r"\s*+[-−/*·]\s*+[0-9(γαεkn]").match(passage.text, match.end())
            if in_formula:
                yield Mention("gamma", "gamma = …", passage.span(match))
            elif 0 <= value <= 1 and value != gamma:
                yield Mention("gamma", f"gamma = {_typed(value, match[1])}", passage.span(match))


def _initial_values(passage: _Passage, settings: Settings) -> Iterator[Mention]:
    given = settings.fields()
    for match in re.finditer(_TABLE, passage.text):
        if not (value := attempt(one_number, match[3])):
            continue  # 0 is what they start from anyway
        named = match[1] or "".join(re.findall(r"\b[VQN]\b", match[0])[:1])
        tables = [named.upper()] if named else ["V", "Q"]
        subject = _subject(tables[0], match[2])
        if any(
            t in given and (subject is None or given[t].get(subject) is not None) for t in tables
        ):
            continue
        for table in tables:
            line = f"{spell_key(table, subject, None, None)} = {_typed(value, match[3])}"
            yield Mention(table, line, passage.span(match))


def _subject(table: str, inside: str | None) -> Subject | None:
    subject = attempt(lambda text: subject_of(table, text), inside) if inside else None
    return None if subject in ("s", ("s", "a")) else subject


def _typed(value: Fraction, written: str) -> str:
    numeral = Numeral.of(value)
    return written if numeral.rounded else numeral.typed("," if "," in written else ".")
