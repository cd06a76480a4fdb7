"""Students' own code: environments to train in, grading, watching and notebooks. See docs/homework.md."""
