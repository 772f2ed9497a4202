from pycheck import verify


def test_the_starting_certificate_passes(run, tmp_path):
    assert run("init", tmp_path / "paper", "--from", "git+https://example.org/pycheck")[0] == 0
    assert all(result.ok for result in verify(tmp_path / "paper"))
    assert "example.org" in (tmp_path / "paper/pycheck-requirements.txt").read_text()
    assert "pycheck verify" in (tmp_path / "paper/.github/workflows/pycheck.yml").read_text()


def test_nothing_is_overwritten(run, tmp_path):
    (tmp_path / "pycheck-requirements.txt").write_text("mine")
    assert run("init", tmp_path)[0] == 2
    assert [path.read_text() for path in tmp_path.rglob("*")] == ["mine"]
