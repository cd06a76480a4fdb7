"""SGD with experience replay: store each state with its return, and learn from pairs drawn at random.

    When an episode is over, store (S_t, G_t) of each of its steps
    After every step, for each of a minibatch of stored pairs (S, G):
        w ← w + α [G − v̂(S, w)] ∇v̂(S, w)

If the buffer stayed the same, a linear model would approach its least-squares fit.
"""

import numpy as np

from bellmaze.algorithms.approximation import pictures
from bellmaze.algorithms.approximation.display import as_gradient_step
from bellmaze.algorithms.approximation.least_squares import grouped, least_squares
from bellmaze.algorithms.approximation.network import Net, ascend_output, state_value
from bellmaze.algorithms.approximation.parameters import BatchSize, Capacity, Step, TrainEvery
from bellmaze.algorithms.approximation.predicting import Predicting, Prediction, PredictionDisplay
from bellmaze.algorithms.approximation.replay_buffer import (
    ReplayBuffer,
    ReplayDisplay,
    Replaying,
    sample,
    store,
)
from bellmaze.algorithms.approximation.training_log import TrainingLog, log_loss
from bellmaze.algorithms.core.agent import (
    ONGOING,
    TERMINATED,
    Agent,
    Env,
    end_step,
    record_update,
    running,
    take_action,
    transition,
)
from bellmaze.algorithms.core.arrays import NONE, Record
from bellmaze.algorithms.core.exploration import sample_policy
from bellmaze.algorithms.display import Explanation, Layer, shows
from bellmaze.algorithms.display.exhibits import Exhibit, Plot, Series, float32s
from bellmaze.algorithms.display.explanation import OLD, REWARD, Node
from bellmaze.algorithms.display.one_step import estimate_mark, explain_update
from bellmaze.algorithms.display.returns import return_target
from bellmaze.jit import kernel
from bellmaze.notation import number
from bellmaze.world.model import Floats


class Parameters(Prediction):
    alpha: Step = 0.01
    batch_size: BatchSize = 4
    train_every: TrainEvery = 1
    capacity: Capacity = 10_000


@kernel
def replay_prediction(
    env: Env, agent: Agent, v: Net, log: TrainingLog, buffer: ReplayBuffer, pi: Floats, p: Record
) -> None:
    status = agent.status[0]
    gamma = env.dynamics.gamma
    while running(agent):
        a = sample_policy(env, agent, pi)
        _, _, s_next, end = take_action(env, agent, a)

        if end != ONGOING:
            G = 0.0 if end == TERMINATED else state_value(v, s_next)
            for t in range(status.t - 1, -1, -1):
                step = transition(agent, t)
                G = step.r + gamma * G
                store(buffer, step.s, NONE, G, NONE)

        if buffer.added[0] and status.steps % int(p.train_every) == 0:
            for _ in range(int(p.batch_size)):
                entry = sample(buffer, agent)
                G = entry.r
                before = state_value(v, entry.s)
                delta = G - before
                ascend_output(v, 0, p.alpha * delta)
                record_update(agent, entry.s, NONE, before, G, p.alpha)
                log_loss(log, status.steps, v.rows, delta**2)

        end_step(env, agent, end)


class ReplayPrediction(Replaying, Predicting):
    name = "replay-prediction"
    title = "Prediction with replay"
    tag = "stored returns"
    summary = "Stores each state with its return, and fits the weights to pairs drawn from that memory."
    rank = 30
    schema = Parameters
    whole_episodes = True

    def most_updates(self) -> int:
        return int(self.setting.parameters.batch_size)

    def run_kernel(self) -> None:
        tables = self.tables
        replay_prediction(
            self.env, self.state, self.net(), tables.log, tables.replay_buffer, self.pi, self.setting.packed
        )


@shows(ReplayPrediction)
class ReplayPredictionDisplay(ReplayDisplay, PredictionDisplay):
    def explain(self, update: int) -> Explanation:
        pair = self.updates[update]
        G = pair["target"]
        explanation = explain_update(self, pair, return_target(pair))
        explanation.heading = "Learning from memory"
        explanation.moment = None
        explanation.text = (
            f"The memory holds a return of {number(G)} from {explanation.state}, "
            f"so its value becomes {explanation.equation}."
        )
        explanation.mark([estimate_mark(self, pair, self.algorithm.true_states()[pair["s"]])])
        below = Node(kind="gap", label="stored return", colour=REWARD, edge=number(G))
        explanation.backup = Node(kind="state", label=str(explanation.state), colour=OLD, children=[below])
        return as_gradient_step(self, update, explanation)

    def why_waiting(self) -> str:
        return super().why_waiting() if len(self.stored) else "the memory is empty until an episode is over"

    def best_fit(self) -> Floats:
        """[N] The values of the linear model that fits the buffer best."""
        learner = self.algorithm
        if not len(self.stored):
            return np.full(learner.space.size, np.nan)
        examples = grouped(self.stored["s"], self.stored["r"])
        return least_squares(
            learner.approximator.features, *examples, learner.setting.parameters.initial_value
        )

    def layers(self) -> dict[str, Layer]:
        size = self.algorithm.space.size
        minibatch = pictures.count_layer(
            "Minibatch", "The states drawn in the last step.", self.updates["s"], size
        )
        best = Layer("Least squares", "The linear model that fits the memory best.", True, self.best_fit)
        return super().layers() | {"minibatch": minibatch, "least-squares": best}

    def details(self) -> list[Exhibit]:
        if not len(self.stored) or not pictures.is_small(self.algorithm.space):
            return super().details()
        states, means, _ = grouped(self.stored["s"], self.stored["r"])
        best = self.best_fit()[states]
        order = np.argsort(best)
        ranks = float32s(np.arange(1, len(states) + 1))
        lines = {"SGD": self.algorithm.values()[states], "least squares": best, "mean return": means}
        plot = Plot(
            title="SGD and least squares",
            caption="The value of each stored state: by SGD, by the best linear fit, and in the data.",
            x_label="state, by rank of its least-squares value",
            y_label="value",
            series=[Series(name=name, x=ranks, y=float32s(y[order])) for name, y in lines.items()],
        )
        return [plot, *super().details()]
