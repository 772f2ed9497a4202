"""Storm's side of the benchmark, in exact mode: `python storm_peer.py FILE.drn TASK`."""

import sys

import stormpy

PROPERTIES = {
    "horizon": 'R{"r"}max=? [C<=50]',
    "gain": 'R{"r"}max=? [LRA]',
    "hitting": 'R{"steps"}min=? [F "target"]',
}


def read(path: str) -> object:
    return stormpy.build_model_from_drn[stormpy.Rational](path)


def solve(model: object, task: str) -> object:
    """The values of all states, by the methods that Storm picks for a rational model."""
    return stormpy.model_checking(model, stormpy.parse_property(PROPERTIES[task]))


if __name__ == "__main__":
    print(solve(read(sys.argv[1]), sys.argv[2]).get_value(0))
