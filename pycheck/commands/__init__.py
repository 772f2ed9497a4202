"""One module for each command: its arguments, and a thin layer over a typed function."""
