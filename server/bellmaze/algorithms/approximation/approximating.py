"""What learners with features and weights share on the Python side."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation import displays
from bellmaze.algorithms.approximation.architecture import SURVEY_BATCH, Architecture, Weights
from bellmaze.algorithms.approximation.blueprint import Blueprint
from bellmaze.algorithms.approximation.features import Features
from bellmaze.algorithms.approximation.ledger import Ledger
from bellmaze.algorithms.approximation.network import Net, renudge
from bellmaze.algorithms.approximation.threads import one_thread
from bellmaze.algorithms.core.agent import Records
from bellmaze.algorithms.core.algorithm import NEVER, Layer, Setting
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.display.exhibits import Exhibit, Facts, Focus
from bellmaze.algorithms.display.explanation import Explanation
from bellmaze.algorithms.display.one_step import explain_waiting
from bellmaze.errors import InputError
from bellmaze.notation import number
from bellmaze.world.model import Floats

VALUE = ("value",)  # the one output of a model of state values


class Tables(NamedTuple):
    w: Floats
    w_old: Floats
    w_stamps: NDArray[np.int64]
    tally: Records
    log: Records


class Approximating(Learner):
    """A model called `w` keeps its `Weights` in the tables `w`, `w_old` and `w_stamps`."""

    learned: ClassVar[tuple[str, ...]] = ()
    generalises = True

    def __init__(self, setting: Setting, seed: int) -> None:
        self.seed = seed
        self._blueprint: Blueprint | None = None
        self._outputs: dict[str, Floats] = {}
        self._update: int | None = None  # the one being shown, in a step whose updates came one by one
        super().__init__(setting, seed)

    @classmethod
    def check(cls, setting: Setting) -> None:
        """Refuses a setting whose features or weights would be past their limits."""
        Blueprint(setting, cls.outputs_of(setting))

    @classmethod
    def outputs_of(cls, setting: Setting) -> dict[str, tuple[str, ...]]:
        """Each model's name, and the names of its outputs."""
        return {"w": VALUE if cls.predicts else setting.space.actions}

    @property
    def blueprint(self) -> Blueprint:
        if not (self._blueprint and self._blueprint.suits(self.setting)):
            self._blueprint = Blueprint(self.setting, self.outputs_of(self.setting))
        return self._blueprint

    @property
    def models(self) -> dict[str, Architecture]:
        return self.blueprint.models

    @property
    def features(self) -> Features:
        return self.blueprint.features

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.tables.tally, self.tables.log)

    @property
    def learns_q(self) -> bool:
        return not self.predicts

    @property
    def n_updates(self) -> int:
        return 0 if self.finished else super().n_updates

    def allocate(self) -> Any:
        return Tables(*self.fresh(), *Ledger.fresh())

    def fresh(self, name: str = "w") -> Weights:
        level = getattr(self.setting.parameters, "initial_value", 0) if name == "w" else 0
        return self.models[name].fresh(level, np.random.default_rng([self.seed, *name.encode()]))

    def weights(self, name: str = "w") -> Weights:
        return Weights(*(getattr(self.tables, name + part) for part in ("", "_old", "_stamps")))

    def net(self, name: str = "w", batch: int = 1) -> Net:
        return self.models[name].bind(self.weights(name), self.state.status, batch)

    def threads(self) -> AbstractContextManager[None]:
        return one_thread if self.setting.parameters.approximator == "network" else nullcontext()

    def survey(self, name: str, w: Floats, layer: int = -1, unit: int | None = None) -> Floats:
        """[N, width] A layer of a model with the weights `w`, or one unit of it."""
        with self.threads():
            return self.models[name].survey(
                w, np.arange(self.setting.space.size, dtype=np.int32), layer, unit
            )

    def outputs(self, name: str = "w") -> Floats:
        """[N, outputs] What a model says of each agent state."""
        if name not in self._outputs:
            self._outputs[name] = self.survey(name, getattr(self.tables, name))
        return self._outputs[name]

    def outputs_in(self, s: int) -> Floats:
        """A row of `outputs()`. It is worked out in the same batch as there, so that BLAS rounds alike."""
        begin = s - s % SURVEY_BATCH
        batch = np.arange(begin, min(begin + SURVEY_BATCH, self.setting.space.size), dtype=np.int32)
        with self.threads():
            return np.asarray(self.models["w"].survey(self.tables.w, batch)[s - begin])

    def advance(self, steps: int, rounds: int = NEVER) -> int:
        self._outputs = {}
        with self.threads():
            return super().advance(steps, rounds)

    def restore(self, snapshot: tuple[Any, Any], setting: Setting) -> None:
        super().restore(snapshot, setting)
        self._outputs = {}

    def adapt(self, setting: Setting) -> None:
        super().adapt(setting)
        self._outputs = {}

    def make_room(self) -> int:
        """More histories can mean more weights than the limit allows. Then nothing grows."""
        state = self.state
        try:
            return super().make_room()
        except InputError:
            self.state = state
            raise

    def carry_over(self, kept: Any, old: Space) -> None:
        super().carry_over(kept, old)
        setting = self.setting._replace(model=old.model, space=old)
        former = Blueprint(setting, self.outputs_of(setting))
        if former.asked != self.blueprint.asked and setting.parameters.features == "auto":
            raise InputError(
                f"features: at this size `auto` means {self.blueprint.asked}, and what was learned with "
                f"{former.asked} would be lost. Reset the run first"
            )
        for name, model in former.models.items():
            places = former.places_in(self.blueprint)
            model.carry(getattr(kept, name), places, self.models[name], getattr(self.tables, name))
        for name in set(Ledger._fields) & set(kept._fields):
            getattr(self.tables, name)[:] = getattr(kept, name)

    def repeat(self, nets: dict[str, Net], count: int) -> None:
        """Makes the first `count` updates of the last step again."""
        renudge(nets["w"], self.state.updates[:count])

    def earlier(self, count: int) -> dict[str, Floats]:
        """The weights after the first `count` updates of the last step that held any."""
        found = {name: model.before(self.weights(name)) for name, model in self.models.items()}
        if count:
            with self.threads():
                self.repeat({name: self.models[name].aside(w) for name, w in found.items()}, count)
        return found

    @contextmanager
    def at_update(self, update: int) -> Iterator[None]:
        tables, outputs = self.tables, self._outputs
        if 0 <= update < self.n_updates - 1:
            self.tables, self._outputs = tables._replace(**self.earlier(update + 1)), {}
        self._update = update if self.n_updates else None
        try:
            yield
        finally:
            self.tables, self._outputs, self._update = tables, outputs, None

    def q(self) -> Floats | None:
        return np.where(self.setting.space.allowed, self.outputs(), 0.0)

    def state_values(self) -> Floats:
        """[N] For a `w` that has the one output."""
        return np.where(self.setting.space.acting, self.outputs()[:, 0], 0.0)

    def after(self, update: Record) -> float:
        return float(self.outputs_in(int(update["s"]))[max(update["a"], 0)])

    def explain_idle(self) -> Explanation:
        if not self.finished:
            return explain_waiting(self, self.why_waiting())
        return Explanation(
            heading="Diverged",
            text=f"An estimate passed ±{number(self.blueprint.bound)}, a million times any return that this "
            f"world can pay, so the run has stopped. {self.why_diverged()}",
        )

    def why_waiting(self) -> str:
        """Ends the sentence about a step that held no update."""
        return "nothing is learned until the episode is over and its returns are known"

    def moved(self) -> Floats:
        """[N, outputs] What the last update added to the outputs of the first model."""
        name = next(iter(self.models))
        return self.outputs(name) - self.survey(name, self.earlier(self._update or 0)[name])

    def layers(self) -> dict[str, Layer]:
        about = "How far the last update moved the output in each state, visited or not."
        return super().layers() | {
            "moved": Layer("Moved", about, True, lambda: displays.lit(displays.farthest(self.moved())))
        }

    @property
    def focus_range(self) -> dict[str, int]:
        """How many indices each of the layers has that depend on `Focus.index`."""
        units = [int(model.widths[:-1].sum()) for model in self.models.values() if model.deep]
        return {"feature": self.features.size} | ({"unit": units[0]} if units else {})

    def focused_layers(self, focus: Focus) -> dict[str, Layer]:
        layers = displays.feature_layers(self.features, self.focused_state(focus), focus.index)
        if "unit" in self.focus_range:
            name, model = next(iter(self.models.items()))
            layer, unit = model.locate(focus.index % self.focus_range["unit"])
            layers["unit"] = Layer(
                "Hidden unit",
                f"The activation of unit {unit + 1} in hidden layer {layer + 1}.",
                False,
                lambda: self.survey(name, getattr(self.tables, name), layer, unit)[:, 0],
            )
        return layers

    def focused_state(self, focus: Focus) -> int | None:
        of_slot = self.setting.space.of_slot
        return int(of_slot[focus.slot]) if focus.slot is not None and 0 <= focus.slot < len(of_slot) else None

    def facts(self) -> list[tuple[str, str]]:
        space = self.setting.space
        entries = int((space.acting if self.predicts else space.allowed).sum())
        kind, asked = self.features.kind, self.blueprint.asked
        why = "" if kind == asked else f", as {asked} need a position that the agent cannot see"
        return [
            ("Features", f"{self.n_features:,} ({kind}{why})"),
            self.model_size(),
            ("Entries of a table", f"{entries:,}"),
        ]

    def model_size(self) -> tuple[str, str]:
        return "Weights", f"{self.n_weights():,}"

    @property
    def n_features(self) -> int:
        """One-hot features of walls and goals are never used, so they do not count."""
        return int(self.setting.space.acting.sum()) if self.features.kind == "one-hot" else self.features.size

    def n_weights(self, name: str = "w") -> int:
        model = self.models[name]
        return model.size - (self.features.size - self.n_features) * int(model.widths[0])

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        caption = "What is stored, beside what a table would need."
        return [Facts(title="The model", caption=caption, facts=self.facts())]
