"""Planning over beliefs, for an agent that cannot see its state."""
