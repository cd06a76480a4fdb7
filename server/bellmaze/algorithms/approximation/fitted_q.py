"""Fitted Q iteration (Ernst, Geurts and Wehenkel, 2005): now and then, fit Q to targets for all stored steps.

    Loop:
        Act for some steps, ε-greedily from Q, and store each (s, a, r, s′)
        For every stored step, target ← r + γ max_a′ Q(s′, a′)
        Q ← a regressor fitted to (s, a) → target

Between fits the agent acts on the regressor's answers, kept as a table. So a fitted tree need not be stored.
"""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from bellmaze.algorithms.approximation import pictures
from bellmaze.algorithms.approximation.architecture import Weights, largest_change
from bellmaze.algorithms.approximation.display import explain_batch
from bellmaze.algorithms.approximation.dqn import reduce_loss
from bellmaze.algorithms.approximation.least_squares import grouped, least_squares
from bellmaze.algorithms.approximation.network import Net
from bellmaze.algorithms.approximation.optimiser import Optimiser
from bellmaze.algorithms.approximation.parameters import (
    APPROXIMATOR,
    BatchSize,
    Capacity,
    FeatureKind,
    Hidden,
    Layered,
    SmallStep,
    TrainEvery,
)
from bellmaze.algorithms.approximation.regressors import (
    FITTING,
    Examples,
    design_matrix,
    fit_neighbours,
    fit_tree,
    nearest_neighbours,
)
from bellmaze.algorithms.approximation.replay_buffer import (
    ReplayBuffer,
    ReplayDisplay,
    Replaying,
    ReplayTables,
    empty_buffer,
    store,
    stored,
)
from bellmaze.algorithms.approximation.threads import one_thread
from bellmaze.algorithms.approximation.training_log import empty_log, log_loss
from bellmaze.algorithms.core.agent import (
    TERMINATED,
    UPDATE,
    Agent,
    Env,
    end_step,
    pause,
    running,
    take_action,
)
from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.arrays import NONE, Record, Records
from bellmaze.algorithms.core.exploration import select_action
from bellmaze.algorithms.core.greedy import best_of
from bellmaze.algorithms.core.parameters import Epsilon, Exploring, InitialValue, Knob
from bellmaze.algorithms.core.rng import PLANNING, randint
from bellmaze.algorithms.core.tabular import initial_q
from bellmaze.algorithms.display import Explanation, Layer, shows
from bellmaze.algorithms.display.exhibits import Focus
from bellmaze.algorithms.display.explanation import OLD, Sum, coloured, terms
from bellmaze.algorithms.display.one_step import one_step_target
from bellmaze.errors import InputError
from bellmaze.jit import kernel
from bellmaze.progress import report
from bellmaze.world.document import Numeric
from bellmaze.world.model import Floats, Ints

MAX_FIT = 10**9  # samples × weights between hidden layers
_NETWORK = ("approximator", "network")
FITTED = {"linear": "linear model", "network": "network", "tree": "trees", "neighbours": "nearest neighbours"}


class Parameters(Exploring, Layered):
    epsilon: Epsilon = 0.5
    initial_value: InitialValue = 0
    features: FeatureKind = "coordinates"
    approximator: Annotated[Literal["linear", "network", "tree", "neighbours"], APPROXIMATOR] = "tree"  # type: ignore[assignment]
    leaves: Annotated[
        int,
        Field(ge=2, le=100_000),
        Numeric,
        Knob(
            "", "leaves", "The most regions of an action's tree.", (2, 256, 1), True, ("approximator", "tree")
        ),
    ] = 256
    neighbours: Annotated[
        int,
        Field(ge=1, le=100),
        Numeric,
        Knob(
            "k",
            "neighbours",
            "The examples behind a guess.",
            (1, 15, 1),
            True,
            ("approximator", "neighbours"),
        ),
    ] = 3
    hidden: Hidden = [64, 64]
    alpha: Annotated[
        SmallStep, Knob("α", "step size", "Adam's learning rate.", (1e-5, 1, 0), when=_NETWORK)
    ] = 0.003
    batch_size: BatchSize = 32
    fit_steps: Annotated[
        int,
        Field(ge=1, le=10_000),
        Numeric,
        Knob(
            "", "steps of a fit", "The minibatches in one fit of the network.", (10, 500, 10), when=_NETWORK
        ),
    ] = 100
    train_every: TrainEvery = 100
    capacity: Capacity = 20_000

    @model_validator(mode="after")
    def _limit_a_fit(self) -> Self:
        work = self.fit_steps * self.batch_size * sum(a * b for a, b in pairwise(self.hidden))
        if self.approximator == "network" and work > MAX_FIT:
            raise InputError(
                f"fit_steps × batch_size × the weights between hidden layers is {work:,}, "
                f"and the limit is {MAX_FIT:,}"
            )
        return self


class FitTables(ReplayTables):
    """`w` and `moments` are empty without a network."""

    Q: Floats  # the answers of the last fit
    moved: Floats  # [N] how far that fit moved them
    regions: Ints  # [N, A] each state's leaf in each action's tree. For neighbours, 1 where it is an example
    moments: Floats  # Adam's


@kernel
def collect(env: Env, agent: Agent, Q: Floats, buffer: ReplayBuffer, p: Record) -> None:
    """Acts and stores the steps, until the next fit is due."""
    status = agent.status[0]
    while running(agent):
        s = status.s
        a = select_action(env, agent, Q[s], p)
        a, r, s_next, end = take_action(env, agent, a)
        store(buffer, s, a, r, NONE if end == TERMINATED else s_next)
        if status.steps % int(p.train_every) == 0:
            pause(agent)
        end_step(env, agent, end)


@kernel
def train_network(
    agent: Agent, net: Net, optimiser: Optimiser, pairs: Records, batch: Records, fits: int, p: Record
) -> None:
    """Adam on DQN's loss, with minibatches in which each distinct state and action is equally likely."""
    for k in range(int(p.fit_steps)):
        for item in batch:
            pair = pairs[randint(agent.streams, PLANNING, len(pairs))]
            item.s = pair.s
            item.a = pair.a
            item.target = pair.target
        reduce_loss(net, optimiser, batch, p.alpha, fits * int(p.fit_steps) + k + 1)


class FittedQ(Replaying):
    name = "fitted-q"
    title = "Fitted Q iteration"
    tag = "any regressor"
    summary = (
        "Stores its steps, and now and then fits a tree, a network or another model to all of them at once."
    )
    rank = 50
    schema = Parameters
    learned = ("Q", "regions")
    off_policy = True
    tables: FitTables

    @classmethod
    def outputs_of(cls, setting: Setting) -> dict[str, tuple[str, ...]]:
        return super().outputs_of(setting) if setting.parameters.approximator == "network" else {}

    def allocate(self) -> FitTables:
        Q = initial_q(self.setting)
        no_weights = Weights(np.zeros(0), np.zeros(0), np.zeros(0, np.int64))
        w = self.initial_weights() if self.approximator.architectures else no_weights
        return FitTables(
            w=w,
            log=empty_log(),
            replay_buffer=empty_buffer(self.setting.parameters.capacity),
            Q=Q,
            moved=np.zeros(len(Q)),
            regions=np.zeros(Q.shape, np.int32),
            moments=np.zeros((2, len(w.current))),
        )

    def outputs(self, name: str = "w") -> Floats:
        return self.tables.Q

    def run_kernel(self) -> None:
        collect(self.env, self.state, self.tables.Q, self.tables.replay_buffer, self.setting.packed)
        if self.steps % self.setting.parameters.train_every == 0:
            self._iterate()

    def _iterate(self) -> None:
        Q = self.tables.Q
        Q_old = Q.copy()
        steps = stored(self.tables.replay_buffer)
        q_next = np.where(steps["s_next"] == NONE, 0, best_of(Q, self.space.allowed)[steps["s_next"]])
        targets = steps["r"] + self.setting.model.gamma * q_next

        # The steps of one pair (s, a) become one example, with their mean target.
        pair_of_step = steps["s"].astype(np.int64) * Q.shape[1] + steps["a"]
        pairs, mean_targets, counts = grouped(pair_of_step, targets)
        states, actions = np.divmod(pairs, Q.shape[1])
        errors = mean_targets - Q[states, actions]
        self.state.td_errors[states] = errors
        worst = np.abs(errors).argmax()
        of_worst = pair_of_step == pairs[worst]
        self._record_update(steps[of_worst], q_next[of_worst], mean_targets[worst])

        with one_thread:
            self._fit(Examples(states, mean_targets, counts), actions)

        bound = self.approximator.bound
        if np.abs(Q).max() >= bound:
            self.status["diverged"] = True
            Q.clip(-bound, bound, out=Q)
        self.tables.moved[:] = largest_change((Q - Q_old) * self.space.allowed)
        log_loss(self.tables.log, self.steps, Q, float(np.average(errors**2, weights=counts)))

    def _record_update(self, steps: Records, q_next: Floats, target: float) -> None:
        """A fit is explained by one pair, with the means over its `steps`. `kind` is how many those are."""
        self.status["n_updates"] = 1
        update = self.state.updates[0]
        update["s"] = steps[-1]["s"]
        update["a"] = steps[-1]["a"]
        update["s_next"] = steps[-1]["s_next"]
        update["a_next"] = NONE
        update["kind"] = len(steps)
        update["r"] = steps["r"].mean()
        update["bootstrap"] = q_next.mean()
        update["before"] = self.tables.Q[update["s"], update["a"]]
        update["target"] = target

    def _fit(self, examples: Examples, actions: NDArray[Any]) -> None:
        """One network for all actions, or one of the other regressors for each."""
        p = self.setting.parameters
        tables = self.tables
        features = self.approximator.features
        if p.approximator == "network":
            tables.Q[:] = self._fit_network(examples, actions)
            return
        x = None if p.approximator == "linear" else design_matrix(features)
        for a in np.unique(actions).tolist():
            report(FITTING)
            own = Examples(*(column[actions == a] for column in examples))
            if p.approximator == "linear":
                tables.Q[:, a] = least_squares(features, *own, p.initial_value)
            elif p.approximator == "tree":
                tables.Q[:, a], tables.regions[:, a] = fit_tree(x, own, p.leaves)
            else:
                tables.Q[:, a] = fit_neighbours(x, own, p.neighbours)
                tables.regions[:, a] = 0
                tables.regions[own.states, a] = 1

    def _fit_network(self, examples: Examples, actions: NDArray[Any]) -> Floats:
        pairs = np.zeros(len(actions), UPDATE)
        pairs["s"] = examples.states
        pairs["a"] = actions
        pairs["target"] = examples.targets
        batch = np.zeros(self.setting.parameters.batch_size, UPDATE)
        architecture = self.approximator.architectures["w"]
        net = self.net(batch_size=len(batch))
        optimiser = Optimiser.of(net, architecture, self.tables.moments)
        fits = int(self.tables.log.counts[0]["updates"])
        train_network(self.state, net, optimiser, pairs, batch, fits, self.setting.packed)
        return architecture.evaluate(self.tables.w.current)


@shows(FittedQ)
class FittedQDisplay(ReplayDisplay):
    algorithm: FittedQ
    categorical = frozenset({"regions"})

    def estimate(self, update: Record) -> float:
        return float(self.algorithm.tables.Q[update["s"], update["a"]])

    def moved(self) -> Floats:
        return self.algorithm.tables.moved

    def explain(self, update: int) -> Explanation:
        """A fit, told by the pair with the largest error."""
        pair = self.updates[update]
        fitted = FITTED[self.last_setting.parameters.approximator]
        lead = f"After fitting the {fitted} to {len(self.stored):,} stored steps"
        explanation = explain_batch(self, pair, np.zeros(0, np.int32), lead)
        target = one_step_target(self, pair, "max Q(s′,·)")
        explanation.rule = terms(coloured(OLD, "Q(s,a)"), " ← fit to ", *target.rule)
        label = f"target, as the mean of {pair['kind']:,}" if pair["kind"] > 1 else "target"
        explanation.sums = [Sum(label=label, terms=target.numbers, value=pair["target"])]
        return explanation

    def why_diverged(self) -> str:
        return (
            "Each fit overshot in states that the next targets were taken from. Rewind, and choose features "
            "that tell states apart better, or a tree, which only averages."
        )

    @property
    def focus_range(self) -> dict[str, int]:
        learner = self.algorithm
        layer = {"tree": "regions", "neighbours": "neighbours"}.get(learner.setting.parameters.approximator)
        return super().focus_range | ({layer: len(learner.space.actions)} if layer else {})

    def focused_layers(self, focus: Focus) -> dict[str, Layer]:
        layers = super().focused_layers(focus)
        actions = self.algorithm.space.actions
        a = focus.index % len(actions)
        if "regions" in self.focus_range:
            about = f"The states that share a leaf, and so a value, in the tree for {actions[a]}."
            leaves = self.algorithm.tables.regions[:, a]
            layers["regions"] = Layer("Tree regions", about, False, lambda: pictures.nonzero(leaves))
        if "neighbours" in self.focus_range:
            about = f"How far the nearest states in which {actions[a]} was tried are from the selected cell."
            layers["neighbours"] = Layer("Neighbours", about, False, lambda: self._neighbours(focus, a))
        return layers

    def _neighbours(self, focus: Focus, a: int) -> Floats:
        learner = self.algorithm
        s = self.focused_state(focus)
        examples = np.flatnonzero(learner.tables.regions[:, a])
        layer = np.full(learner.space.size, np.nan)
        if s is not None and len(examples):
            x = design_matrix(learner.approximator.features)
            distances, nearest = nearest_neighbours(
                x[examples], x[[s]], learner.setting.parameters.neighbours
            )
            layer[examples[nearest]] = distances
        return layer

    def size_fact(self) -> tuple[str, str]:
        learner = self.algorithm
        regions = learner.tables.regions
        match learner.setting.parameters.approximator:
            case "tree":
                return "Leaves", f"{regions.max(axis=0).sum():,}"
            case "neighbours":
                return "Examples", f"{regions.sum():,}"
            case "linear":
                return "Weights", f"{learner.approximator.n_features * regions.shape[1]:,}"
        return super().size_fact()

    def facts(self) -> list[tuple[str, str]]:
        wait = self.steps_until(self.algorithm.setting.parameters.train_every)
        return [*super().facts(), ("Next fit", f"in {wait}")]
