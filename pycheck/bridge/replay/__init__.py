"""From a certificate to theorems that Lean's kernel checks.

`statements`, `expressions` and `values` translate into `notation`, with `tracing` to remember where
values came from. `facts`, `models` and `simulation` declare what the theorems rest on. `document`
lays out the file, `kernel` runs Lean on it, and `command.replay` puts them together.
"""
