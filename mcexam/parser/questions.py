"""What follows `ask:`: a topic, its words, its keys and the settings that it overrides."""

import re

from mcexam.model.errors import McexamError, Source, near_miss
from mcexam.model.names import Subject
from mcexam.model.question import TOPICS, WORDS, Question
from mcexam.model.settings import PARAMETERS
from mcexam.parser.keys import parse_key, quantity_of
from mcexam.parser.markup import cleared
from mcexam.parser.settings import POLICIES, TABLES, Settings, read_key
from mcexam.parser.tokens import Text

_SYNONYMS = {
    "returns": "return ritorni",
    "visits": "visite",
    "weights": "pesi",
    "coverage": "copertura",
    "epsilon-greedy": "ε-greedy eps-greedy",
    "improvement": "miglioramento",
    "control": "controllo",
    "off-policy-control": "controllo-off-policy",
    "td": "td0 td(0)",
    "batch-td": "td-batch",
    "q-learning": "qlearning",
    "model": "modello",
    "theory": "teoria",
    "first-visit": "prima-visita",
    "every-visit": "ogni-visita",
    "ordinary": "ordinario ordinaria",
    "weighted": "pesato pesata",
    "incremental": "incrementale",
    "constant-alpha": "constant-α alpha-costante alfa-costante α-costante",
    "backward": "indietro",
    "forward": "avanti",
}
_VOCABULARY = {
    **{word.lower(): word for word in (*TOPICS, *WORDS)},
    **{other: word for word, others in _SYNONYMS.items() for other in others.split()},
}
_LONGEST_PHRASE = 3
_MAX_LENGTH = 100_000
_WORD = r"(?:[^\s,;=()]|\((?:[^()]|\([^()]*+\))*+\))++"
_VALUE = r"(?:[^\s,;]|,(?=[0-9])|(?<=[0-9]), (?=[0-9]))*+"
_TOKEN = rf"({_WORD})(?:\s*+=\s*+({_VALUE}))?|[^\s,;]"


def parse_question(text: str) -> Question:
    """`V every-visit constant-alpha alpha=1/2`, as typed after `ask:` or `--ask`."""
    line = Text(cleared(text), Source("ask", text))
    prefix = re.match(r"(?i)\s*(?:ask|domanda)\s*:|", line.text)
    return read_question(line.part(prefix.end() if prefix else 0, len(text.partition("#")[0])))


def read_question(line: Text) -> Question:
    if not line.text or len(line.text) > _MAX_LENGTH:
        raise McexamError("parser.no_question", line.span)
    line = line.part(0, len(line.text.removesuffix(".")))
    overrides, tokens = Settings(), []
    for match in re.finditer(_TOKEN, line.text):
        if match[2] is None:
            tokens.append(line.group(match))
        else:
            _override(overrides, line.group(match, 1), line.group(match, 2))
    topic, words, subjects, statement = _meaning(tokens)
    return Question(topic, words, subjects, overrides.fields(), statement, line.span)


def _override(overrides: Settings, key: Text, value: Text) -> None:
    setting, subject = key.read(read_key)
    if subject is not None or setting not in (*PARAMETERS, *TABLES, *POLICIES):
        raise McexamError("parser.cannot_override", key.span, key=key.typed)
    overrides.assign(key, value)


def _meaning(tokens: list[Text]) -> tuple[str, list[str], list[Subject], str | None]:
    topic, statement = None, None
    words: list[str] = []
    subjects: dict[Subject, None] = {}
    position = 0
    while position < len(tokens):
        token = tokens[position]
        word, length = _phrase(tokens[position : position + _LONGEST_PHRASE])
        position += length
        if word is None:
            word, subject = token.read(_keyed_topic)
            subjects |= {} if subject is None else {subject: None}
        if word not in TOPICS:
            words.append(word)
        elif topic not in (None, word):
            raise McexamError("parser.two_topics", token.span, first=topic, second=word)
        else:
            topic = word
        if word == "theory" and position < len(tokens):
            statement, position = tokens[position].text, position + 1
    return topic or "V", words, list(subjects), statement


def _phrase(tokens: list[Text]) -> tuple[str | None, int]:
    """The longest word that the tokens open with, as in `every visit`, and how many it takes."""
    for length in range(len(tokens), 0, -1):
        spelling = "-".join(token.text.strip("-") for token in tokens[:length]).lower()
        if word := _VOCABULARY.get(spelling.replace("_", "-").replace("−", "-")):
            return word, length
    return None, 1


def _keyed_topic(text: str) -> tuple[str, Subject | None]:
    head, bracket, _ = text.partition("(")
    quantity = quantity_of(head)
    if quantity not in TABLES:
        raise McexamError(
            "model.unknown_word", word=text, hint=near_miss(text, _VOCABULARY.values())
        )
    return "visits" if quantity == "N" else quantity, parse_key(text).subject if bracket else None
