"""What learners with features and weights share on the Python side."""

import copy
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np

from bellmaze.algorithms.approximation.approximator import Approximator
from bellmaze.algorithms.approximation.architecture import Weights
from bellmaze.algorithms.approximation.network import Net
from bellmaze.algorithms.approximation.threads import one_thread
from bellmaze.algorithms.approximation.training_log import TrainingLog, empty_log
from bellmaze.algorithms.core.algorithm import NEVER, Setting, Snapshot
from bellmaze.algorithms.core.arrays import Tables
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.space import Space, carry
from bellmaze.world.model import Floats

VALUE = ("value",)  # the one output of a state-value function


class WeightTables(Tables):
    w: Weights  # of the value function


class Approximating(Learner):
    """Each of its functions goes by the name of the table that holds its weights."""

    generalises = True
    tables: WeightTables

    def __init__(self, setting: Setting, seed: int) -> None:
        self._approximator: Approximator | None = None
        self._outputs: dict[str, Floats] = {}  # cached until the weights change
        super().__init__(setting, seed)

    @classmethod
    def outputs_of(cls, setting: Setting) -> dict[str, tuple[str, ...]]:
        """Each function's name, and the names of its outputs."""
        return {"w": VALUE if cls.predicts else setting.space.actions}

    @classmethod
    def check(cls, setting: Setting) -> None:
        """Refuses a setting whose features or weights would be past their limits."""
        Approximator(setting, cls.outputs_of(setting))

    @property
    def approximator(self) -> Approximator:
        if not (self._approximator and self._approximator.suits(self.setting)):
            self._approximator = Approximator(self.setting, self.outputs_of(self.setting))
        return self._approximator

    def initial_weights(self, name: str = "w") -> Weights:
        level = self.setting.parameters.initial_value if name == "w" else 0
        rng = np.random.default_rng([self.seed, *name.encode()])
        return self.approximator.architectures[name].initial_weights(level, rng)

    def weights(self, name: str = "w") -> Weights:
        weights: Weights = getattr(self.tables, name)
        return weights

    def net(self, name: str = "w", batch_size: int = 1) -> Net:
        """A function as a kernel takes it."""
        return self.approximator.architectures[name].bind(self.weights(name), self.state.status, batch_size)

    def threads(self) -> AbstractContextManager[None]:
        return one_thread if self.setting.parameters.approximator == "network" else nullcontext()

    def advance(self, steps: int, rounds: int = NEVER) -> int:
        self._outputs = {}
        with self.threads():
            return super().advance(steps, rounds)

    def restore(self, snapshot: Snapshot, setting: Setting) -> None:
        super().restore(snapshot, setting)
        self._outputs = {}

    def adapt(self, setting: Setting) -> None:
        super().adapt(setting)
        self._outputs = {}

    def transfer(self, old_tables: Tables, old_space: Space) -> None:
        """Keeps the weights of the features and the outputs that still exist."""
        super().transfer(old_tables, old_space)
        old_setting = self.setting._replace(model=old_space.model, space=old_space)
        old = Approximator(old_setting, self.outputs_of(old_setting))
        new = self.approximator
        for name, architecture in old.architectures.items():
            w_old = getattr(old_tables, name).current
            w = self.weights(name).current
            successor = new.architectures[name]
            if architecture.outputs == successor.outputs == VALUE:
                architecture.carry(w_old, old.feature_sources(new), np.zeros(1, np.int32), successor, w)
            elif old.features.kind == new.features.kind == "one-hot" and not architecture.deep:  # a table
                carry(architecture.split(w_old)[0], old_space, successor.split(w)[0], self.space)
            else:
                sources = old_space.action_sources(self.space)
                architecture.carry(w_old, old.feature_sources(new), sources, successor, w)

    @contextmanager
    def with_weights(self, weights: dict[str, Floats]) -> Iterator[None]:
        """Within the block, its estimates are those of other weights."""
        tables = self.tables
        outputs = self._outputs
        self.tables = copy.copy(tables)
        self._outputs = {}
        for name, w in weights.items():
            setattr(self.tables, name, self.weights(name)._replace(current=w))
        try:
            yield
        finally:
            self.tables = tables
            self._outputs = outputs

    @property
    def n_updates(self) -> int:
        return 0 if self.finished else super().n_updates

    @property
    def learns_q(self) -> bool:
        return not self.predicts

    def outputs(self, name: str = "w") -> Floats:
        """[N, outputs] A function's outputs in every agent state."""
        if name not in self._outputs:
            with self.threads():
                self._outputs[name] = self.approximator.architectures[name].evaluate(
                    self.weights(name).current
                )
        return self._outputs[name]

    def q(self) -> Floats | None:
        return np.where(self.space.allowed, self.outputs(), 0.0)

    def state_values(self) -> Floats:
        """[N] For a value function with the one output."""
        return np.where(self.space.acting, self.outputs()[:, 0], 0.0)


class ValueTables(WeightTables):
    log: TrainingLog


class ValueApproximating(Approximating):
    """A learner of a value function alone. It logs its loss."""

    tables: ValueTables

    def allocate(self) -> ValueTables:
        return ValueTables(w=self.initial_weights(), log=empty_log())

    def transfer(self, old_tables: Tables, old_space: Space) -> None:
        assert isinstance(old_tables, ValueTables)
        super().transfer(old_tables, old_space)
        self.tables.log = old_tables.log
