"""Showing an algorithm at work: explanations, heat maps and exhibits.

An algorithm's class only learns. A `Display` reads it, and `display_of` finds the one that `shows` it.
"""

from bellmaze.algorithms.display.backup import (
    Combination,
    explain_backup,
    explain_max_backup,
    explain_mean_backup,
)
from bellmaze.algorithms.display.base import Display, Layer, display_of, shows
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.algorithms.display.learner import LearnerDisplay
from bellmaze.algorithms.display.one_step import explain_one_step, explain_waiting
from bellmaze.algorithms.display.returns import MonteCarloDisplay, NStepDisplay, explain_return
from bellmaze.algorithms.display.traces import TracesDisplay

__all__ = [
    "Combination",
    "Display",
    "Explanation",
    "Layer",
    "LearnerDisplay",
    "MonteCarloDisplay",
    "NStepDisplay",
    "TracesDisplay",
    "display_of",
    "explain_backup",
    "explain_max_backup",
    "explain_mean_backup",
    "explain_one_step",
    "explain_return",
    "explain_waiting",
    "shows",
]
