"""Learning the policy itself, by climbing the gradient of its value."""
