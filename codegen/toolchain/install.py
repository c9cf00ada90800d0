"""Putting a tool into the user's cache, whole or not at all."""

import shutil
import sys
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from filelock import FileLock

from firebayes.codegen.project.paths import require_usable
from firebayes.trainer.base.errors import ToolMissing
from firebayes.trainer.base.files import cache_dir


def cached(name: str, essentials: Iterable[str]) -> Path | None:
    """The cache's folder `name`, if each pattern in `essentials` finds a file with content."""
    folder = cache_dir() / name
    found = ([path for path in folder.glob(pattern) if path.is_file()] for pattern in essentials)
    whole = all(files and all(file.stat().st_size for file in files) for files in found)
    return folder if whole else None


def install_once(
    name: str, essentials: Collection[str], description: str, fill: Callable[[Path, Path], None]
) -> Path:
    """The cache's folder `name`. If it lacks its `essentials`, `fill(draft, scratch)` makes it.

    The draft gets its name only when it is complete, so an interrupted install is started afresh.
    A second process waits for the first.
    """
    folder = cache_dir() / name
    if cached(name, essentials):
        return folder
    require_usable(cache_dir(), "cache")
    work = folder.with_name(f"{name}.partial")
    draft, scratch = work / "draft", work / "scratch"
    try:
        with FileLock(folder.with_name(f"{name}.lock")):
            if cached(name, essentials):
                return folder
            print(f"Getting {description}, once, into {folder}", file=sys.stderr, flush=True)
            shutil.rmtree(work, ignore_errors=True)
            try:
                draft.mkdir(parents=True)
                scratch.mkdir()
                fill(draft, scratch)
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise ToolMissing(
            f"cannot put {description} into {folder}: {error.strerror}; "
            "XDG_CACHE_HOME names another place"
        ) from error
    return folder
