"""Exact values, optimal or of a given policy, at any discount from 0 to 1. See docs/exact.md."""

from bellmaze.exact.notes import Note
from bellmaze.exact.rules import action_values
from bellmaze.exact.solution import Solution, evaluate, evaluate_model, room_to_solve, solve, solve_model

__all__ = [
    "Note",
    "Solution",
    "action_values",
    "evaluate",
    "evaluate_model",
    "room_to_solve",
    "solve",
    "solve_model",
]
