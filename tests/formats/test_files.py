"""One model in every format, as tools and people write it, and what is refused."""

import json
import random
import re
from pathlib import Path

import pytest

from pycheck import InputError, load_model, verify

SHARED = Path(__file__).parents[3] / "shared"
MODEL = {
    (0, 0): ("1", {0: "1/4", 1: "3/4"}),
    (0, 1): ("-3/2", {1: "1"}),
    (1, 0): ("2500", {0: "1"}),
}
HEADER = "state,action,next_state,probability,reward\n"
CSV = HEADER + "0,0,0,0.25,4\n0,0,1,0.75,0\n0,1,1,1,-1.5\n1,0,0,1,2500\n"
EUROPEAN = CSV.replace(",", ";").replace(".", ",")
NATIVE = """{"transitions": [[[0.25, "3/4"], [0, 1]], [[1, 0], [0.5, 0.5]]],
 "rewards": [[1, -1.5], [2.5e3, -Infinity]]}"""
GYM = """{"0": {"0": [[0.25, 0, 4, false], [0.5, 1, 0, false], [0.25, 1, 0, false]],
 "1": [[1.0, 1, -1.5, false]]}, "1": {"0": [[1.0, 0, 2500, false]]}}"""
DRN = """// A comment
@type: MDP
@parameters

@reward_models
pay
@nr_states
2
@nr_choices
3
@model
state 0 [1] init
//[x=0]
\taction go [0]
\t\t0 : 1/4
\t\t1 : 0.75
\taction 1 [-5/2]
\t\t1 : 1
state 1 [0] goal
\taction 0 [2500]
\t\t0 : 1
"""
TWO_REWARDS = re.sub(r"\[([-\d/]+)\]", r"[7, \1]", DRN).replace("pay", "time pay")
TRA = "# Transitions (MDP)\n2 3 4\n0 0 0 0.25 go\n0 0 1 3/4 go\n0 1 1 1\n1 0 0 1 back\n"
SREW, TREW = "2 1\n1 2500\n", '# Reward structure "pay"\n2 3 2\n0 1 1 -1.5\n0 0 0 4\n'

SAME = {
    "csv": ("m.csv", CSV),
    "windows": ("M.CSV", "\ufeff" + CSV.replace("\n", "\r\n")),
    "decimal commas": ("m.csv", "sep=;\n" + EUROPEAN.replace("2500", "2.500")),
    "tabs": ("m.tsv", CSV.replace(",", "\t")),
    "spaces": ("m.txt", CSV.replace(",", "  ")),
    "title and gaps": ("m.csv", "My model,,\n\n" + CSV.replace("\n", ",\n,,,,,\n")),
    "formatted": ("m.csv", CSV.replace("0.25", "25%").replace("2500", '"2,500.00"')),
    "float indices": ("m.csv", CSV.replace("1,0,0,1", "1.0,0.0,0.0,1.0").replace("-", "−")),
    "other header": ("m.csv", CSV.replace(HEADER, '"idstatefrom", A ,Next State,Prob.,R\n')),
    "reordered": ("m.csv", "\n".join(",".join(r.split(",")[::-1]) for r in CSV.split())),
    "repeats": ("m.csv", CSV.replace("0,0,1,0.75,0", "0,0,1,1/2,1\n0,0,1,1/4,-2")),
    "minus infinity": ("m.csv", CSV + "1,1,0,0.3,-inf\n"),
    "names": ("m.csv", HEADER + "a,x,a,.25,4\na,x,b,.75,0\na,y,b,1,-1.5\nb,x,a,1,2500\n"),
    "native": ("m.json", NATIVE),
    "native from windows": (
        "m.JSON",
        "\ufeff" + NATIVE.replace("\n", "\r\n").title().replace("E3", "e3"),
    ),
    "null row": ("m.json", NATIVE.replace("[0.5, 0.5]", "null").replace("-Infinity", "null")),
    "short row": (
        "m.json",
        NATIVE.replace(", [0.5, 0.5]", "").replace("[2.5e3, -Infinity]", "2500"),
    ),
    "reward by transition": ("m.json", NATIVE.replace("[[1, -1.5]", "[[[4, 0], -1.5]")),
    "quantecon keys": ("m.json", NATIVE.replace("transitions", "Q").replace("rewards", "R")),
    "gymnasium": ("m.json", GYM),
    "gymnasium in lists": (
        "m.json",
        json.dumps({"P": [list(s.values()) for s in json.loads(GYM).values()]}),
    ),
    "drn": ("m.drn", DRN),
    "drn with an unnamed reward": ("m.drn", DRN.replace("pay", " ")),
    "prism": ("m.tra", TRA, {"m.srew": SREW, "m.trew": TREW}),
    "prism by a reward file": ("m2.srew", SREW, {"m.tra": TRA, "m2.trew": TREW, "m1.srew": "2 0"}),
}


@pytest.mark.parametrize("case", SAME)
def test_the_same_model(case, load, rows):
    model = load(*SAME[case])
    assert (rows(model), model.horizon) == (MODEL, None)


REFUSED = [
    (
        "m.csv",
        CSV.replace("0.75", "0.749"),
        "m.csv:2:1: the row of state 0, action 0 sums to 0.999,",
    ),
    ("m.csv", CSV + "1,0,1,0.8,0\n", "state 1, action 0 sums to 1.8,"),
    ("m.csv", CSV.replace("0.25", "-0.25").replace("0.75", "1.25"), "negative probability"),
    ("m.csv", CSV.replace("2500", "1e999999999"), "m.csv:5:1: the exponent"),
    ("m.csv", CSV.replace("2500", "nan"), "found `nan`"),
    ("m.csv", CSV.replace("2500", ""), "found nothing"),
    ("m.csv", CSV.replace("2500", "1/0"), "found `1/0`"),
    ("m.csv", CSV.replace("0.25", "0,25"), "5 columns, but this has 6"),
    ("m.csv", HEADER.replace(",", ";") + "0;0;0;1;2.500\n", "may be thousands"),
    ("m.csv", CSV.replace("1,0,0,1", "1000000000000,0,0,1"), "limit"),
    ("m.csv", CSV + "9999999,9999999,0,1,0\n", "limit"),
    ("m.csv", CSV.replace("1,0,0,1", "1,0,0.5,1"), "whole number"),
    ("m.csv", CSV.replace("1,0,0,1", "1,0,2,1"), "state 2 has no action"),
    ("m.csv", HEADER + "1,0,1,1,0\n", "states count from 0"),
    ("m.csv", HEADER + "a,x,A,1,0\n", "differ only in letter case"),
    ("m.csv", HEADER + "a,x,b,1,0\n", "state `b` has no action"),
    ("m.csv", CSV.removeprefix(HEADER), "the header lacks `state`"),
    ("m.csv", CSV.replace("reward", "p"), "two columns stand for `probability`"),
    ("m.csv", HEADER, "no transitions"),
    ("m.csv", "\n", "empty"),
    ("m.csv", CSV.encode("utf-16"), "UTF-8"),
    ("m.json", NATIVE.replace("[0, 1]", "[0, 0]"), "sums to 0, not 1"),
    ("m.json", NATIVE.replace("[0, 1]", "[0, 1, 0]"), "transitions[0][1]: expected 2 entries"),
    ("m.json", NATIVE.replace("[0, 1]", "[0, true]"), "transitions[0][1]: expected a number"),
    ("m.json", NATIVE.replace("-1.5", "Infinity"), "rewards[0][1]: expected a number"),
    ("m.json", NATIVE.replace("rewards", "transitions"), "stands twice"),
    ("m.json", NATIVE.replace("rewards", "pay"), "one key for the rewards"),
    ("m.json", NATIVE.replace("transitions", "P"), "`layout"),
    ("m.json", NATIVE[:-1], "m.json:2:"),
    ("m.json", "[" * 10**6, "nested"),
    ("m.json", GYM.replace("[1.0, 0,", "[1.0, 7,"), "leaves the states 0..1"),
    ("m.json", GYM.replace(", false]]}}", "]]}}"), "P[1][0]: expected a list of"),
    ("m.drn", DRN.replace("\n2\n", f"\n{10**12}\n"), "m.drn:7:1: the header says"),
    ("m.drn", DRN.partition("\taction 0")[0], "says `3`, but 2 follow"),
    ("m.drn", DRN.replace("\t\t1 : 1\n", ""), "m.drn:18:1: expected a transition"),
    ("m.drn", DRN.replace("state 1", "state 2"), "expected state 1"),
    ("m.drn", DRN.replace("MDP", "CTMC"), "must be MDP or DTMC"),
    ("m.drn", DRN.replace("@parameters\n", "@parameters\np q"), "parameters"),
    ("m.drn", DRN.replace("1/4", "[0.2, 0.3]"), "m.drn:15:1: expected a number"),
    ("m.drn", DRN.replace("[2500]", "[1, 2]"), "expected 1 rewards"),
    ("m.tra", TRA.replace("2 3 4", f"{10**12} 3 4"), "limit"),
    ("m.tra", TRA.removesuffix("1 0 0 1 back\n"), "says `4`, but 3 lines follow"),
    ("m.tra", TRA.replace("MDP", "CTMC"), "must be MDP or DTMC"),
    ("m.srew", SREW, "no `.tra` file"),
    ("m.npz", b"PK", "no sound .npz"),
    ("m.xlsx", "", "ends in one of"),
]


@pytest.mark.parametrize(("name", "text", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_refused(name, text, message, load):
    with pytest.raises(InputError, match=re.escape(message)):
        load(name, text)


@pytest.mark.parametrize(
    ("reward", "message"),
    [
        ("2 3 1\n1 0 1 5\n", "no such state or"),
        ("2 3 2\n0 0 0 1\n0 0 0 2\n", "twice"),
        ("3 3 0", "says `3`"),
    ],
)
def test_a_reward_file_must_fit(reward, message, load):
    with pytest.raises(InputError, match=message):
        load("m.tra", TRA, {"m.trew": reward})


def test_another_models_reward_file_is_left_alone(load):
    model = load("m.tra", TRA, {"m1.tra": TRA, "m1.srew": SREW})
    assert "no rewards found" in model.notes[0]


@pytest.mark.parametrize(
    "case", ["csv", "decimal commas", "native", "quantecon keys", "gymnasium", "drn", "prism"]
)
def test_a_damaged_file_loads_as_a_model_or_is_refused(case, load, rows):
    name, text, *beside = SAME[case]
    rng, pieces = random.Random(case), re.findall(r"\w+|\W", text)
    spares = [*pieces, "", "[]", "{}", "null", "-inf", "9", '"', "\0", "²"]
    for _ in range(150):
        damaged = list(pieces)
        for _ in range(rng.randint(1, 2)):
            damaged[rng.randrange(len(pieces))] = rng.choice(spares)
        try:
            layer = load(name, "".join(damaged), *beside).layer(1)
        except InputError as error:
            assert name.partition(".")[0] in str(error)
            continue
        for s in range(layer.states):
            assert {sum(p for _, p in layer.successors(s, a)) for a in layer.available(s)} == {1}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("0.33333333333333337 0.3333333333333333 0.33333333333333337", "1/3 1/3 1/3"),
        ("0.3333333333333333 0.6666666666666667", "1/3 2/3"),
        ("0.333333333333333 0.666666666666667", "1/3 2/3"),
        ("0.3333333333 0.3333333333 0.3333333333", "1/3 1/3 1/3"),
        ("1.000000000000000056e-01 9.000000000000000222e-01", "1/10 9/10"),
        ("0.9999 9.999999999998899e-05", "9999/10000 1/10000"),
        (f"{2**-30} {1 - 2**-30}", f"1/{2**30} {2**30 - 1}/{2**30}"),
        (
            "0.123456789012341 0.876543210987659",
            f"123456789012341/{10**15} 876543210987659/{10**15}",
        ),
        (f"0.{'9' * 20} 1e-20", f"{'9' * 20}/{10**20} 1/{10**20}"),
        (f"0.{'3' * 20} 0.{'6' * 19}7", f"{'3' * 20}/{10**20} {'6' * 19}7/{10**20}"),
        ("0.333333 0.333333 0.333333", None),
        ("0.5 0.4999999999", None),
        ("1.0 1e-20", None),
    ],
)
def test_floats(written, meant, load, rows):
    text = HEADER + "".join(f"0,0,{n},{p},0\n" for n, p in enumerate(written.split()))
    if meant is None:
        with pytest.raises(InputError, match="normalize = true"):
            load("m.csv", text, absorbing=True)
        assert "rows normalized" in load("m.csv", text, absorbing=True, normalize=True).notes[0]
    else:
        model = load("m.csv", text, absorbing=True)
        assert list(rows(model)[0, 0][1].values()) == meant.split()
        assert ("simplest rationals" in model.notes[0]) == (len(meant) < 45)


def test_normalizing_divides_by_the_sum(load, rows):
    assert (
        rows(load("m.csv", CSV.replace("0.25", "1").replace("0.75", "3"), normalize=True)) == MODEL
    )


def test_the_native_format_is_read_as_written(load, rows):
    third, rest = "3333333333333333", "6666666666666667"
    text = f'{{"transitions": [[[0.{third}, 0.{rest}]], [[0, 1]]], "rewards": [[0.{third}], [0]]}}'
    exact = f"{third}/{10**16}"
    assert rows(load("m.json", text))[0, 0] == (exact, {0: exact, 1: f"{rest}/{10**16}"})


def test_layers_fix_the_horizon(load, rows):
    text = '{"transitions": [[[[1]]], [[[1]]]], "rewards": [[[5]], [["1/3"]]], "gamma": 0.9}'
    model = load("m.json", text)
    assert (model.horizon, rows(model, 2)) == (2, {(0, 0): ("1/3", {0: "1"})})
    assert model.notes == ("m.json (discount factor `gamma` not used)",)
    with pytest.raises(InputError, match="has 2 layers"):
        load("m.json", text, horizon=3)


def test_done_ends_the_episode(load, rows):
    text = HEADER.replace("\n", ",done\n") + "0,0,1,.5,2,TRUE\n0,0,2,.5,0,TRUE\n1,0,1,1,9,FALSE\n"
    assert rows(load("m.csv", text)) == {
        (0, 0): ("1", {2: "1/2", 3: "1/2"}),
        (1, 0): ("9", {1: "1"}),
        (2, 0): ("0", {2: "1"}),
        (3, 0): ("0", {3: "1"}),
    }


@pytest.mark.parametrize(
    ("name", "text"), [("m.drn", TWO_REWARDS), ("m.csv", CSV.replace("reward", "pay"))]
)
def test_an_open_choice_of_reward_fails_only_what_needs_it(
    name, text, load, rows, decide, tmp_path
):
    assert rows(load(name, text, reward="pay")) == MODEL
    model = f'load("{tmp_path / name}"'
    assert decide(f"claim c: diameter({model})) == 1").ok
    for term in (
        f"gain({model}), 0)",
        f"Vstar({model}, horizon = 2), 1, 0)",
        f"reward({model}), 0, 0)",
    ):
        with pytest.raises(InputError, match=r"say which of .*`pay`"):
            decide(f"claim c: {term} >= 0")
    with pytest.raises(InputError, match="did you mean `pay`"):
        load(name, text, reward="Pay")


def test_a_certificate_reads_the_file_beside_it_afresh(tmp_path, decide):
    (tmp_path / "c.cert").write_text('claim c: gain(load("m.csv"), 0) == 1/3')
    (tmp_path / "m.csv").write_text(f"discount,{HEADER}0.9,0,0,0,1,{1 / 3}")
    (result,) = verify(tmp_path / "c.cert")
    assert result.ok
    assert "discount factor" in result.evidence and "0.3333333333333333 as 1/3" in result.evidence
    for reward in (1, 2):
        (tmp_path / "m.csv").write_text(f"{HEADER}0,0,0,1,{reward}")
        assert decide(f'claim c: gain(load("{tmp_path}/m.csv"), 0) == {reward}').ok


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the files that other tools wrote")
def test_files_of_other_tools():
    files = [file for file in (SHARED / "models").iterdir() if file.suffix != ".md"]
    assert {load_model(file).states for file in files} >= {2, 3, 6, 10, 16, 169}
