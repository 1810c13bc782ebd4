"""The parts of `tools/bench.py`, and what they share."""
