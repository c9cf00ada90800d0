"""Where downloads are kept, and writes that never leave half a file."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from firebayes.trainer.base.errors import InputError

_PLAIN_PATH = re.compile(r"([A-Za-z]:)?[A-Za-z0-9_+./-]+")


def cache_dir() -> Path:
    """The user's cache folder for tools, data and compiled code."""
    return user_cache_path("firebayes")


def is_plain(path: Path) -> bool:
    """True if `path` is only text to any shell, build tool or emulator."""
    return bool(_PLAIN_PATH.fullmatch(path.as_posix()))


@contextmanager
def scratch_dir() -> Iterator[Path]:
    """A temporary folder with a plain path: in TMPDIR if that has one, else in /tmp."""
    usual = Path(tempfile.gettempdir()).resolve()
    parent = usual if is_plain(usual) else "/tmp"
    with tempfile.TemporaryDirectory(prefix="firebayes-", dir=parent) as name:
        yield Path(name)


def write_whole(path: Path, text: str | bytes) -> None:
    """Replace `path` in one step. An unchanged file keeps its time, so that nothing rebuilds."""
    content = text.encode() if isinstance(text, str) else text
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        if path.is_file() and path.read_bytes() == content:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> list[Path]:
    """`write_whole` for each name and text in `files`; returns their paths."""
    for name, text in files.items():
        write_whole(folder / name, text)
    return [folder / name for name in files]
