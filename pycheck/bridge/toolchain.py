"""Finding a Lean of the pinned version, or installing one."""

import asyncio
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess

lazy import rattler

from pycheck.bridge.cache import cache_folder, locked
from pycheck.bridge.processes import Program
from pycheck.errors import InputError

LEAN_VERSION = "4.33.0"
LEAN_SETTING = "PYCHECK_LEAN"

_VERSION = re.compile(r"(\d+)\.(\d+)\.(\d+)(-[\w.-]+)?")
_INSTALLED_MARK = "installed"


class WrongLeanVersion(InputError):
    """The Lean that is at hand, or the one that is asked for, may not be used."""


@dataclass(frozen=True)
class Toolchain:
    """A Lean installation; `folder` holds `lake`, `lean` and `leanchecker`."""

    folder: Path
    version: str

    def program(self, tool: str, *arguments: str | Path, cwd: Path, **env: str) -> Program:
        """It gets the user's environment, without the search paths of any other Lean."""
        foreign = ("LEAN_PATH", "LEAN_SRC_PATH", "LEAN_SYSROOT")
        environment = {
            **{name: value for name, value in os.environ.items() if name not in foreign},
            "PATH": os.pathsep.join([str(self.folder), *os.get_exec_path()]),
            # With a shared artifact cache, Lake would leave old modules in the build folder.
            "LAKE_RESTORE_ARTIFACTS": "true",
        }
        return Program([self.folder / tool, *arguments], cwd, environment | env)

    def run(
        self, tool: str, *arguments: str | Path, cwd: Path, **env: str
    ) -> CompletedProcess[str]:
        return self.program(tool, *arguments, cwd=cwd, **env).run()


def version_in(text: str) -> str | None:
    """The Lean version that `lean --version` or a `lean-toolchain` file names."""
    match = _VERSION.search(text)
    return match[0] if match else None


def find_toolchain(version: str = LEAN_VERSION) -> Toolchain | None:
    """The Lean that the setting names, which may be newer; else one of exactly this version."""
    if _release(version) < _release(LEAN_VERSION):
        raise WrongLeanVersion(f"wrong Lean version: {version} is older than {LEAN_VERSION}")
    if setting := os.environ.get(LEAN_SETTING):
        return _chosen(Path(setting).expanduser().absolute(), version)
    found = (_toolchain_in(folder) for folder in _usual_folders(version))
    return next((lean for lean in found if lean and lean.version == version), None)


def ensure_toolchain(version: str = LEAN_VERSION) -> Toolchain:
    """Like `find_toolchain`, but the pinned version is installed if it is missing."""
    if found := find_toolchain(version):
        return found
    if version != LEAN_VERSION:
        raise WrongLeanVersion(
            f"wrong Lean version: {version} is asked for, but only {LEAN_VERSION} is pinned; "
            f"install {version} with elan, or set {LEAN_SETTING} to the folder of its `lake`"
        )
    return _install()


def _release(version: str) -> tuple[int, ...]:
    """A key that orders versions, with a release after its candidates."""
    numbers, _, candidate = version.partition("-")
    return (*map(int, numbers.split(".")), not candidate)


def _toolchain_in(folder: Path) -> Toolchain | None:
    if not all(shutil.which(tool, path=folder) for tool in ("lake", "lean", "leanchecker")):
        return None
    # elan's proxies choose a version by the working folder, and download it unasked.
    if shutil.which("elan", path=folder):
        return None
    version = version_in(Toolchain(folder, "").run("lean", "--version", cwd=folder).stdout)
    return Toolchain(folder, version) if version else None


def _chosen(folder: Path, least: str) -> Toolchain:
    found = _toolchain_in(folder) or _toolchain_in(folder / "bin")
    if found is None:
        raise InputError(
            f"{LEAN_SETTING} is {folder}, which is no Lean toolchain; "
            "set it to what `lean --print-prefix` prints"
        )
    if _release(found.version) < _release(least):
        raise WrongLeanVersion(
            f"wrong Lean version: {LEAN_SETTING} names {found.version}, which is older than {least}"
        )
    return found


def _prefix() -> Path:
    return cache_folder() / f"lean-{LEAN_VERSION}"


def _usual_folders(version: str) -> Iterator[Path]:
    yield from (Path(folder).absolute() for folder in os.get_exec_path())
    elan = Path(os.environ.get("ELAN_HOME") or Path.home() / ".elan")
    yield elan / "toolchains" / f"leanprover--lean4---v{version}" / "bin"
    if (_prefix() / _INSTALLED_MARK).exists():
        yield _prefix() / "bin"


def _install() -> Toolchain:
    """Only a finished installation gets the mark; one without it is started afresh."""
    prefix = _prefix()
    mark = prefix / _INSTALLED_MARK
    try:
        with locked(prefix.with_name("install.lock")):
            if not (mark.exists() and _toolchain_in(prefix / "bin")):
                print(f"Installing Lean {LEAN_VERSION} (5 GB) into {prefix}", file=sys.stderr)
                mark.unlink(missing_ok=True)
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_download(prefix))
                mark.touch()
    except Exception as error:  # py-rattler's errors share no narrower base
        raise InputError(
            f"cannot install Lean {LEAN_VERSION} from conda-forge: {error}\n"
            f"Try again, or install it with elan: elan toolchain install v{LEAN_VERSION}"
        ) from None
    if (installed := _toolchain_in(prefix / "bin")) is None:
        raise InputError(f"the Lean in {prefix} does not run on this machine; install it with elan")
    return installed


async def _download(prefix: Path) -> None:
    downloads = cache_folder() / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [f"lean4 =={LEAN_VERSION}"],
        gateway=rattler.Gateway(cache_dir=downloads / "index", show_progress=True),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=True)
