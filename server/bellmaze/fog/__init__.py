"""Living in fog: walking with a belief, and judging a policy once it is frozen. See docs/fog.md."""

from bellmaze.fog.frozen import Verdict, freeze
from bellmaze.fog.walk import Walk

__all__ = ["Verdict", "Walk", "freeze"]
