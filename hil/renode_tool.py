"""Finding Renode, and getting it without root where it is missing."""

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from firebayes.codegen.toolchain.install import install_once
from firebayes.trainer.base.errors import ToolMissing
from firebayes.trainer.base.files import cache_dir

VERSION = "1.16.1"
HOW_TO_INSTALL = f"install Renode {VERSION} from renode.io and put `renode` on PATH"

_CACHED = f"renode-{VERSION}"
# The package's own renode-test script holds a dead path; this is the runner behind it.
_TEST_RUNNER = "etc/conda/test-files/renode-cli/0/test-bundle/share/renode-cli/tests/run_tests.py"
# A short run gains nothing from profiled code.
_QUICKER_DOTNET = {"DOTNET_TieredPGO": "0"}


class Renode(NamedTuple):
    """How to start Renode and its runner of Robot suites. `env` is the whole environment."""

    command: list[str]
    env: dict[str, str]
    test_command: list[str]


def installed_renode() -> Renode | None:
    """The Renode on PATH or in the cache. Nothing is downloaded."""
    if program := shutil.which("renode"):
        runner = shutil.which("renode-test") or Path(program).resolve().with_name("renode-test")
        # renode-test starts `python3`, which must be the one that has Robot Framework.
        return Renode([program], _environment(Path(sys.executable).parent), [str(runner)])
    prefix = cache_dir() / _CACHED
    return _from_conda(prefix) if prefix.is_dir() else None


def find_renode() -> Renode:
    """Renode, from conda-forge if it is not here yet."""
    return installed_renode() or _from_conda(
        install_once(_CACHED, f"Renode {VERSION} (310 MB)", _download)
    )


def _environment(first_on_path: Path, **more: str) -> dict[str, str]:
    path = os.pathsep.join([str(first_on_path), *os.get_exec_path()])
    return {**_QUICKER_DOTNET, **os.environ, "PATH": path, **more}


def _from_conda(prefix: Path) -> Renode:
    dotnet = prefix / "lib" / "dotnet"
    return Renode(
        [str(prefix / "bin" / "renode")],
        _environment(dotnet, CONDA_PREFIX=str(prefix), DOTNET_ROOT=str(dotnet)),
        [
            sys.executable,
            str(prefix / _TEST_RUNNER),
            "--net",
            "--robot-framework-remote-server-full-directory",
            str(prefix / "libexec" / "renode-cli"),
        ],
    )


def _download(draft: Path, scratch: Path) -> None:
    import asyncio

    import rattler

    async def solve_and_install() -> None:
        print("  reading conda-forge's package lists", file=sys.stderr, flush=True)
        packages = await rattler.solve(
            ["conda-forge"],
            [f"renode-cli =={VERSION}"],
            gateway=rattler.Gateway(cache_dir=scratch / "lists"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        print(f"  downloading {len(packages)} packages", file=sys.stderr, flush=True)
        await rattler.install(packages, draft, cache_dir=scratch / "packages")

    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors share no narrower base
        cause = str(error).strip().partition("\n")[0]
        raise ToolMissing(f"cannot get Renode ({cause}): {HOW_TO_INSTALL}") from error
