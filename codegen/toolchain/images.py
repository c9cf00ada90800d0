"""The files that builds leave. None is trusted for being there: a full disk cuts files short."""

import hashlib
import shutil
import time
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from firebayes.trainer.base.files import write_whole

_SUFFIXES = (".elf", ".bin", ".map")
_KEEP_S = 24 * 3600


def discard_unproven(elf: Path) -> None:
    """Have the next build link `elf` afresh, from whole objects. SCons checks neither."""
    for suffix in _SUFFIXES:
        elf.with_suffix(suffix).unlink(missing_ok=True)
    for each in elf.parent.rglob("*.o"):
        if not _is_whole(each):
            each.unlink()


def keep(elf: Path, images: Path) -> Path:
    """Copy the image to a folder named by its content, where the next build cannot replace it."""
    folder = images / hashlib.sha256(elf.read_bytes()).hexdigest()[:12]
    copy_image(elf, folder / elf.name)
    folder.touch()
    for other in images.iterdir():
        if time.time() - other.stat().st_mtime > _KEEP_S:
            shutil.rmtree(other, ignore_errors=True)
    return folder / elf.name


def copy_image(elf: Path, to: Path) -> dict[str, Path]:
    """Make `to`, and the .bin and .map beside it, equal to those of `elf`. Returns each by kind."""
    copies = {}
    for suffix in _SUFFIXES:
        source, copy = elf.with_suffix(suffix), to.with_suffix(suffix)
        if source.exists():
            write_whole(copy, source.read_bytes())
            copies[suffix[1:]] = copy
        else:
            copy.unlink(missing_ok=True)
    return copies


def _is_whole(path: Path) -> bool:
    """The table of an object's sections is its last part."""
    with path.open("rb") as stream:
        try:
            header = ELFFile(stream).header
        except ELFError:
            return False
    return bool(path.stat().st_size >= header.e_shoff + header.e_shnum * header.e_shentsize)
