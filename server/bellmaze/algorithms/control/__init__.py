"""Learning how to act from experience, with tables."""
