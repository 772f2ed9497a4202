"""Draws npg.svg from certified gaps. Run `python docs/npg_plot.py` with the `plot` extra."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

import pycheck

DOCS = Path(__file__).parent
CERTIFICATES = [DOCS.parent / "certificates" / "npg" / f"{n}.cert" for n in ("family", "lock")]
HORIZONS = [3, 5, 9, 17, 33, 65]
TWO_STATE_HORIZONS = [15, 29, 43, 57]

# Each curve is a label, a line style, its horizons, and a gap at T = H.
CURVES = [
    ("upper bound, η = 40", "k--", HORIZONS, "H*log(2)/(40*T) + H*(H + 1)/(2*T)"),
    ("lock, η = 40", "C3o-", HORIZONS, "three_state_gap((H - 1)/2, 40, T)"),
    ("two-state lock, η = 1", "C1s-", TWO_STATE_HORIZONS, "two_state_gap((H - 1)/14, 1, T)"),
    ("family, η = 40", "C0^-", HORIZONS, "family_gap(H, 40, T)"),
]


def scaled_gap(gap: str, horizon: int) -> float:
    """T times `gap` at T = H, from six certified digits."""
    values = {"H": horizon, "T": horizon}
    result = pycheck.evaluate(f"T*({gap})", 6, imports=CERTIFICATES, values=values)
    if result.verdict is not pycheck.Verdict.PROVED:
        raise SystemExit(f"{gap} at H = {horizon}: {result}")
    print(f"{gap:40} H = {horizon:2}  {result}")
    return float(result.text if result.exact is None else result.exact)


def main() -> None:
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.subplots()
    for label, style, horizons, gap in CURVES:
        axes.loglog(horizons, [scaled_gap(gap, H) for H in horizons], style, label=label)
    axes.set(xlabel="horizon H", ylabel="T · gap of iterate T, at T = H")
    axes.set_xticks(HORIZONS, labels=map(str, HORIZONS))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(alpha=0.3)
    axes.legend()
    # Without a date or random ids, the same values give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "npg", "svg.fonttype": "none"}):
        figure.savefig(DOCS / "npg.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
