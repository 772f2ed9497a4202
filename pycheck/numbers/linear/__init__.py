"""Sparse linear systems over the integers. Nothing here is trusted: solutions get checked."""
