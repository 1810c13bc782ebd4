"""Emotion recognition across wearable datasets, scored as the evaluation card of FEEL (Singh et al. 2026) describes.

docs/feel.md is the manual.
"""
