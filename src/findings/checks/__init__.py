"""Holding a passage's bindings to the evidence, and the coded rules that say what is wrong with it."""
