"""Untrusted sampling, optimization and shrinking. The checker judges the points that they find."""
