"""Draws npg.svg from certified gaps. Run `python docs/npg_plot.py` with the `plot` extra."""

from pathlib import Path

import pycheck
from pycheck.report.plot import Curve, draw

DOCS = Path(__file__).parent
CERTIFICATES = [DOCS.parent / "certificates" / "npg" / f"{n}.cert" for n in ("family", "lock")]
HORIZONS = [3, 5, 9, 17, 33, 65]
TWO_STATE_HORIZONS = [15, 29, 43, 57]


def scaled_gap(gap: str, horizon: int) -> float:
    """T times `gap` at T = H, from six certified digits."""
    values = {"H": horizon, "T": horizon}
    result = pycheck.evaluate(f"T*({gap})", 6, imports=CERTIFICATES, values=values)
    if result.verdict is not pycheck.Verdict.PROVED:
        raise SystemExit(f"{gap} at H = {horizon}: {result}")
    print(f"{gap:36} H = {horizon:2}  {result}", flush=True)
    return float(result.text if result.exact is None else result.exact)


def curve(label: str, gap: str, horizons: list[int], dashed: bool = False) -> Curve:
    return Curve(label, horizons, [scaled_gap(gap, H) for H in horizons], dashed)


if __name__ == "__main__":
    curves = [
        curve("upper bound, η = 40", "H*log(2)/(40*T) + H*(H + 1)/(2*T)", HORIZONS, dashed=True),
        curve("lock, η = 40", "three_state_gap((H - 1)/2, 40, T)", HORIZONS),
        curve("two-state lock, η = 1", "two_state_gap((H - 1)/14, 1, T)", TWO_STATE_HORIZONS),
        curve("family, η = 40", "family_gap(H, 40, T)", HORIZONS),
    ]
    image = draw(curves, "The gap of NPG's iterate T = H", "horizon H", "T · gap")
    (DOCS / "npg.svg").write_bytes(image)
