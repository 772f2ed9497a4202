"""Certified checks of bounds, constants and hard instances in reinforcement learning theory."""

# Each is imported on first use, so that a command loads only what it needs.
lazy from pycheck.bridge.audit import audit
lazy from pycheck.bridge.export import export
lazy from pycheck.bridge.gate import gate
lazy from pycheck.bridge.lake import LeanError
lazy from pycheck.bridge.replay.command import replay
lazy from pycheck.bridge.toolchain import ensure_toolchain
lazy from pycheck.checker.constants import Constant
lazy from pycheck.checker.verdicts import Result, Results, Verdict
lazy from pycheck.errors import InputError
lazy from pycheck.evaluation import evaluate
lazy from pycheck.formats.loading import from_arrays, from_gymnasium, load_model
lazy from pycheck.gap_table import simulate
lazy from pycheck.maximization import maximize
lazy from pycheck.report.page import write_report
lazy from pycheck.results import verify, verify_text
lazy from pycheck.solving import solve
lazy from pycheck.starter import init
lazy from pycheck.verification import Settings

__version__ = "0.1.0"
__all__ = [
    "Constant",
    "InputError",
    "LeanError",
    "Result",
    "Results",
    "Settings",
    "Verdict",
    "audit",
    "ensure_toolchain",
    "evaluate",
    "export",
    "from_arrays",
    "from_gymnasium",
    "gate",
    "init",
    "load_model",
    "maximize",
    "replay",
    "simulate",
    "solve",
    "verify",
    "verify_text",
    "write_report",
]
