"""What this repository's studies share: how much of a classifier's score comes from how its rows were cut and split?

The top level is the design of Zain Dana Harper's finding F320 (docs/leakage-audit.md); `feel` is FEEL's evaluation
card (docs/feel.md). Import from the modules by name: this file loads nothing, so one reader costs only that reader.
"""
