"""What the compiler begins with on a first start, while the server is still loading. It imports little."""

from bellmaze.algorithms.control.q_learning import QLearning
from bellmaze.runs.stages import make_setting
from bellmaze.world.world import World


def first_frame() -> None:
    """Calls the kernels that the first frame needs."""
    model = World({"rows": ["SG"]}).model
    board = QLearning(make_setting(QLearning, model, QLearning.schema()), seed=0)
    board.policy()
    board.values()
    _ = board.epsilon
