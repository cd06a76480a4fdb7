"""SGD with experience replay: store each state with its return, and learn from pairs drawn at random.

On a fixed memory, a linear model approaches the least-squares fit.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation import displays
from bellmaze.algorithms.approximation.explaining import as_gradient_step
from bellmaze.algorithms.approximation.least_squares import grouped, least_squares
from bellmaze.algorithms.approximation.ledger import Ledger, book, recall, store
from bellmaze.algorithms.approximation.network import Net, estimate, nudge
from bellmaze.algorithms.approximation.parameters import BatchSize, Capacity, Step, TrainEvery
from bellmaze.algorithms.approximation.predicting import Predicting, Prediction
from bellmaze.algorithms.approximation.replay import Replaying
from bellmaze.algorithms.core.agent import (
    ONGOING,
    TERMINATED,
    Agent,
    Env,
    Records,
    act,
    finish,
    note,
    running,
    transition,
)
from bellmaze.algorithms.core.algorithm import Layer
from bellmaze.algorithms.core.exploration import obey
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.display.exhibits import Exhibit, Focus, Plot, Series, float32s
from bellmaze.algorithms.display.explanation import OLD, REWARD, Explanation, Mark, Node, coloured
from bellmaze.algorithms.display.one_step import explain_move, result
from bellmaze.jit import kernel
from bellmaze.notation import number
from bellmaze.world.model import Floats


class Parameters(Prediction):
    alpha: Step = 0.01
    batch_size: BatchSize = 4
    train_every: TrainEvery = 1
    capacity: Capacity = 10_000


class Tables(NamedTuple):
    w: Floats
    w_old: Floats
    w_stamps: NDArray[np.int64]
    replay: Records  # `r` holds the return
    tally: Records
    log: Records


@kernel
def advance(
    env: Env, agent: Agent, v: Net, ledger: Ledger, memory: Records, policy: Floats, p: Record
) -> None:
    now, gamma = agent.status[0], env.rules.gamma
    while running(agent):
        _, _, s_next, end = act(env, agent, obey(env, agent, policy))
        if end != ONGOING:
            G = 0.0 if end == TERMINATED else estimate(v, s_next, 0)
            for t in range(now.t - 1, -1, -1):
                step = transition(agent, t)
                G = step.r + gamma * G
                store(ledger, memory, step.s, -1, G, -1)
        if ledger.tally[0].stored and now.steps % int(p.train_every) == 0:
            for _ in range(int(p.batch_size)):
                pair = recall(ledger, memory, agent)
                before = nudge(v, pair.s, 0, pair.r, p.alpha)
                note(agent, pair.s, -1, before, pair.r, p.alpha)
                book(ledger, now.steps, v.rows, (pair.r - before) ** 2)
        finish(env, agent, end, 1.0)


class ReplayPrediction(Replaying, Predicting):
    name = "replay-prediction"
    title = "Prediction with replay"
    tag = "stored returns"
    summary = "Stores each state with its return, and fits the weights to pairs drawn from that memory."
    rank = 30
    schema = Parameters
    whole_episodes = True

    def allocate(self) -> Tables:
        return Tables(*self.fresh(), self.fresh_memory(), *Ledger.fresh())

    def most_updates(self) -> int:
        return int(self.setting.parameters.batch_size)

    def run_kernel(self) -> None:
        net, memory = self.net(), self.tables.replay
        advance(self.env, self.state, net, self.ledger, memory, self.pi, self.setting.packed)

    def explain(self, update: int) -> Explanation:
        pair = self.state.updates[update]
        told = explain_move(self, pair, [coloured(REWARD, "G")], [coloured(REWARD, pair["target"])])
        told.heading, told.moment = "Learning from memory", None
        told.text = (
            f"The memory holds a return of {number(pair['target'])} from {told.state}, "
            f"so its value becomes {result(told)}."
        )
        told.mark([Mark(slot=self.slots()[pair["s"]], colour=OLD, label="s")])
        stored = Node(kind="gap", label="stored return", colour=REWARD, edge=number(pair["target"]))
        told.backup = Node(kind="state", label=str(told.state), colour=OLD, children=[stored])
        return as_gradient_step(self, update, told)

    def why_waiting(self) -> str:
        return super().why_waiting() if len(self.stored()) else "the memory is empty until an episode is over"

    def best_fit(self) -> Floats:
        """[N] The values of the linear model that fits the memory best."""
        level, pairs = self.setting.parameters.initial_value, self.stored()
        if not len(pairs):
            return np.full(self.setting.space.size, np.nan)
        return least_squares(self.features, *grouped(pairs["s"], pairs["r"]), level)

    def layers(self) -> dict[str, Layer]:
        sampled, size = self.state.updates["s"][: self.n_updates], self.setting.space.size
        return super().layers() | {
            "minibatch": displays.count_layer(
                "Minibatch", "The states drawn in the last step.", sampled, size
            ),
            "least-squares": Layer(
                "Least squares", "The linear model that fits the memory best.", True, self.best_fit
            ),
        }

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        exhibits, pairs = super().exhibits(focus), self.stored()
        if len(pairs) and displays.is_small(self.setting.space):
            (states, means, _), best = grouped(pairs["s"], pairs["r"]), self.best_fit()
            order, ranks = np.argsort(best[states]), float32s(np.arange(1, len(states) + 1))
            lines = {"SGD": self.values()[states], "least squares": best[states], "mean return": means}
            plot = Plot(
                title="SGD and least squares",
                caption="The value of each stored state: by SGD, by the best linear fit, and in the data.",
                x_label="state, by rank of its least-squares value",
                y_label="value",
                series=[Series(name=name, x=ranks, y=float32s(y[order])) for name, y in lines.items()],
            )
            exhibits.insert(1, plot)
        return exhibits
