import RLBounds.Foundation.Real
import RLBounds.Replay.Checkpoint

/-!
# Kernel replay

All that a file written by `pycheck lean` imports: the reals, the interval evaluator and the
interval simulator.
-/
