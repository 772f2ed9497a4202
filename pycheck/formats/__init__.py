"""Models from other tools, and saved solutions.

Each reader lists transitions in a `Table`, and `assembly` checks it.
"""
