"""Eligibility traces (Sutton and Barto, 12.2).

Only the traces that have not faded away are kept, in a list. So a step's cost does not grow with the maze.
"""

from typing import Annotated, Literal

import numpy as np

from bellmaze.algorithms.core.agent import Agent, pause
from bellmaze.algorithms.core.algorithm import Setting
from bellmaze.algorithms.core.arrays import Record, Records, Tables, grown, record, unsigned
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Knob, Parameters
from bellmaze.algorithms.core.tabular import QTable
from bellmaze.jit import inline, view
from bellmaze.world.document import Probability
from bellmaze.world.model import Ints

TRACE = record(entry=np.int64, z=np.float64)  # `entry` is an index into the flattened table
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


class TraceTable(Tables):
    traces: Records  # the first `n_traces` are live. The last of those is that of the latest step


class TracedQTable(QTable, TraceTable):
    pass


def no_traces() -> Records:
    return np.zeros(64, TRACE)


@inline
def update_traces(agent: Agent, traces: Records, visited: int, decay: float, p: Record) -> float:
    """z ← decay × z, and then the trace of the entry `visited` gains 1 or becomes 1. Returns that trace."""
    status = agent.status[0]
    n = unsigned(status.n_traces) if status.last_t > 0 else 0  # an episode begins with none
    z_visited = 1.0
    i = 0
    while i < n:
        trace = traces[unsigned(i)]
        z = trace.z * decay
        if trace.entry == visited or z < FADED:
            if trace.entry == visited and p.traces == ACCUMULATING:
                z_visited = z + 1
            # It leaves the list, and the last one takes its place.
            n = unsigned(n - 1)
            trace.entry = traces[n].entry
            trace.z = traces[n].z
        else:
            trace.z = z
            i += 1
    traces[n].entry = visited
    traces[n].z = z_visited
    status.n_traces = n + 1
    if status.n_traces == len(traces):
        pause(agent)
    return z_visited


@view
def live_traces(agent: Agent, traces: Records) -> Records:
    return traces[: unsigned(agent.status[0].n_traces)]


class Traced(Learner):
    """A learner with the parameters of `Tracing`. At λ = 0 it keeps no traces."""

    tables: TraceTable

    def grow_buffers(self) -> None:
        if not self.setting.parameters.lam:
            self.status["n_traces"] = 0
        if self.status["n_traces"] == len(self.tables.traces):
            self.tables.traces = grown(self.tables.traces, 2 * len(self.tables.traces))
        super().grow_buffers()

    def regroup_actions(self, old: Setting, new: Setting, columns: Ints) -> None:
        traces = self.tables.traces
        super().regroup_actions(old, new, columns)
        self.tables.traces = traces
        if self.learns_q:
            live = traces[: self.status["n_traces"]]
            live["entry"] = self.regrouped_entries(live["entry"], columns)
