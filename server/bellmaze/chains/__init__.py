"""Markov chains, reward processes and trees of action sequences. See docs/foundations.md."""

from bellmaze.chains.markov import Chain, chain
from bellmaze.chains.sequences import Tree, tree

__all__ = ["Chain", "Tree", "chain", "tree"]
