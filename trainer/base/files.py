"""Where downloads are kept, and writes that never leave half a file."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from firebayes.trainer.base.errors import InputError


def cache_dir() -> Path:
    """The user's cache folder for tools, data and compiled code."""
    return user_cache_path("firebayes")


def write_whole(path: Path, text: str) -> None:
    """Replace `path` in one step. An unchanged file keeps its time, so that nothing rebuilds."""
    content = text.encode()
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


def write_files(folder: Path, files: dict[str, str]) -> list[Path]:
    """`write_whole` for each name and text in `files`; returns their paths."""
    for name, text in files.items():
        write_whole(folder / name, text)
    return [folder / name for name in files]
