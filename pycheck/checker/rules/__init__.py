"""Proof rules for formulas with variables, one family in each file."""
