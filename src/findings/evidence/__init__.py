"""Result readers, expressions and printed numbers."""
