"""The certificate language: grammar, syntax tree, parser and names. It knows no mathematics."""
