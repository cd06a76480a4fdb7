"""Deep Q-networks (Mnih and others, 2015): Q-learning on replayed steps, toward a network that stands still.

The loss is the plain squared error, without the paper's clipping.
"""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bellmaze.algorithms.approximation import displays
from bellmaze.algorithms.approximation.explaining import explain_batch
from bellmaze.algorithms.approximation.ledger import Ledger, book, recall, store
from bellmaze.algorithms.approximation.minibatch import Optimiser, descend
from bellmaze.algorithms.approximation.network import explore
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
from bellmaze.algorithms.approximation.replay import Replaying
from bellmaze.algorithms.approximation.targets import Outlook, look_ahead, sync
from bellmaze.algorithms.core.agent import TERMINATED, UPDATE, Agent, Env, Records, act, finish, running
from bellmaze.algorithms.core.algorithm import Layer, Setting, best_of, greedy
from bellmaze.algorithms.core.memory import HistorySpace
from bellmaze.algorithms.core.parameters import Epsilon, Exploring, InitialValue, Knob, Record
from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.display.exhibits import Exhibit, Focus, Maps
from bellmaze.algorithms.display.explanation import OLD, Explanation, Sum, coloured, terms
from bellmaze.algorithms.display.one_step import one_step_numbers, one_step_rule
from bellmaze.jit import kernel
from bellmaze.notation import number
from bellmaze.world.document import Numeric
from bellmaze.world.model import Floats

ADAM = 0
SHOWN = 3  # samples whose errors are spelled out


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


class Tables(NamedTuple):
    w: Floats
    w_old: Floats
    w_stamps: NDArray[np.int64]
    w_target: Floats
    Q_target: Floats  # see `Outlook`
    versions: NDArray[np.int64]
    moments: Floats  # Adam's
    replay: Records
    batch: Records  # the UPDATEs of the last minibatch; `s` is -1 in those that it did not fill
    tally: Records
    log: Records


@kernel
def advance(
    env: Env,
    agent: Agent,
    online: Outlook,
    fixed: Outlook,
    optimiser: Optimiser,
    ledger: Ledger,
    memory: Records,
    room: Records,
    p: Record,
) -> None:
    now, tally = agent.status[0], ledger.tally[0]
    batch = room[: len(room) if p.replay else 1]
    while running(agent):
        s = now.s
        a, r, s_next, end = act(env, agent, explore(env, agent, online.net, p))
        latest = store(ledger, memory, s, a, r, -1 if end == TERMINATED else s_next)
        if now.steps % int(p.train_every) == 0:
            for sample in room:
                sample.s = sample.a_next = -1
            for sample in batch:
                entry = recall(ledger, memory, agent) if p.replay else latest
                sample.s, sample.a, sample.r, sample.s_next = entry.s, entry.a, entry.r, entry.s_next
            if p.double or not p.fixed_targets:
                look_ahead(online, now.steps, optimiser.place, batch)
            if p.fixed_targets:
                look_ahead(fixed, tally.synced + 1, optimiser.place, batch)
            for sample in batch:
                sample.target = sample.r + env.rules.gamma * sample.ahead
            adam_step = tally.updates + 1 if p.optimizer == ADAM else 0
            loss = descend(online.net, optimiser, batch, p.alpha, adam_step)
            book(ledger, now.steps, online.net.rows, loss)
            for sample in batch:
                agent.surprise[sample.s] = sample.target - sample.before
            now.n_updates = 1
        if now.steps % int(p.sync_every) == 0:
            sync(online.net, fixed.net, tally.synced)
            tally.synced = now.steps
        finish(env, agent, end, p.epsilon_decay)


class DeepQ(Replaying):
    name = "dqn"
    title = "DQN"
    tag = "replay, fixed targets"
    summary = "Trains a network on steps drawn from memory, toward targets from an older copy of itself."
    rank = 60
    schema = Parameters
    off_policy = True

    def allocate(self) -> Tables:
        weights, batch = self.fresh(), np.zeros(self.setting.parameters.batch_size, UPDATE)
        batch["s"] = -1
        target = weights.now.copy(), self.initial(), np.zeros(self.setting.space.size, np.int64)
        return Tables(
            *weights, *target, np.zeros((2, len(weights.now))), self.fresh_memory(), batch, *Ledger.fresh()
        )

    def carry_over(self, kept: Any, old: Space) -> None:
        super().carry_over(kept, old)
        self.tables.w_target[:] = self.tables.w

    def adapt(self, setting: Setting) -> None:
        if not self.setting.parameters.fixed_targets:
            self.tables.w_target[:], self.tables.versions[:] = self.tables.w, 0
        super().adapt(setting)

    def run_kernel(self) -> None:
        tables, model, space = self.tables, self.models["w"], self.setting.space
        net = self.net(batch=len(tables.batch))
        rows, dense = model.split(tables.w_target)
        options = self.state.histories, (space.base if isinstance(space, HistorySpace) else space).allowed
        online = Outlook(net, np.empty(tables.Q_target.shape), np.zeros(space.size, np.int64), *options)
        fixed = Outlook(net._replace(rows=rows, dense=dense), tables.Q_target, tables.versions, *options)
        learning = Optimiser.of(net, model, tables.moments), self.ledger, tables.replay, tables.batch
        advance(self.env, self.state, online, fixed, *learning, self.setting.packed)

    def _target_weights(self) -> Floats:
        return self.tables.w_target if self.setting.parameters.fixed_targets else self.tables.w  # type: ignore[no-any-return]

    def _target_q(self) -> Floats:
        return self.survey("w", self._target_weights())

    def _batch(self) -> Records:
        return self.tables.batch[self.tables.batch["s"] >= 0]  # type: ignore[no-any-return]

    def explain(self, update: int) -> Explanation:
        """One step of the optimiser, told by the sample with the largest error."""
        p, batch = self.last_setting.parameters, self._batch()
        errors = batch["target"] - batch["before"]
        order, loss = np.argsort(-np.abs(errors), kind="stable"), float(np.mean(errors**2))
        w = "w⁻" if p.fixed_targets else "w"
        ahead = f"Q(s′, argmax Q(s′,·; w); {w})" if p.double else f"max Q(s′,·; {w})"
        how = "an Adam step" if p.optimizer == "adam" else "a gradient step"
        source = f"{len(batch)} remembered step{'s' * (len(batch) > 1)}" if p.replay else "the last step"
        lead = f"After {how} on {source}, with a loss of {number(loss)}"
        explanation = explain_batch(self, batch[order[0]], batch["s"], lead)
        error = terms(*one_step_rule(ahead), " − ", coloured(OLD, "Q(s,a; w)"))
        opening, closing = ("Adam(", ")") if p.optimizer == "adam" else ("", "")
        explanation.rule = terms(f"w ← w + α {opening}mean [", *error, f"] ∇Q{closing}")
        explanation.sums = [self._error_of(sample) for sample in batch[order[:SHOWN]]]
        squares = [f"{number(abs(error))}²" for error in errors[order[:SHOWN]]] + ["…"] * (len(batch) > SHOWN)
        line = terms(f"({' + '.join(squares)}) / {len(batch)}")
        explanation.sums.append(Sum(label="loss", terms=line, value=loss))
        return explanation

    def _error_of(self, sample: Record) -> Sum:
        space = self.last_setting.space
        line = terms(*one_step_numbers(self, sample), " − ", coloured(OLD, sample["before"]))
        label = f"{space.name(sample['s'])} {space.actions[sample['a']]}"
        return Sum(label=label, terms=line, value=sample["target"] - sample["before"])

    def layers(self) -> dict[str, Layer]:
        space = self.setting.space
        sampled = "How many samples of the last minibatch begin in each state."
        return super().layers() | {
            "minibatch": displays.count_layer("Minibatch", sampled, self._batch()["s"], space.size),
            "target": Layer(
                "Target network",
                "The highest action value, by the weights that targets are taken from.",
                True,
                lambda: best_of(self._target_q(), space.allowed),
            ),
        }

    def facts(self) -> list[tuple[str, str]]:
        p = self.setting.parameters
        sync = f"in {self.steps_until(p.sync_every)}" if p.fixed_targets else "none: targets are not fixed"
        return [*super().facts(), ("Next sync", sync)]

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        space, exhibits = self.setting.space, super().exhibits(focus)
        if displays.is_small(space):
            allowed, tables = space.allowed, {"online": self.outputs(), "target": self._target_q()}
            maps = [
                displays.small_map(k, space, best_of(q, allowed), greedy(q, allowed))
                for k, q in tables.items()
            ]
            caption = "Each sync copies the online network into the target network."
            exhibits.append(Maps(title="Two networks", caption=caption, maps=maps, same_scale=True))
        return [*exhibits, displays.loss_plot(self.ledger)]
