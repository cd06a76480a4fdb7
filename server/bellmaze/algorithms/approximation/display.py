"""Showing a learner with weights. An update moves many estimates, and is explained by what it did to one."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bellmaze.algorithms.approximation import pictures
from bellmaze.algorithms.approximation.approximating import Approximating, ValueApproximating
from bellmaze.algorithms.approximation.architecture import EVALUATION_BATCH, Architecture, largest_change
from bellmaze.algorithms.approximation.network import Net, repeat_sgd_steps
from bellmaze.algorithms.core.arrays import NONE, Record
from bellmaze.algorithms.display import Explanation, Layer, LearnerDisplay, explain_waiting
from bellmaze.algorithms.display.exhibits import Exhibit, Facts, Focus
from bellmaze.algorithms.display.explanation import (
    IMAGINED,
    NEXT,
    OLD,
    Mark,
    Node,
    Sum,
    Term,
    coloured,
    terms,
)
from bellmaze.algorithms.display.one_step import (
    MOST_MARKS,
    bootstrap_mark,
    bootstrap_node,
    estimate_mark,
    root_node,
)
from bellmaze.algorithms.display.returns import UNTIL_THE_END
from bellmaze.notation import factor, number
from bellmaze.world.model import Floats

SHOWN_FEATURES = 4


class WeightsDisplay(LearnerDisplay):
    algorithm: Approximating
    _shown_update = 0  # within `at_update`

    @property
    def architectures(self) -> dict[str, Architecture]:
        return self.algorithm.approximator.architectures

    def repeat_updates(self, nets: dict[str, Net], count: int) -> None:
        """Makes the first `count` updates of the last step again, on the given nets."""
        repeat_sgd_steps(nets["w"], self.algorithm.state.updates[:count])

    def weights_after(self, count: int) -> dict[str, Floats]:
        """Each function's weights after the first `count` updates of the last step that held any."""
        learner = self.algorithm
        weights = {name: each.previous(learner.weights(name)) for name, each in self.architectures.items()}
        if count:
            nets = {name: self.architectures[name].detached(w) for name, w in weights.items()}
            with learner.threads():
                self.repeat_updates(nets, count)
        return weights

    @contextmanager
    def at_update(self, update: int) -> Iterator[None]:
        learner = self.algorithm
        earlier = 0 <= update < learner.n_updates - 1
        with learner.with_weights(self.weights_after(update + 1)) if earlier else nullcontext():
            self._shown_update = update if learner.n_updates else 0
            try:
                yield
            finally:
                self._shown_update = 0

    def estimate(self, update: Record) -> float:
        """It is evaluated in the same batch as in `outputs()`, so that BLAS rounds it in the same way."""
        learner = self.algorithm
        row = update["s"] % EVALUATION_BATCH
        first = update["s"] - row
        batch = np.arange(first, min(first + EVALUATION_BATCH, learner.space.size), dtype=np.int32)
        with learner.threads():
            outputs = self.architectures["w"].evaluate(learner.tables.w.current, batch)
        return float(outputs[row, max(update["a"], 0)])

    def explain_idle(self) -> Explanation:
        if not self.algorithm.finished:
            return explain_waiting(self, self.why_waiting())
        return Explanation(
            heading="Diverged",
            text=f"An estimate passed ±{number(self.algorithm.approximator.bound)}, a million times any "
            f"return that this world can pay, so the run has stopped. {self.why_diverged()}",
        )

    def why_waiting(self) -> str:
        """Ends the sentence about a step that held no update."""
        return UNTIL_THE_END

    def moved(self) -> Floats:
        """[N] The largest change that the update on show made to the outputs of the first function."""
        name, architecture = next(iter(self.architectures.items()))
        with self.algorithm.threads():
            before = architecture.evaluate(self.weights_after(self._shown_update)[name])
        return largest_change(self.algorithm.outputs(name) - before)

    def layers(self) -> dict[str, Layer]:
        about = "How far the last update moved the output in each state, visited or not."
        return super().layers() | {
            "moved": Layer("Moved", about, True, lambda: pictures.nonzero(self.moved()))
        }

    @property
    def focus_range(self) -> dict[str, int]:
        counts = {"feature": self.algorithm.approximator.features.size}
        first = next(iter(self.architectures.values()), None)
        if first and first.deep:
            counts["unit"] = int(first.widths[:-1].sum())
        return counts

    def focused_layers(self, focus: Focus) -> dict[str, Layer]:
        learner = self.algorithm
        layers = pictures.feature_layers(
            learner.approximator.features, self.focused_state(focus), focus.index
        )
        if "unit" not in self.focus_range:
            return layers
        name, architecture = next(iter(self.architectures.items()))
        layer, unit = architecture.locate(focus.index % self.focus_range["unit"])

        def activations() -> Floats:
            with learner.threads():
                return architecture.evaluate(learner.weights(name).current, layer=layer, unit=unit)[:, 0]

        about = f"The activation of unit {unit + 1} in hidden layer {layer + 1}."
        return layers | {"unit": Layer("Hidden unit", about, False, activations)}

    def focused_state(self, focus: Focus) -> int | None:
        """The agent state of the selected cell."""
        of_slot = self.algorithm.space.of_slot
        return int(of_slot[focus.slot]) if focus.slot is not None and 0 <= focus.slot < len(of_slot) else None

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        caption = "What is stored, beside what a table would need."
        return [Facts(title="The model", caption=caption, facts=self.facts()), *self.details()]

    def facts(self) -> list[tuple[str, str]]:
        approximator = self.algorithm.approximator
        space = self.algorithm.space
        entries = int((space.acting if self.algorithm.predicts else space.allowed).sum())
        kind = approximator.features.kind
        if kind != approximator.asked:
            kind += f", as {approximator.asked} need a position that the agent cannot see"
        return [
            ("Features", f"{approximator.n_features:,} ({kind})"),
            self.size_fact(),
            ("Entries of a table", f"{entries:,}"),
        ]

    def size_fact(self) -> tuple[str, str]:
        return "Weights", f"{self.algorithm.approximator.n_weights():,}"

    def details(self) -> list[Exhibit]:
        """The method's own exhibits."""
        return []


class LossDisplay(WeightsDisplay):
    algorithm: ValueApproximating

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        return [*super().exhibits(focus), pictures.loss_plot(self.algorithm.tables.log)]


def as_gradient_step(
    display: WeightsDisplay, index: int, tabular: Explanation, rate: str = "α"
) -> Explanation:
    """Turns the explanation of an update to a table into that of w ← w + α [target − v̂] ∇v̂."""
    update = display.updates[index]
    architecture = display.architectures["w"]
    old_equation = tabular.equation
    assert tabular.after is not None

    arguments = "(s)" if update["a"] == NONE else "(s,a)"
    estimate = ("v̂" if update["a"] == NONE else "q̂") + arguments
    error = [coloured(OLD, estimate) if term.colour == OLD else term for term in tabular.rule[2:]]
    gradient = f" ∇{estimate}" if architecture.deep else f" x{arguments}"
    tabular.rule = terms("w ← w", f" + {rate} [", *error, gradient, *gradient_scaling(architecture))

    tabular_change = update["alpha"] * (update["target"] - update["before"])
    product, working = step_factor(
        architecture, update["s"], tabular_change, tabular.after - update["before"]
    )
    tabular.numbers[1] = Term(text=f" + {factor(round(update['alpha'], 15))} [")
    tabular.numbers += product
    tabular.sums += working
    tabular.text = tabular.text.replace(old_equation, tabular.equation)
    return tabular


def gradient_scaling(architecture: Architecture) -> list[str]:
    """How the rule ends for a network, whose step `gradient_step` scales down."""
    return [" / max(1, ‖∇‖²)"] if architecture.deep else []


def step_factor(
    architecture: Architecture, s: int, tabular_change: float, change: float
) -> tuple[list[Term], list[Sum]]:
    """The factor by which an output's `change` differs from the change that a table's entry would have had.

    Gives it as the end of a product, and as a line of working. Both are empty where it is 1.
    """
    if architecture.deep:
        label = "how far the network followed"
        value = change / tabular_change if tabular_change else 1.0
        line = terms(change, " / (", tabular_change, ")")
    else:
        x = architecture.features.matrix([s]).data
        label = "x(s) · x(s)"
        value = float(x @ x)
        line = sum_of_squares(x[x != 0], SHOWN_FEATURES)
    if abs(value - 1) < 1e-9:
        return [], []
    return terms(" × ", value), [Sum(label=label, terms=line, value=value)]


def sum_of_squares(numbers: Floats, shown: int) -> list[Term]:
    parts = [part for x in numbers[:shown] for part in (" + ", abs(x), "²")]
    return terms(*parts[1:], " + …") if len(numbers) > shown else terms(*parts[1:])


def explain_batch(display: WeightsDisplay, sample: Record, states: NDArray[Any], lead: str) -> Explanation:
    """What learning from many `states` at once did to one sample. `lead` begins the sentence."""
    space = display.last_setting.space
    slots = display.algorithm.true_states()
    before = float(sample["before"])
    after = display.estimate(sample)
    marks = [estimate_mark(display, sample, slots[sample["s"]])]
    if sample["s_next"] == NONE:
        below = Node(kind="terminal", label="end", colour=NEXT, edge=number(sample["r"]))
    else:
        below = bootstrap_node(space, sample, sample["r"], space.allowed[sample["s_next"]], "max")
        marks.append(bootstrap_mark(display, sample, slots[sample["s_next"]], "max"))

    explanation = Explanation(
        heading="Learning from memory",
        state=space.name(sample["s"]),
        action=space.actions[sample["a"]],
        before=before,
        target=sample["target"],
        after=after,
        text="",
        numbers=terms(coloured(OLD, before), " + ", after - before),
        backup=root_node(display, sample, sample["a"], below),
    )
    explanation.text = (
        f"{lead}, the value of {explanation.action} in {explanation.state}, whose target was "
        f"{number(sample['target'])}, becomes {explanation.equation}."
    )
    explanation.marks = [mark for mark in marks if mark.slot != NONE]
    explanation.mark(Mark(slot=slot, colour=IMAGINED) for slot in slots[states[:MOST_MARKS]].tolist())
    return explanation
