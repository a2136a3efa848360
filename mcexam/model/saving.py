"""Writing files whole or not at all."""

import os
from pathlib import Path

from mcexam.model.errors import McexamError


def save(path: Path, content: str | bytes) -> None:
    """Write beside `path`, then rename: a full disk or an interrupt spoils nothing."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise cannot_write(path, error) from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        draft.touch(mode=path.stat().st_mode if path.exists() else 0o666, exist_ok=False)
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def cannot_write(path: Path | str, error: OSError) -> McexamError:
    return McexamError("model.cannot_write", path=str(path), reason=error.strerror or str(error))
