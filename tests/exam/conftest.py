import pytest

from mcexam.cli import run


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in the scratch folder, which is also the current one."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@pytest.fixture
def mcexam(write, capfd):
    """The exit status of `mcexam exam`, and its messages in English."""
    return lambda *words: (run(["exam", *map(str, words), "--lang", "en"]), capfd.readouterr().err)
