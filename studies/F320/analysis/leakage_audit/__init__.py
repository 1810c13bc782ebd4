"""How much of a classifier's score comes from how its windows were split?

The design is that of Zain Dana Harper's finding F320; docs/leakage-audit.md is the manual.
Import from the modules by name: this file loads nothing, so borrowing one reader costs only that reader.
"""
