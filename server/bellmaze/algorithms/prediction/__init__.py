"""Learning what a fixed policy is worth, from experience."""
