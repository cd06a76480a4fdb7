"""Action values from state values, by looking one step ahead in the world's own model."""

import numpy as np

from bellmaze.algorithms.core.agent import Agent, Env, next_agent_state, source_of
from bellmaze.algorithms.core.arrays import NONE, unsigned
from bellmaze.algorithms.core.learner import Learner
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Flags, Floats, Ints


@inline
def look_ahead(env: Env, agent: Agent, V: Floats, s: int, true_state: int, a: int) -> tuple[float, float]:
    """The expected r and the expected V(s′) of taking `a` in `true_state`, where the agent state is `s`."""
    dynamics = env.dynamics
    sensors = env.sensors
    pair = unsigned(true_state * dynamics.legal.shape[1] + a)
    r = 0.0
    v_next = 0.0
    for k in range(unsigned(dynamics.first[pair]), dynamics.first[pair + 1]):
        reached = unsigned(dynamics.next[k])
        prob = dynamics.prob[k]
        r += prob * dynamics.reward[k]
        if dynamics.n_legal[reached] == 0:
            continue
        if sensors.sees_state:
            v_next += prob * V[next_agent_state(env, agent, s, a, reached)]
        else:
            z = source_of(sensors, a, reached)
            for i in range(sensors.first[z], sensors.first[z + 1]):
                s_next = next_agent_state(env, agent, s, a, sensors.observation[i])
                v_next += prob * sensors.prob[i] * V[s_next]
    return r, v_next


@kernel
def _fill_q(env: Env, agent: Agent, V: Floats, true_states: Ints, q: Floats) -> None:
    for s in range(len(V)):
        if true_states[s] == NONE:
            continue
        true_state = unsigned(true_states[s])
        for i in range(env.dynamics.n_legal[true_state]):
            a = unsigned(env.dynamics.legal[true_state, i])
            r, v_next = look_ahead(env, agent, V, s, true_state, a)
            q[s, a] = r + env.dynamics.gamma * v_next


class LookingAhead(Learner):
    """A learner of state values. Its action values, and so its arrows, come from looking ahead."""

    def next_values(self) -> Floats:
        """[N] The V(s′) that `q` reads."""
        return self.values()

    def q(self) -> Floats:
        """The expected r + γ V(s′), from the true state in which each agent state was last met."""
        q = np.zeros((self.space.size, len(self.space.actions)))
        _fill_q(self.env, self.state, self.next_values(), self.true_states(), q)
        return q

    def options(self) -> Flags:
        """In fog, only those actions have a value that are legal where the agent state was last met."""
        allowed = self.space.allowed
        if self.space.observations is None:
            return allowed
        met_at = self.true_states()
        legal = self.setting.model.allowed[met_at] & allowed & (met_at != NONE)[:, None]
        return np.where(legal.any(axis=1, keepdims=True), legal, allowed)
