import RLBounds.Npg.Defs
import RLBounds.Regret.Families
/-!
# RLBounds

Bounds for reinforcement learning, proved on Lean's core library alone.
-/
