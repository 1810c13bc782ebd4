"""What decides whether a filed version is sound. It is kept stable: see `EDITION` in record/statements.py.

- It reads stored objects through the result readers, expressions, printed numbers and verdict rules, and nothing else.
- It parses no prose and applies no lint, so the checker can change without touching what was filed.
- It never trusts a value that a document or a statement gives: each is evaluated again.
"""
