"""Eligibility traces (Sutton and Barto, 12.2), as a list of the entries whose trace is still alive."""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from bellmaze.algorithms.core.agent import Agent, Records, record, step_size
from bellmaze.algorithms.core.algorithm import Layer
from bellmaze.algorithms.core.buffers import grown
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Knob, Parameters, Record
from bellmaze.algorithms.core.rng import natural
from bellmaze.algorithms.display.explanation import TRACE, Explanation, Mark
from bellmaze.algorithms.display.one_step import MARKED, explain_one_step
from bellmaze.jit import inline
from bellmaze.notation import factor
from bellmaze.world.document import Probability
from bellmaze.world.model import Floats

LIVE = record(entry=np.int64, z=np.float64)  # `entry` counts through the table row by row
FADED = 1e-8  # a trace below this is dropped
ACCUMULATING, REPLACING = range(2)


class Tracing(Parameters):
    lam: Annotated[
        Probability,
        Knob("λ", "trace decay", "How far back an error reaches. 0 is one step.", (0, 1, 0.01), main=True),
    ] = 0
    traces: Annotated[
        Literal["accumulating", "replacing"],
        Knob("", "traces", "Whether a visit adds 1 to its trace or sets it to 1."),
    ] = "accumulating"


class TracedQ(NamedTuple):
    Q: Floats
    traces: Records  # the first `n_traces` are LIVE, as the last step used them


@inline
def spread(
    agent: Agent, traces: Records, table: Floats, visited: int, delta: float, fade: float, p: Record
) -> float:
    """Fades every trace, raises that of `visited`, and adds α δ z to each entry. Returns z of `visited`."""
    now = agent.status[0]
    n = now.n_traces if now.last_t > 0 else 0
    i, raised = 0, 1.0
    while i < n:
        live = traces[natural(i)]
        z = live.z * fade
        if live.entry == visited or z < FADED:
            raised = z + 1 if live.entry == visited and p.traces == ACCUMULATING else raised
            n -= 1
            live.entry, live.z = traces[n].entry, traces[n].z
        else:
            live.z = z
            _credit(agent, table, natural(live.entry), delta * z, p)
            i += 1
    traces[n].entry, traces[n].z, now.n_traces = visited, raised, n + 1
    _credit(agent, table, visited, delta * raised, p)
    if n + 1 == len(traces):
        now.stop_step = 0
    return raised


@inline
def _credit(agent: Agent, table: Floats, entry: int, error: float, p: Record) -> None:
    table.flat[entry] += step_size(p.alpha, agent.visits, entry) * error


def no_traces() -> Records:
    return np.zeros(64, LIVE)


class Traced(Learner):
    """A learner with the parameters of `Tracing` and a table `traces`. At λ = 0 it keeps none."""

    def make_room(self) -> int:
        now, traces = self.status, self.tables.traces
        if not self.setting.parameters.lam:
            now["n_traces"] = 0
        if now["n_traces"] == len(traces):
            self.tables = self.tables._replace(traces=grown(traces, 2 * len(traces)))
        return super().make_room()

    def live_traces(self) -> tuple[Any, Floats]:
        """The agent state and the strength of each trace. The last is that of the latest step."""
        live = self.tables.traces[: self.status["n_traces"]]
        return live["entry"] // (len(self.setting.space.actions) if self.learns_q else 1), live["z"]

    def layers(self) -> dict[str, Layer]:
        def by_state() -> Floats:
            totals = np.bincount(*self.live_traces(), minlength=self.setting.space.size)
            return np.where(totals > 0, totals, np.nan)

        about = "How much of the latest error each state received. λ must be above 0."
        return super().layers() | {"traces": Layer("Eligibility traces", about, False, by_state)}

    def explain_traced(self, ahead: str, gather: str = "") -> Explanation:
        states, z = self.live_traces()
        if not len(z):
            return explain_one_step(self, 0, ahead, gather)
        explanation = explain_one_step(self, 0, ahead, gather, trace=z[-1])
        if len(z) > 1:
            others = "1 earlier estimate" if len(z) == 2 else f"{len(z) - 1:,} earlier estimates"
            fade = factor(self.last_setting.model.gamma * self.last_setting.parameters.lam)
            explanation.text = (
                f"{explanation.text[:-1]}, and the same error moves {others} by a trace that fades "
                f"by γλ = {fade} a step."
            )
            slots = self.slots()[states[np.argsort(-z, kind="stable")[:MARKED]]]
            explanation.mark(Mark(slot=slot, colour=TRACE) for slot in slots.tolist())
        return explanation
