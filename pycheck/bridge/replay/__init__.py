"""From a certificate to theorems that Lean's kernel checks.

`statements` and `expressions` translate, with `tracing` to remember where values came from.
`facts`, `models` and `simulation` declare what the theorems rest on, and `kernel` runs Lean.
`command.replay` puts them together.
"""
