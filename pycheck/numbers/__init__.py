"""Exact numbers and formulas, their enclosures and their normal forms."""
