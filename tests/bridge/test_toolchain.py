"""Finding and installing Lean, with stand-ins for Lean and for the download."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pycheck.bridge import sources, toolchain
from pycheck.bridge.toolchain import LEAN_VERSION, WrongLeanVersion, ensure_toolchain
from pycheck.cli import main
from pycheck.errors import InputError


def fake_lean(folder, version, tools=("lake", "lean", "leanchecker")):
    folder.mkdir(parents=True)
    for tool in tools:
        (folder / tool).write_text(f"#!/bin/sh\necho 'Lean (version {version}, Release)'\n")
        (folder / tool).chmod(0o755)
    return folder


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    """A machine without Lean. The list gets an entry for each download."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("ELAN_HOME", str(tmp_path / "elan"))
    monkeypatch.setenv("PYCHECK_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PYCHECK_LEAN", raising=False)
    prefixes = []

    async def download(prefix):
        prefixes.append(prefix)
        fake_lean(prefix / "bin", LEAN_VERSION)

    monkeypatch.setattr(toolchain, "_download", download)
    return prefixes


def test_the_library_pins_the_same_version():
    text = (sources.lean_sources() / "lean-toolchain").read_text()
    assert text.strip() == f"leanprover/lean4:v{LEAN_VERSION}"


@pytest.mark.parametrize(
    "place", ["bin", f"elan/toolchains/leanprover--lean4---v{LEAN_VERSION}/bin"]
)
def test_setup_prints_the_lean_that_is_there(place, tmp_path, downloads, capsys):
    folder = fake_lean(tmp_path / place, LEAN_VERSION)
    assert main(["setup"]) == 0
    assert capsys.readouterr().out.splitlines()[-1] == str(folder)
    assert not downloads


@pytest.mark.parametrize("version", ["4.32.0", "4.34.0", f"{LEAN_VERSION}-rc1"])
def test_another_version_on_the_path_is_passed_over(version, tmp_path, downloads):
    fake_lean(tmp_path / "bin", version)
    assert ensure_toolchain().folder == downloads[0] / "bin"


def test_elan_proxies_are_not_run(tmp_path, downloads):
    fake_lean(tmp_path / "bin", LEAN_VERSION, ("elan", "lake", "lean", "leanchecker"))
    assert ensure_toolchain().folder == downloads[0] / "bin"


@pytest.mark.parametrize("setting", ["newer", "newer/bin"])
def test_the_setting_may_name_a_newer_lean(setting, tmp_path, monkeypatch):
    fake_lean(tmp_path / "newer/bin", "4.100.1")
    monkeypatch.setenv("PYCHECK_LEAN", str(tmp_path / setting))
    assert ensure_toolchain().version == "4.100.1"


@pytest.mark.parametrize("version", ["4.9.0", f"{LEAN_VERSION}-rc2"])
def test_the_setting_may_not_name_an_older_one(version, tmp_path, monkeypatch):
    monkeypatch.setenv("PYCHECK_LEAN", str(fake_lean(tmp_path / "older", version)))
    with pytest.raises(WrongLeanVersion, match=version):
        ensure_toolchain()


def test_a_setting_that_names_no_lean(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PYCHECK_LEAN", str(tmp_path / "nothing"))
    assert main(["setup"]) == 2
    assert "no Lean toolchain" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, InputError)]
)
def test_an_interrupted_install_is_started_afresh(failure, raised, monkeypatch, downloads):
    async def half_done(prefix):
        fake_lean(prefix / "bin", LEAN_VERSION)
        raise failure

    with monkeypatch.context() as patch:
        patch.setattr(toolchain, "_download", half_done)
        with pytest.raises(raised):
            ensure_toolchain()
    assert toolchain.find_toolchain() is None
    assert ensure_toolchain().folder == downloads[0] / "bin"


def test_a_cache_that_cannot_be_written(tmp_path, run):
    (tmp_path / "cache").touch()
    status, _, error = run("setup")
    assert status == 2 and "cannot write in" in error


def test_installs_at_once_download_once(downloads):
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(lambda _: ensure_toolchain(), range(4)))
    assert len(found) == len(downloads) == 1


def test_an_installed_package_builds_in_a_copy_named_by_content(tmp_path, monkeypatch):
    shipped = tmp_path / "site-packages/pycheck/lean"
    shipped.mkdir(parents=True)
    for name in ("lakefile.toml", "lake-manifest.json", "lean-toolchain", "RLBounds.lean"):
        (shipped / name).write_text("one")
    monkeypatch.setattr(sources, "_IN_WHEEL", shipped)
    first = sources.lean_project()
    assert first.is_relative_to(tmp_path / "cache") and sources.lean_project() == first
    (shipped / "RLBounds.lean").write_text("two")
    assert (sources.lean_project() / "RLBounds.lean").read_text() == "two"
