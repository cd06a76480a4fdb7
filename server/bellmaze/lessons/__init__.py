"""Guided lessons, as data. See docs/teaching.md."""
