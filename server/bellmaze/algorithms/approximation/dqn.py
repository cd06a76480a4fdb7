"""Deep Q-networks (Mnih and others, 2015): Q-learning on replayed steps, with targets from an older network.

    Loop for each step:
        Choose A from S, ε-greedily from Q(S, ·; w)
        Take A, observe R and S′, and store (S, A, R, S′) in the replay buffer
        Sample a minibatch of (s, a, r, s′) from the buffer
        target ← r + γ max_a′ Q(s′, a′; w⁻), or r if s′ is terminal
        Take a gradient step on the loss, the mean of [target − Q(s, a; w)]²
        Every so many steps, w⁻ ← w

Double DQN (van Hasselt and others, 2016) chooses a′ by w, and values it by w⁻. The loss is the plain squared
error, without the paper's clipping.
"""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from bellmaze.algorithms.approximation import pictures
from bellmaze.algorithms.approximation.display import explain_batch, sum_of_squares
from bellmaze.algorithms.approximation.network import Net, outputs
from bellmaze.algorithms.approximation.optimiser import SGD, Optimiser, forward_batch, optimiser_step
from bellmaze.algorithms.approximation.parameters import (
    BatchSize,
    Capacity,
    Differentiable,
    FeatureKind,
    Hidden,
    Layered,
    SmallStep,
    TrainEvery,
)
from bellmaze.algorithms.approximation.replay_buffer import (
    ReplayBuffer,
    ReplayDisplay,
    Replaying,
    ReplayTables,
    empty_buffer,
    sample,
    store,
)
from bellmaze.algorithms.approximation.target_network import (
    TargetNetwork,
    best_action,
    evaluate_next_states,
    sync,
)
from bellmaze.algorithms.approximation.training_log import TrainingLog, empty_log, log_loss
from bellmaze.algorithms.core.agent import TERMINATED, UPDATE, Agent, Env, end_step, running, take_action
from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.arrays import NONE, Counts, Record, Records, Tables
from bellmaze.algorithms.core.exploration import select_action
from bellmaze.algorithms.core.greedy import best_of, greedy
from bellmaze.algorithms.core.memory import HistorySpace
from bellmaze.algorithms.core.parameters import Epsilon, Exploring, InitialValue, Knob
from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.core.tabular import initial_q
from bellmaze.algorithms.display import Explanation, Layer, shows
from bellmaze.algorithms.display.exhibits import Exhibit, Maps
from bellmaze.algorithms.display.explanation import Formula, Sum, terms
from bellmaze.algorithms.display.one_step import one_step_target
from bellmaze.jit import inline, kernel
from bellmaze.notation import number
from bellmaze.world.document import Numeric
from bellmaze.world.model import Flags, Floats

ADAM = 0  # the first choice of `optimizer`
SHOWN_SAMPLES = 3  # whose errors are spelled out


class Parameters(Exploring, Layered):
    alpha: Annotated[
        SmallStep, Knob("α", "step size", "The optimiser's learning rate.", (1e-5, 1, 0), main=True)
    ] = 0.001
    epsilon: Epsilon = 0.2
    initial_value: InitialValue = 0
    features: FeatureKind = "auto"
    approximator: Differentiable = "network"
    hidden: Hidden = [64, 64]
    replay: Annotated[
        bool,
        Knob("", "replay", "Learn from a sample of the memory, not from the last step alone.", main=True),
    ] = True
    fixed_targets: Annotated[
        bool, Knob("", "fixed targets", "Take targets from an older copy of the network.", main=True)
    ] = True
    double: Annotated[
        bool,
        Knob("", "Double DQN", "The online network picks the next action, and the target network values it."),
    ] = False
    optimizer: Annotated[Literal["adam", "sgd"], Knob("", "optimiser", "How a gradient becomes a step.")] = (
        "adam"
    )
    batch_size: BatchSize = 32
    train_every: TrainEvery = 1
    sync_every: Annotated[
        int,
        Field(ge=1, le=10**9),
        Numeric,
        Knob("", "sync every", "Steps between copies into the target network.", (10, 2000, 10)),
    ] = 100
    capacity: Capacity = 10_000


class DqnTables(ReplayTables):
    w_target: Floats  # w⁻
    Q_target: Floats  # this and `versions` are the cache of the `TargetNetwork`
    versions: Counts
    last_sync: Counts  # [1] the step at which w⁻ was copied
    moments: Floats  # Adam's
    batch: Records  # the last minibatch, as UPDATEs. Where it was smaller, `s` is NONE


@kernel
def dqn(
    env: Env,
    agent: Agent,
    online: TargetNetwork,
    fixed: TargetNetwork,
    last_sync: Counts,
    allowed: Flags,
    buffer: ReplayBuffer,
    batch: Records,
    optimiser: Optimiser,
    log: TrainingLog,
    p: Record,
) -> None:
    status = agent.status[0]
    minibatch = batch[: len(batch) if p.replay else 1]
    while running(agent):
        s = status.s
        a = select_action(env, agent, outputs(online.net, s), p)
        a, r, s_next, end = take_action(env, agent, a)
        latest = store(buffer, s, a, r, NONE if end == TERMINATED else s_next)

        if status.steps % int(p.train_every) == 0:
            for item in batch:
                item.s = NONE
            for item in minibatch:
                _copy(sample(buffer, agent) if p.replay else latest, item)

            if p.double or not p.fixed_targets:
                evaluate_next_states(online, status.steps, optimiser.row_of, minibatch)
            if p.fixed_targets:
                evaluate_next_states(fixed, last_sync[0] + 1, optimiser.row_of, minibatch)
            Q_target = fixed.Q if p.fixed_targets else online.Q
            Q_choice = online.Q if p.double else Q_target
            set_targets(agent, allowed, Q_choice, Q_target, env.dynamics.gamma, minibatch)

            adam_step = log.counts[0].updates + 1 if p.optimizer == ADAM else SGD
            loss = reduce_loss(online.net, optimiser, minibatch, p.alpha, adam_step)
            log_loss(log, status.steps, online.net.rows, loss)
            for item in minibatch:
                agent.td_errors[item.s] = item.target - item.before
            status.n_updates = 1

        if status.steps % int(p.sync_every) == 0:
            sync(online.net, fixed.net, last_sync[0])
            last_sync[0] = status.steps

        end_step(env, agent, end)


@inline
def set_targets(
    agent: Agent, allowed: Flags, Q_choice: Floats, Q_target: Floats, gamma: float, batch: Records
) -> None:
    """target = r + γ Q_target(s′, argmax Q_choice(s′, ·)). The two tables differ only in Double DQN."""
    for item in batch:
        a_next = NONE if item.s_next == NONE else best_action(agent, allowed, Q_choice, item.s_next)
        q_next = 0.0 if a_next == NONE else Q_target[item.s_next, a_next]
        item.target = item.r + gamma * q_next
        item.a_next = a_next
        item.bootstrap = q_next


@kernel
def reduce_loss(net: Net, optimiser: Optimiser, batch: Records, alpha: float, adam_step: int) -> float:
    """One step of the optimiser on loss = mean [target − Q(s, a; w)]². Returns the loss before it."""
    n_states = forward_batch(net, optimiser, batch)
    if net.status[0].diverged:
        return 0.0
    loss = 0.0
    for item in batch:
        row = optimiser.row_of[item.s]
        item.before = net.out[row, item.a]
        delta = item.target - item.before
        loss += delta * delta / len(batch)
        net.error[row, item.a] += delta / len(batch)  # −½ ∂loss / ∂Q(s, a)
    optimiser_step(net, optimiser, n_states, alpha, adam_step)
    return loss


@inline
def _copy(entry: Record, item: Record) -> None:
    item.s = entry.s
    item.a = entry.a
    item.r = entry.r
    item.s_next = entry.s_next


class DeepQ(Replaying):
    name = "dqn"
    title = "DQN"
    tag = "replay, fixed targets"
    summary = "Trains a network on steps drawn from memory, toward targets from an older copy of itself."
    rank = 60
    schema = Parameters
    off_policy = True
    tables: DqnTables

    def allocate(self) -> DqnTables:
        p = self.setting.parameters
        w = self.initial_weights()
        batch = np.zeros(p.batch_size, UPDATE)
        batch["s"] = NONE
        return DqnTables(
            w=w,
            log=empty_log(),
            replay_buffer=empty_buffer(p.capacity),
            w_target=w.current.copy(),
            Q_target=initial_q(self.setting),
            versions=np.zeros(self.space.size, np.int64),
            last_sync=np.zeros(1, np.int64),
            moments=np.zeros((2, len(w.current))),
            batch=batch,
        )

    def run_kernel(self) -> None:
        tables = self.tables
        architecture = self.approximator.architectures["w"]
        net = self.net(batch_size=len(tables.batch))
        rows, dense = architecture.split(tables.w_target)
        observations = self.space.base if isinstance(self.space, HistorySpace) else self.space
        dqn(
            self.env,
            self.state,
            TargetNetwork(net, np.empty(tables.Q_target.shape), np.zeros(self.space.size, np.int64)),
            TargetNetwork(net._replace(rows=rows, dense=dense), tables.Q_target, tables.versions),
            tables.last_sync,
            observations.allowed,
            tables.replay_buffer,
            tables.batch,
            Optimiser.of(net, architecture, tables.moments),
            tables.log,
            self.setting.packed,
        )

    def adapt(self, setting: Setting) -> None:
        if not self.setting.parameters.fixed_targets:
            # The edit may switch fixed targets on. They then start from the present weights.
            self.tables.w_target[:] = self.tables.w.current
            self.tables.versions[:] = 0
        super().adapt(setting)

    def transfer(self, old_tables: Tables, old_space: Space) -> None:
        super().transfer(old_tables, old_space)
        self.tables.w_target[:] = self.tables.w.current


@shows(DeepQ)
class DeepQDisplay(ReplayDisplay):
    algorithm: DeepQ

    @property
    def minibatch(self) -> Records:
        batch = self.algorithm.tables.batch
        return np.asarray(batch[batch["s"] != NONE])

    def target_q(self) -> Floats:
        """[N, A] By the weights that targets are taken from."""
        learner = self.algorithm
        if not learner.setting.parameters.fixed_targets:
            return learner.outputs()
        with learner.threads():
            return self.architectures["w"].evaluate(learner.tables.w_target)

    def explain(self, update: int) -> Explanation:
        """One step of the optimiser, told by the sample with the largest error."""
        p = self.last_setting.parameters
        batch = self.minibatch
        errors = batch["target"] - batch["before"]
        order = np.argsort(-np.abs(errors), kind="stable")
        loss = float(np.mean(errors**2))

        how = "an Adam step" if p.optimizer == "adam" else "a gradient step"
        source = f"{len(batch)} remembered step{'s' * (len(batch) > 1)}" if p.replay else "the last step"
        lead = f"After {how} on {source}, with a loss of {number(loss)}"
        explanation = explain_batch(self, batch[order[0]], batch["s"], lead)

        opening, closing = ("Adam(", ")") if p.optimizer == "adam" else ("", "")
        error = self._error(batch[0]).rule
        explanation.rule = terms(f"w ← w + α {opening}mean [", *error, f"] ∇Q{closing}")
        space = self.last_setting.space
        for i in order[:SHOWN_SAMPLES]:
            label = f"{space.name(batch[i]['s'])} {space.actions[batch[i]['a']]}"
            explanation.sums.append(Sum(label=label, terms=self._error(batch[i]).numbers, value=errors[i]))
        line = terms("(", *sum_of_squares(errors[order], SHOWN_SAMPLES), f") / {len(batch)}")
        explanation.sums.append(Sum(label="loss", terms=line, value=loss))
        return explanation

    def _error(self, item: Record) -> Formula:
        p = self.last_setting.parameters
        w = "w⁻" if p.fixed_targets else "w"
        bootstrap = f"Q(s′, argmax Q(s′,·; w); {w})" if p.double else f"max Q(s′,·; {w})"
        return one_step_target(self, item, bootstrap).minus("Q(s,a; w)", item["before"])

    def layers(self) -> dict[str, Layer]:
        space = self.algorithm.space
        sampled = "How many samples of the last minibatch begin in each state."
        highest = "The highest action value, by the weights that targets are taken from."
        return super().layers() | {
            "minibatch": pictures.count_layer("Minibatch", sampled, self.minibatch["s"], space.size),
            "target": Layer("Target network", highest, True, lambda: best_of(self.target_q(), space.allowed)),
        }

    def facts(self) -> list[tuple[str, str]]:
        p = self.algorithm.setting.parameters
        wait = f"in {self.steps_until(p.sync_every)}" if p.fixed_targets else "none: targets are not fixed"
        return [*super().facts(), ("Next sync", wait)]

    def details(self) -> list[Exhibit]:
        space = self.algorithm.space
        if not pictures.is_small(space):
            return []
        maps = [
            pictures.small_map(label, space, best_of(q, space.allowed), greedy(q, space.allowed))
            for label, q in (("online", self.algorithm.outputs()), ("target", self.target_q()))
        ]
        caption = "Each sync copies the online network into the target network."
        return [Maps(title="Two networks", caption=caption, maps=maps, same_scale=True)]
