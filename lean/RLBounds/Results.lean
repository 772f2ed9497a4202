import RLBounds.Results.Npg
import RLBounds.Results.NpgCells
import RLBounds.Results.Regret
import RLBounds.Results.RegretFamilies
import RLBounds.Results.Replay
import RLBounds.Results.Seeded

/-!
# Headline theorems

Each file under `Results/` states its theorems at `Real`, with witnesses that their hypotheses can
be met. Those files and the definitions that they use are all that a sceptic has to read.
-/
