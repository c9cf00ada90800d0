"""Putting a tool into the user's cache, whole or not at all."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from firebayes.trainer.base.errors import ToolMissing
from firebayes.trainer.base.files import cache_dir


def install_once(name: str, description: str, fill: Callable[[Path, Path], None]) -> Path:
    """The cache's folder `name`. If it is not there, `fill(draft, scratch)` makes it.

    The draft gets its name only when it is complete, so an interrupted install is started afresh.
    A second process waits for the first.
    """
    folder = cache_dir() / name
    if folder.is_dir():
        return folder
    work = folder.with_name(f"{name}.partial")
    draft, scratch = work / "draft", work / "scratch"
    try:
        with FileLock(folder.with_name(f"{name}.lock")):
            if folder.is_dir():
                return folder
            print(f"Getting {description}, once, into {folder}", file=sys.stderr, flush=True)
            shutil.rmtree(work, ignore_errors=True)
            try:
                draft.mkdir(parents=True)
                scratch.mkdir()
                fill(draft, scratch)
                draft.rename(folder)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise ToolMissing(
            f"cannot put {description} into {folder}: {error.strerror}; "
            "XDG_CACHE_HOME names another place"
        ) from error
    return folder
