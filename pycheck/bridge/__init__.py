"""Everything that needs Lean: the toolchain, the audit, the export, the replay and the gate."""
