"""Showing a learner with eligibility traces."""

import numpy as np

from bellmaze.algorithms.core.arrays import Counts
from bellmaze.algorithms.core.traces import Traced
from bellmaze.algorithms.display.base import Layer
from bellmaze.algorithms.display.explanation import TRACE, Explanation, Gather, Mark
from bellmaze.algorithms.display.learner import LearnerDisplay
from bellmaze.algorithms.display.one_step import MOST_MARKS, explain_one_step
from bellmaze.notation import factor
from bellmaze.world.model import Floats


class TracesDisplay(LearnerDisplay):
    algorithm: Traced

    def traces(self) -> tuple[Counts, Floats]:
        """The agent state and the strength of each live trace. The last is that of the latest step."""
        learner = self.algorithm
        live = learner.tables.traces[: learner.status["n_traces"]]
        entries_per_state = len(learner.space.actions) if learner.learns_q else 1
        return live["entry"] // entries_per_state, live["z"]

    def layers(self) -> dict[str, Layer]:
        def by_state() -> Floats:
            totals = np.bincount(*self.traces(), minlength=self.algorithm.space.size)
            return np.where(totals > 0, totals, np.nan)

        about = "How much of the latest error each state received. λ must be above 0."
        return super().layers() | {"traces": Layer("Eligibility traces", about, False, by_state)}

    def explain_with_traces(self, bootstrap: str, gather: Gather = "") -> Explanation:
        """As `explain_one_step`, and with λ above 0, which earlier estimates moved too."""
        states, z = self.traces()
        explanation = explain_one_step(self, 0, bootstrap, gather, trace=z[-1] if len(z) else None)
        if len(z) > 1:
            others = "1 earlier estimate" if len(z) == 2 else f"{len(z) - 1:,} earlier estimates"
            decay = factor(self.last_setting.model.gamma * self.last_setting.parameters.lam)
            explanation.text = (
                f"{explanation.text.removesuffix('.')}, and the same error moves {others} by a trace that "
                f"fades by γλ = {decay} a step."
            )
            strongest = states[np.argsort(-z, kind="stable")[:MOST_MARKS]]
            slots = self.algorithm.true_states()[strongest]
            explanation.mark(Mark(slot=slot, colour=TRACE) for slot in slots.tolist())
        return explanation
