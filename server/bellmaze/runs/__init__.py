"""Advancing, rewinding, editing and judging algorithms at work."""
