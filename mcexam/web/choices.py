"""What the Solve page offers to pick: the shipped examples, and every question of the model."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from typing import NamedTuple

from mcexam.explain.labels import question_details
from mcexam.explain.voice import Voice
from mcexam.methods.theory import bank
from mcexam.model.errors import McexamError
from mcexam.model.language import shipped
from mcexam.model.question import TOPICS, WORD_GROUPS, Question
from mcexam.parser import parse
from mcexam.render import plain


class Choice(NamedTuple):
    """`text` goes into the editor."""

    label: str
    text: str


@cache
def examples() -> list[Choice]:
    """The one with no section number first, then in the handout's order."""
    paths = [path for path in shipped("examples").glob("*.txt") if path.name != "answers.txt"]
    paths.sort(key=lambda path: ([int(n) for n in re.findall(r"\d+", path.name)], path.name))
    texts = {path.stem: path.read_text(encoding="utf-8") for path in paths}
    return [Choice(parse(text).title or name, text) for name, text in texts.items()]


@cache
def questions(lang: str) -> dict[str, list[Choice]]:
    """Under each topic's title, every way to ask it."""
    voice = Voice(lang)
    ask = voice.catalogue.wording("parser.words.ask")
    return {
        plain(voice.say(f"solution.topic.{topic}"), voice.catalogue): [
            Choice(_label(question, voice), f"{ask}: {question.name}")
            for question in {question.name: question for question in _variants(topic)}.values()
        ]
        for topic in TOPICS
    }


def _variants(topic: str) -> Iterator[Question]:
    if topic == "theory":
        yield from (Question(topic, statement=id) for id in bank())
        return
    groups = [[None, *(word for word in group if word in TOPICS[topic])] for group in WORD_GROUPS]
    for words in product(*groups):
        with suppress(McexamError):  # the model knows which words go together
            yield Question(topic, filter(None, words))


def _label(question: Question, voice: Voice) -> str:
    if question.statement:
        text = voice.say(f"theory.{question.statement}.statement")
    else:
        text = question_details(question, voice) or voice.say("serve.solve.usual")
    return plain(text, voice.catalogue)
