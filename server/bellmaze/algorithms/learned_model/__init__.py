"""Learning a model of the world, and planning with it between steps."""
