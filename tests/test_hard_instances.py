"""The hard MDPs written from docs/npg.md have the gaps of those that Lean defines."""

from pathlib import Path

import pytest

from pycheck import Verdict, evaluate

CERTIFICATES = Path(__file__).parent.parent / "certificates"


@pytest.mark.parametrize(
    ("file", "described", "exported"),
    [
        ("family", "family_gap(5, 1/3, 4)", "lastGap(hardFamily(5, 1/3, 4), 1/3, 4)"),
        ("lock", "three_state_gap(3, 2, 3)", "lastGap(hardLock(3, 2, 3), 2, 3)"),
        ("lock", "two_state_gap(1, 1, 2)", "lastGap(hardTwoStateLock(1, 1, 2), 1, 2)"),
    ],
)
def test_description_and_lean_agree(file, described, exported):
    ours = evaluate(described, 20, imports=[CERTIFICATES / "npg" / f"{file}.cert"])
    leans = evaluate(exported, 20, imports=[CERTIFICATES / "exported" / f"{file}.cert"])
    assert ours.verdict is leans.verdict is Verdict.PROVED
    assert ours.text == leans.text
