"""The lines that are not data: a title, a statement, comments."""

from mcexam.model.errors import McexamError
from mcexam.model.exercise import Mention
from mcexam.parser.lines import stray_data
from mcexam.parser.settings import Settings
from mcexam.parser.tokens import Text

MAX_LINE = 10_000
MAX_PROSE = 200_000
_LONGEST_TITLE = 100
# A sentence without one of these gives no number to any setting.
_CUES = ("γ", "α", "ε", "=", "gamma", "scont", "discount", "inizial", "initial")


class Prose:
    def __init__(self) -> None:
        self.title: str | None = None
        self.paragraphs: list[str] = []
        self.data_began = False
        self._title_is_settled = False
        self._length = 0
        self._sentences: list[Text] = []
        self._headings: list[Text] = []

    def add(self, typed: str, line: Text) -> None:
        """Keep a line as it was typed; `line` is the same without its markup."""
        self._length += len(typed)
        if len(typed) > MAX_LINE or self._length > MAX_PROSE:
            raise McexamError("parser.long_prose", line.span, line=MAX_LINE, total=MAX_PROSE)
        if data := stray_data(line.text):
            raise McexamError("parser.stray_data", line.group(data).span)
        self._sentences.append(line)
        if self._title_is_settled or self.data_began or not looks_like_title(typed):
            self.paragraphs.append(typed)
        else:
            self.title = typed.removeprefix("**").removesuffix("**") or None
        self._title_is_settled = True

    def set_title(self, title: Text) -> None:
        """`titolo: …` takes the rest of its line, `#` included."""
        if self.title:
            self.paragraphs.insert(0, self.title)
        text = title.source.text
        start = max(text.rfind(sign, 0, title.offset) for sign in ":=") + 1
        self.title = text[start : start + MAX_LINE].partition("\n")[0].strip() or None
        self._title_is_settled = True
        self._sentences.append(title.part(0, MAX_LINE))

    def heading(self, comment: Text) -> None:
        if _has_cue(comment.text):
            self._headings.append(comment.part(0, MAX_LINE))

    def settle(self, settings: Settings, has_episodes: bool) -> list[Mention]:
        """Take γ, α and ε from the sentences, and return the numbers that nothing reads."""
        if not self._headings and not any(_has_cue(line.text) for line in self._sentences):
            return []
        from mcexam.parser import mentions

        return mentions.settle(self._sentences, self._headings, settings, has_episodes)


def looks_like_title(line: str) -> bool:
    return len(line) <= _LONGEST_TITLE and not line.endswith((".", ":", ",", ";", "?"))


def _has_cue(text: str) -> bool:
    lower = text.lower()
    return any(cue in lower for cue in _CUES) or any(letter in text for letter in "VQN")
