"""Value iteration (Sutton and Barto, 4.4): give each state the value of its best action, over and over."""

from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.core.planner import Planner, Sweep, Sweeping, look_ahead, next_state, store, sweeping
from bellmaze.algorithms.display.backup import explain_backup
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.jit import kernel
from bellmaze.world.model import Dynamics, Floats


@kernel
def advance(rules: Dynamics, sweep: Sweep, V: Floats, V_old: Floats, p: Record) -> None:
    now = sweep.status[0]
    while sweeping(sweep):
        s = next_state(rules, sweep, V, V_old, p)
        target = look_ahead(rules, sweep, V, V_old, s)
        if store(rules, sweep, V, s, target):
            now.converged = now.change <= p.threshold


class ValueIteration(Planner):
    name = "value-iteration"
    title = "Value iteration"
    tag = "knows the model"
    summary = "Sweeps the states, giving each the value of its best action."
    rank = 30
    schema = Sweeping
    has_behaviour = False

    def run_kernel(self) -> None:
        advance(
            self.setting.model.dynamics, self.state, self.tables.V, self.tables.V_old, self.setting.packed
        )

    def explain(self, update: int) -> Explanation:
        return explain_backup(self, greedy=True)
