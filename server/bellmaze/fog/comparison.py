"""Three ways to act in the aliased gridworld: greedily, stochastically, or with memory."""

from bellmaze.runs.experiment import Experiment, Method
from bellmaze.world.presets import presets

TRAINING_STEPS = 300_000


def aliased_comparison(seed: int = 0) -> Experiment:
    """The three learners at the end of their training, as an experiment for `restore` or the page."""
    preset = presets()["aliased-gridworld"]
    methods = [
        Method(algorithm="q-learning", parameters={"alpha": 0.1}),
        Method(algorithm="reinforce"),
        Method(algorithm="q-learning", parameters={"alpha": 0.1, "memory": 1}),
    ]
    return Experiment(world=preset.world, seed=seed, step=TRAINING_STEPS).with_methods(methods)
