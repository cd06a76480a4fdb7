"""Acting in fog: walking with a belief, and evaluating a frozen policy. See docs/fog.md."""

from bellmaze.fog.frozen import freeze
from bellmaze.fog.walk import Walk

__all__ = ["Walk", "freeze"]
