"""Witnesses with parts in files beside the certificate."""

import shutil

import pytest

from pycheck import InputError, solve
from pycheck.formats import solution

TASKS = {"gain": {}, "time": {"target": 39}}


def river(path, upstream="7/20", downstream="13/20"):
    lines = ["state,action,next_state,probability,reward"]
    for s in range(40):
        pay = int(s == 39)
        lines += [f"{s},0,{max(s - 1, 0)},1,0"]
        lines += [f"{s},1,{min(s + 1, 39)},{upstream},{pay}"]
        lines += [f"{s},1,{max(s - 1, 0)},{downstream},{pay}"]
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Saves a solution with all its long integers in files."""
    monkeypatch.setattr(solution, "_WRITTEN_BITS", 0)

    def save(task="gain", *chances):
        solve(river(tmp_path / "river.csv", *chances), **TASKS[task]).save(tmp_path / "a.b.cert")
        return tmp_path / "a.b.cert"

    return save


def part_of(certificate):
    return max(certificate.parent.glob("*.witness"), key=lambda file: file.stat().st_size)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("chances", [(), ("0.123456789012", "0.876543210988")])
def test_a_folder_with_a_saved_solution_can_be_moved(task, chances, saved, run, tmp_path_factory):
    certificate = saved(task, *chances)
    assert f'packed("{part_of(certificate).name}")' in certificate.read_text()
    moved = shutil.move(certificate.parent, tmp_path_factory.mktemp("elsewhere"))
    status, printed, _ = run("verify", moved)
    assert status == 0 and "witness" in printed


@pytest.mark.parametrize("task", TASKS)
def test_every_byte_of_a_value_counts(task, saved, run):
    certificate = saved(task)
    content = (part := part_of(certificate)).read_bytes()
    width = len(content) // 40
    for at in range(7 * width, 8 * width):
        part.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
        status, printed, _ = run("verify", certificate)
        assert status == 1 and "the witness fails" in printed


@pytest.mark.parametrize("kept", [0, 40, 7 * 40, 8 * 40 + 1, -1])
def test_a_file_that_is_cut_short_does_not_fit(kept, saved, run):
    certificate = saved()
    (part := part_of(certificate)).write_bytes(part.read_bytes()[:kept])
    status, printed, _ = run("verify", certificate)
    assert status == 1 and "not 40 packed integers" in printed


def test_a_missing_file_is_named(saved, run):
    certificate = saved()
    (part := part_of(certificate)).unlink()
    status, _, complaint = run("verify", certificate)
    assert status == 2 and f"cannot read {part}" in complaint and "a.b.cert:5:10" in complaint


def test_a_folder_or_too_long_a_file_is_refused(saved, run):
    certificate = saved()
    with (part := part_of(certificate)).open("wb") as file:
        file.truncate(2**30 + 1)
    assert "longer than the limit" in run("verify", certificate)[2]
    part.unlink()
    part.mkdir()
    assert "not a regular file" in run("verify", certificate)[2]


def test_saving_again_spares_what_a_copy_of_the_certificate_needs(saved, run, tmp_path):
    copy = shutil.copy(saved("gain"), tmp_path / "copy.cert")
    assert run("verify", saved("time"), copy)[0] == 0


def test_nothing_is_written_beyond_the_limit(saved, monkeypatch, tmp_path):
    monkeypatch.setattr(solution, "MAX_BYTES", 400)
    with pytest.raises(InputError, match="limit of 400 bytes"):
        saved()
    assert [file.name for file in tmp_path.iterdir()] == ["river.csv"]


@pytest.mark.parametrize(
    ("gain", "bias", "verdict"),
    [
        ([1, 0, 2], [-1, 0, 0], "proved"),
        ([1, 0, 2], "[-1, 0, 1/3]", "undefined"),
        ([1, 0, 2], "[-2/3, 1/3, 1/3]", "proved"),
        ("[1, 0, 2]", [-1, 0, 0], "proved"),
        ([1, 0, 2], "fun (s) => sqrt(2) - (if s == 0 then 1 else 0)", "proved"),
        ([2, 0, 2], [-2, 0, 0], "undefined"),
        ([1, 1, 1], [-1, 0, 0], "undefined"),
    ],
)
def test_packed_parts_mix_with_others(gain, bias, verdict, decide, tmp_path):
    def part(name, given):
        if isinstance(given, str):
            return given
        content = b"".join(number.to_bytes(9, "little", signed=True) for number in given)
        (tmp_path / name).write_bytes(content)
        return f'packed("{(tmp_path / name).as_posix()}")'

    text = f"""let fork = mdp(states = 3, actions = 1, reward = fun (s, a) => [0, 0, 1][s],
      transition = fun (s, a, n) => if s == 0 then [0, 1/2, 1/2][n] else if n == s then 1 else 0)
    let W = witness(gain = {part("g", gain)}, bias = {part("h", bias)},
      policy = {part("pi", [0, 0, 0])}, denominator = 2)
    claim c: gain(fork, 0, witness = W) == 1/2"""
    assert decide(text).verdict.value == verdict
