"""Action values from state values, by looking one step ahead in the world's own model."""

from bellmaze.algorithms.core.agent import Agent, Env, recalled, source_of
from bellmaze.algorithms.core.rng import natural
from bellmaze.jit import inline, kernel
from bellmaze.world.model import Floats, Ints


@inline
def prospect(env: Env, agent: Agent, V: Floats, s: int, slot: int, a: int) -> tuple[float, float]:
    """The expected r and the expected V(s′) of taking `a` in `slot`, where the agent state is `s`."""
    rules, sensors = env.rules, env.sensors
    pair, reward, ahead = natural(slot * rules.legal.shape[1] + a), 0.0, 0.0
    for k in range(natural(rules.first[pair]), rules.first[pair + 1]):
        reached, chance = natural(rules.next[k]), rules.prob[k]
        reward += chance * rules.reward[k]
        if rules.n_legal[reached] == 0:
            continue
        if sensors.sees_state:
            ahead += chance * V[recalled(env, agent, s, a, reached)]
        else:
            z = source_of(sensors, a, reached)
            for i in range(sensors.first[z], sensors.first[z + 1]):
                ahead += chance * sensors.prob[i] * V[recalled(env, agent, s, a, sensors.observation[i])]
    return reward, ahead


@kernel
def fill_prospects(env: Env, agent: Agent, V: Floats, slots: Ints, q: Floats) -> None:
    """The expected r + γ V(s′) of every action, for each agent state that has a slot."""
    for s in range(len(V)):
        for i in range(env.rules.n_legal[slots[s]] if slots[s] >= 0 else 0):
            slot = natural(slots[s])
            a = natural(env.rules.legal[slot, i])
            reward, ahead = prospect(env, agent, V, s, slot, a)
            q[s, a] = reward + env.rules.gamma * ahead
