import shutil
from pathlib import Path

import pytest

import mcexam
from mcexam.gradebook import mark_class

# Written once by release 1.0 and never again: it must always mark the same.
FORMAT_1 = Path(__file__).parent / "format1"


@pytest.fixture
def folder(tmp_path):
    """The stored exam. Boxes 1a to 1d, 2a to 2c, 3a and 3b are worth 1, 1 and 1,5 points each."""
    return Path(shutil.copytree(FORMAT_1, tmp_path / "exam"))


@pytest.fixture
def mark(folder, tmp_path):
    """Marks the stored responses, or this text or workbook in their place."""

    def marked(responses=None, rules=None):
        path, rules_path = folder / "responses.csv", tmp_path / "rules.toml"
        if hasattr(responses, "save"):
            responses.save(path := tmp_path / "responses.xlsx")
        elif responses is not None:
            data = responses.encode() if isinstance(responses, str) else responses
            (path := tmp_path / "responses.csv").write_bytes(data)
        rules_path.write_text(rules or "", "utf-8")
        return mark_class(mcexam.load_exam(folder), path, rules and rules_path)

    return marked


@pytest.fixture
def refusal(mark):
    """The id of the error that marking ends in. It must be fit to print in both languages."""

    def refused(responses=None, rules=None):
        with pytest.raises(mcexam.McexamError) as caught:
            mark(responses, rules)
        assert caught.value.render("it") != caught.value.render("en")
        return caught.value.id.removeprefix("gradebook.")

    return refused
