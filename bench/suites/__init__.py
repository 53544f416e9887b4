"""The suites of speed.py. Each has a function `run`, which prints its tables."""
