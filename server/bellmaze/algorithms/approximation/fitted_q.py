"""Fitted Q iteration (Ernst, Geurts and Wehenkel, 2005): now and then, fit Q to targets for all stored steps.

Between fits the agent acts on the fit's answers, kept as a table. So a fitted tree need not be stored.
"""

from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from bellmaze.algorithms.approximation import displays
from bellmaze.algorithms.approximation.architecture import Weights
from bellmaze.algorithms.approximation.explaining import explain_batch
from bellmaze.algorithms.approximation.least_squares import grouped, least_squares
from bellmaze.algorithms.approximation.ledger import Ledger, book, store
from bellmaze.algorithms.approximation.minibatch import Optimiser, descend
from bellmaze.algorithms.approximation.network import Net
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
from bellmaze.algorithms.approximation.regressors import Examples, design, fit_neighbours, fit_tree
from bellmaze.algorithms.approximation.replay import Replaying
from bellmaze.algorithms.approximation.threads import one_thread
from bellmaze.algorithms.core.agent import TERMINATED, UPDATE, Agent, Env, Records, act, finish, running
from bellmaze.algorithms.core.algorithm import Layer, Setting, best_of
from bellmaze.algorithms.core.exploration import choose
from bellmaze.algorithms.core.parameters import Epsilon, Exploring, InitialValue, Knob, Record
from bellmaze.algorithms.core.rng import PLANNING, below
from bellmaze.algorithms.display.exhibits import Exhibit, Focus
from bellmaze.algorithms.display.explanation import OLD, Explanation, Sum, coloured, terms
from bellmaze.algorithms.display.one_step import one_step_numbers, one_step_rule
from bellmaze.errors import InputError
from bellmaze.jit import kernel
from bellmaze.world.document import Numeric
from bellmaze.world.model import Floats, Ints

MAX_FIT = 10**9  # samples × weights between hidden layers, since a fit cannot be interrupted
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


class Tables(NamedTuple):
    Q: Floats  # what the last fit says
    moved: Floats  # [N] by that fit
    regions: Ints  # [N, A] each state's leaf in each action's tree, or 1 where it is a neighbours' example
    w: Floats  # these four are empty without a network
    w_old: Floats
    w_stamps: NDArray[np.int64]
    moments: Floats
    replay: Records
    tally: Records
    log: Records


@kernel
def collect(env: Env, agent: Agent, Q: Floats, ledger: Ledger, memory: Records, p: Record) -> None:
    now = agent.status[0]
    while running(agent):
        s = now.s
        a, r, s_next, end = act(env, agent, choose(env, agent, Q[s], p))
        store(ledger, memory, s, a, r, -1 if end == TERMINATED else s_next)
        if now.steps % int(p.train_every) == 0:
            now.stop_step = 0
        finish(env, agent, end, p.epsilon_decay)


@kernel
def train(
    agent: Agent, net: Net, optimiser: Optimiser, pairs: Records, batch: Records, fits: int, p: Record
) -> None:
    """Adam on minibatches in which each distinct state and action is equally likely."""
    for k in range(int(p.fit_steps)):
        for sample in batch:
            pair = pairs[below(agent.streams, PLANNING, len(pairs))]
            sample.s, sample.a, sample.target = pair.s, pair.a, pair.target
        descend(net, optimiser, batch, p.alpha, fits * int(p.fit_steps) + k + 1)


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
    categorical = frozenset({"regions"})

    @classmethod
    def outputs_of(cls, setting: Setting) -> dict[str, tuple[str, ...]]:
        return super().outputs_of(setting) if setting.parameters.approximator == "network" else {}

    def allocate(self) -> Tables:
        Q = self.initial()
        weights = self.fresh() if self.models else Weights(np.zeros(0), np.zeros(0), np.zeros(0, np.int64))
        fit = Q, np.zeros(len(Q)), np.zeros(Q.shape, np.int32)
        return Tables(*fit, *weights, np.zeros((2, len(weights.now))), self.fresh_memory(), *Ledger.fresh())

    def run_kernel(self) -> None:
        collect(self.env, self.state, self.tables.Q, self.ledger, self.tables.replay, self.setting.packed)
        if self.steps % self.setting.parameters.train_every == 0:
            self._refit()

    def _refit(self) -> None:
        Q, steps, allowed = self.tables.Q, self.stored(), self.setting.space.allowed
        ahead = np.append(best_of(Q, allowed), 0)[steps["s_next"]]
        keys = steps["s"].astype(np.int64) * Q.shape[1] + steps["a"]
        pairs, targets, counts = grouped(keys, steps["r"] + self.setting.model.gamma * ahead)
        states, actions = np.divmod(pairs, Q.shape[1])
        errors, old = targets - Q[states, actions], Q.copy()
        self.state.surprise[states] = errors

        # The explanation follows the pair with the largest error, by the means over its steps.
        worst, update = np.abs(errors).argmax(), self.state.updates[0]
        own, self.status["n_updates"] = np.flatnonzero(keys == pairs[worst]), 1
        update["s"], update["a"], update["kind"] = states[worst], actions[worst], len(own)
        update["r"], update["ahead"] = steps["r"][own].mean(), ahead[own].mean()
        update["s_next"], update["a_next"] = steps["s_next"][own[-1]], -1
        update["before"], update["target"] = old[states[worst], actions[worst]], targets[worst]

        with one_thread:
            self._fit(Examples(states, targets, counts), actions)
        bound = self.blueprint.bound
        if np.abs(Q).max() >= bound:
            self.status["diverged"] = 1
            Q.clip(-bound, bound, out=Q)
        self.tables.moved[:] = displays.farthest((Q - old) * allowed)
        book(self.ledger, self.steps, Q, float(np.average(errors**2, weights=counts)))

    def _fit(self, examples: Examples, actions: NDArray[Any]) -> None:
        p, tables = self.setting.parameters, self.tables
        if p.approximator == "network":
            pairs, batch = np.zeros(len(actions), UPDATE), np.zeros(p.batch_size, UPDATE)
            pairs["s"], pairs["a"], pairs["target"] = examples.states, actions, examples.targets
            net, fits = self.net(batch=len(batch)), int(tables.tally["updates"][0])
            optimiser = Optimiser.of(net, self.models["w"], tables.moments)
            train(self.state, net, optimiser, pairs, batch, fits, self.setting.packed)
            tables.Q[:] = self.survey("w", tables.w)
            return
        rows = None if p.approximator == "linear" else design(self.features)
        for a in np.unique(actions).tolist():
            own = Examples(*(column[actions == a] for column in examples))
            if p.approximator == "linear":
                tables.Q[:, a] = least_squares(self.features, *own, p.initial_value)
            elif p.approximator == "tree":
                tables.Q[:, a], tables.regions[:, a] = fit_tree(rows, own, p.leaves)
            else:
                tables.Q[:, a] = fit_neighbours(rows, own, p.neighbours).predict(rows)
                tables.regions[:, a] = 0
                tables.regions[own.states, a] = 1

    def outputs(self, name: str = "w") -> Floats:
        return self.tables.Q  # type: ignore[no-any-return]

    def outputs_in(self, s: int) -> Floats:
        return np.asarray(self.tables.Q[s])

    def moved(self) -> Floats:
        return self.tables.moved[:, None]  # type: ignore[no-any-return]

    def explain(self, update: int) -> Explanation:
        pair, steps = self.state.updates[0], self.stored()
        fitted = FITTED[self.last_setting.parameters.approximator]
        lead = f"After fitting the {fitted} to {len(steps):,} stored steps"
        explanation = explain_batch(self, pair, steps["s"][:0], lead)
        explanation.rule = terms(coloured(OLD, "Q(s,a)"), " ← fit to ", *one_step_rule("max Q(s′,·)"))
        label = f"target, as the mean of {pair['kind']:,}" if pair["kind"] > 1 else "target"
        line = one_step_numbers(self, pair)
        explanation.sums = [Sum(label=label, terms=line, value=pair["target"])]
        return explanation

    def why_diverged(self) -> str:
        return (
            "Each fit overshot in states that the next targets were taken from. Rewind, and choose features "
            "that tell states apart better, or a tree, which only averages."
        )

    @property
    def focus_range(self) -> dict[str, int]:
        layer = {"tree": "regions", "neighbours": "neighbours"}.get(self.setting.parameters.approximator)
        return super().focus_range | ({layer: len(self.setting.space.actions)} if layer else {})

    def focused_layers(self, focus: Focus) -> dict[str, Layer]:
        layers, actions = super().focused_layers(focus), self.setting.space.actions
        a = focus.index % len(actions)
        if "regions" in self.focus_range:
            about = f"The states that share a leaf, and so a value, in the tree for {actions[a]}."
            layers["regions"] = Layer(
                "Tree regions", about, False, lambda: displays.lit(self.tables.regions[:, a])
            )
        if "neighbours" in self.focus_range:
            about = f"How far the nearest states in which {actions[a]} was tried are from the selected cell."
            layers["neighbours"] = Layer("Neighbours", about, False, lambda: self._neighbours(focus, a))
        return layers

    def _neighbours(self, focus: Focus, a: int) -> Floats:
        s, states = self.focused_state(focus), np.flatnonzero(self.tables.regions[:, a])
        distances = np.full(self.setting.space.size, np.nan)
        if s is not None and len(states):
            rows, examples = design(self.features), Examples(states, self.tables.Q[states, a], states)
            gaps, nearest = fit_neighbours(rows, examples, self.setting.parameters.neighbours).kneighbors(
                rows[[s]]
            )
            distances[states[nearest]] = gaps
        return distances

    def model_size(self) -> tuple[str, str]:
        kind, regions = self.setting.parameters.approximator, self.tables.regions
        if kind == "tree":
            return "Leaves", f"{regions.max(axis=0).sum():,}"
        if kind == "neighbours":
            return "Examples", f"{regions.sum():,}"
        return super().model_size() if self.models else ("Weights", f"{self.n_features * regions.shape[1]:,}")

    def facts(self) -> list[tuple[str, str]]:
        return [*super().facts(), ("Next fit", f"in {self.steps_until(self.setting.parameters.train_every)}")]

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        return [*super().exhibits(focus), displays.loss_plot(self.ledger)]
