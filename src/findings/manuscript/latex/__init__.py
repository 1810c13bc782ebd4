"""LaTeX, read without TeX: tokens, then macros and files expanded, then a tree, then passages and blocks."""
