"""A Lake project: its modules, and results that are kept between runs."""

import json
import os
import tempfile
import tomllib
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

from pycheck.bridge.cache import Cache
from pycheck.bridge.sources import fingerprint, lean_files
from pycheck.bridge.steps import Fault
from pycheck.bridge.toolchain import (
    LEAN_VERSION,
    WrongLeanVersion,
    ensure_toolchain,
    version_in,
)
from pycheck.errors import InputError
from pycheck.files import read_text

_LAKEFILES = ("lakefile.lean", "lakefile.toml")


class LeanError(Exception):
    """Lean or Lake did not finish a job."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = list(faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def output_of(subject: str, run: CompletedProcess[str]) -> str:
    """What a successful run printed."""
    if run.returncode != 0:
        raise LeanError(Fault(subject, f"failed:\n{(run.stdout + run.stderr).strip()}"))
    return run.stdout


class LakeProject:
    """The libraries of a Lake project: those that are named, or else those it builds by default."""

    def __init__(self, folder: Path, libraries: Sequence[str] = ()) -> None:
        self.folder = folder.resolve()
        lakefiles = [self.folder / name for name in _LAKEFILES if (self.folder / name).is_file()]
        if not lakefiles:
            raise InputError(f"{folder} is no Lake project: it has no {' or '.join(_LAKEFILES)}")
        self.lakefile = lakefiles[0]
        self.toolchain = ensure_toolchain(self._version_asked_for())
        self._configuration = self._read_configuration()
        declared = [each["name"] for each in self._setting("lean_lib", []) if "name" in each]
        by_default = [name for name in declared if name in self._setting("defaultTargets", [])]
        self.libraries = list(libraries) or by_default or declared
        if not self.libraries or not set(self.libraries) <= set(declared):
            raise InputError(f"{self.lakefile} declares no library {', '.join(libraries)}".strip())

    def lake(self, *arguments: str | Path) -> CompletedProcess[str]:
        return self.toolchain.run("lake", *arguments, cwd=self.folder)

    @cached_property
    def modules(self) -> list[str]:
        """The project's own modules that the libraries' roots import, directly or not."""
        targets = [f"{library}:modules" for library in self.libraries]
        lines = output_of("lake query", self.lake("query", "--json", *targets)).splitlines()
        return list(dict.fromkeys(module for line in lines for module in json.loads(line)))

    @cached_property
    def search_path(self) -> str:
        """Where Lean finds the built modules of the project and of its dependencies."""
        lines = output_of("lake env", self.lake("env")).splitlines()
        return dict(line.split("=", 1) for line in lines)["LEAN_PATH"]

    def search_path_with(self, tools: Path) -> str:
        """The search path, after the modules that are built in another project."""
        return os.pathsep.join([str(tools / ".lake/build/lib/lean"), self.search_path])

    def source(self, module: str) -> Path:
        """The file of one of the project's modules."""
        file = _path_of(module).with_suffix(".lean")
        candidates = [self._source_folder(target) / file for target in self._targets()]
        return next((path for path in candidates if path.exists()), candidates[0])

    def place(self, path: Path, line: int | str | None = None) -> str:
        """A place as users know it: from the folder above the project, as in `lean/Foo.lean:3`."""
        name = Path(self.folder.name, path.relative_to(self.folder)).as_posix()
        return name if line is None else f"{name}:{line}"

    def unimported_files(self) -> list[Path]:
        """Lean files that belong neither to the libraries nor to another target."""
        known = {self.lakefile, *map(self.source, self.modules)}
        others = [
            self._source_folder(target) / _path_of(root)
            for target in self._targets()
            if target["name"] not in self.libraries
            for root in target.get("roots", [target.get("root", target["name"])])
        ]
        return [
            path
            for path in lean_files(self.folder)
            if path not in known and not any(map(path.with_suffix("").is_relative_to, others))
        ]

    def remove_stale_modules(self) -> None:
        """Lake leaves behind what it built from a file that is gone; leanchecker would read it."""
        for library in self.libraries:
            for built in (self._built / library).rglob("*.olean"):
                module = ".".join(built.relative_to(self._built).with_suffix("").parts)
                if module not in self.modules:
                    built.unlink()

    def remembered(self, job: str, compute: Callable[[], Any], *inputs: str) -> Any:
        """The result of a job that depends only on the built modules, Lean and `inputs`.

        The key is the content of the very files that the job reads. A job that raises is not kept.
        """
        cache, key = Cache(self.folder), [self._fingerprint, *inputs]
        if (result := cache.get(job, key)) is None:
            cache.put(job, key, result := compute())
        return result

    @cached_property
    def _fingerprint(self) -> str:
        # A module's trace holds the hashes of what it imports, dependencies included.
        stems = [self._built / _path_of(module) for module in self.modules]
        files = [
            path
            for stem in stems
            for path in sorted(stem.parent.glob(f"{stem.name}.*"))
            if ".olean" in path.suffixes or path.suffix == ".trace"
        ]
        return fingerprint(self.folder, files, str(self.toolchain))

    @property
    def _built(self) -> Path:
        build = self.folder / str(self._setting("buildDir", ".lake/build"))
        return build / str(self._setting("leanLibDir", "lib/lean"))

    def _setting(self, name: str, default: Any) -> Any:
        return self._configuration.get(name, default)

    def _targets(self) -> list[dict[str, Any]]:
        return [*self._setting("lean_lib", []), *self._setting("lean_exe", [])]

    def _source_folder(self, target: dict[str, Any]) -> Path:
        return self.folder / str(self._setting("srcDir", ".")) / str(target.get("srcDir", "."))

    def _version_asked_for(self) -> str:
        file = self.folder / "lean-toolchain"
        if not file.exists():
            return LEAN_VERSION
        if version := version_in(text := read_text(file)):
            return version
        raise WrongLeanVersion(f"wrong Lean version: `{text.strip()}` in {file} is no release")

    def _read_configuration(self) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as scratch:
            file = self.lakefile
            if file.suffix == ".lean":
                file = Path(scratch, "lakefile.toml")
                if (run := self.lake("translate-config", "toml", file)).returncode != 0:
                    raise InputError(f"cannot read {self.lakefile}:\n{run.stderr.strip()}")
            try:
                return tomllib.loads(read_text(file))
            except tomllib.TOMLDecodeError as error:
                raise InputError(f"{self.lakefile}: {error}") from None


def _path_of(module: str) -> Path:
    return Path(*module.replace("«", "").replace("»", "").split("."))
