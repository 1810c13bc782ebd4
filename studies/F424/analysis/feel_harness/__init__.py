"""Emotion recognition across wearable datasets, scored as the evaluation card of FEEL (Singh et al. 2026) describes.

docs/feel.md is the manual. The package imports `leakage_audit`, so studies/F320/analysis must be on the path too.
"""
