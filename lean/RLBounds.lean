import RLBounds.Results

/-!
# RLBounds

Bounds for reinforcement learning, proved on Lean's core library alone.
-/
