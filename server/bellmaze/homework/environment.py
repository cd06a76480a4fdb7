"""A world as a Gymnasium environment. It samples the compiled model, and has no rules of its own."""

from bisect import bisect
from itertools import accumulate
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from bellmaze.errors import InputError, unknown
from bellmaze.formats import load
from bellmaze.formats.registry import is_id
from bellmaze.homework import rendering
from bellmaze.homework.numbering import observation_names, ordered_actions
from bellmaze.homework.registration import ENTRY_POINT, ID
from bellmaze.world.lazy import lazy
from bellmaze.world.numbering import performed, state_slots
from bellmaze.world.world import World

Outcome = tuple[float, int, float, bool]  # probability, next state, reward, terminated
Info = dict[str, Any]


class WorldEnv(gymnasium.Env[int, int]):
    """States are numbered in reading order, walls left out. `state_names` and `action_names` list them."""

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}

    def __init__(self, world: object = "lecture-maze", render_mode: str | None = None) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise unknown("render_mode", render_mode, self.metadata["render_modes"])
        self.world = load(world)
        self.render_mode = render_mode
        model = self.world.model
        self.slots = state_slots(self.world)
        self.state_names = [model.name(slot) for slot in self.slots.tolist()]
        self.action_names = ordered_actions(model)
        seen = observation_names(self.world)
        self.observation_names = seen or self.state_names
        self.observation_space = Discrete(len(self.observation_names))  # type: ignore[assignment]
        self.action_space = Discrete(len(self.action_names))  # type: ignore[assignment]
        self.s = -1
        self._state_of_slot = np.searchsorted(self.slots, np.arange(model.n_slots))
        self._actions = {i: model.actions.index(name) for i, name in enumerate(self.action_names)}
        self._observations = {name: o for o, name in enumerate(seen)}
        self._masked = not model.shape and not model.allowed[model.acting].all()
        self._returns_bare_state = not seen and not self._masked
        self._step_limit = model.dynamics.step_limit
        self._total_steps = 0  # over all episodes
        self._truncate_at = 0  # the total at which this episode is truncated
        self.layout = -1
        self._update_layout()

    @lazy
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        """`P[s][a]` lists (probability, next state, reward, terminated), for the layout in force."""
        return {s: {a: self._outcomes(s, a) for a in self._actions} for s in range(len(self.slots))}

    @property
    def initial_state_distrib(self) -> NDArray[np.float64]:
        return self.model.start[self.slots]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        """With a seed, a world that has `changes` also returns to its first layout."""
        super().reset(seed=seed)
        if seed is not None:
            self._total_steps = 0
            self._update_layout()
        self.s = self._starts[bisect(self._start_bounds, self.np_random.random())]
        self._truncate_at = self._total_steps + self._step_limit
        return self._observe(-1)

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        try:
            bounds, outcomes = self._outcome_cache[self.s, action]
        except (KeyError, TypeError):
            bounds, outcomes = self._look_up(action)
        _, s, reward, terminated = outcomes[bisect(bounds, self.np_random.random()) if bounds else 0]
        previous = self.s
        self.s = s
        self._total_steps += 1
        if self._total_steps == self._next_change:
            self._update_layout()
            if not self.model.acting[self.slots[s]]:
                self._truncate_at = self._total_steps
        truncated = self._total_steps >= self._truncate_at and not terminated
        if self._returns_bare_state:
            return s, reward, terminated, truncated, {"state": s}
        observation, info = self._observe(self._performed[self.slots[previous], self._actions[int(action)]])
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        draw = rendering.text if self.render_mode == "ansi" else rendering.pixels
        return draw(self.world, self.layout, int(self.slots[self.s]) if self.s >= 0 else None)

    def _update_layout(self) -> None:
        self._next_change = min((at for at in self.world.change_steps if at > self._total_steps), default=-1)
        layout = self.world.layout_at(self._total_steps)
        if layout == self.layout:
            return
        self.layout = layout
        self.model = self.world.layout(layout)
        self._performed = performed(self.model)
        self._starts: list[int] = self._state_of_slot[self.model.dynamics.starts].tolist()
        self._start_bounds = self.model.dynamics.start_cumulative[:-1].tolist()
        self._outcome_cache: dict[tuple[int, int], tuple[list[float], list[Outcome]]] = {}
        vars(self).pop("P", None)

    def _look_up(self, action: Any) -> tuple[list[float], list[Outcome]]:
        """Outcomes become Python objects when they are first needed, so a huge maze opens at once."""
        if self.s < 0:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        if np.ndim(action) or action not in range(len(self._actions)):
            raise InputError(f"action: should be from 0 to {len(self._actions) - 1}, not {action!r:.60}")
        key = self.s, int(action)
        if key not in self._outcome_cache:
            outcomes = self._outcomes(*key)
            self._outcome_cache[key] = list(accumulate(outcome[0] for outcome in outcomes[:-1])), outcomes
        return self._outcome_cache[key]

    def _outcomes(self, s: int, action: int) -> list[Outcome]:
        model = self.model
        slot = self.slots[s]
        listed = model.outcomes(slot, self._performed[slot, self._actions[action]])
        outcomes = [(p, int(self._state_of_slot[to]), r, not model.acting[to]) for p, to, r in listed]
        return outcomes or [(1.0, s, 0.0, True)]

    def _observe(self, a: int) -> tuple[int, Info]:
        """The observation and info after the model's action `a`, which is −1 at the start of an episode."""
        info: Info = {"state": self.s}
        slot = self.slots[self.s]
        if self._masked:
            offered = self.model.allowed[slot, list(self._actions.values())]
            info["action_mask"] = (offered | ~offered.any()).astype(np.int8)
        if not self._observations:
            return self.s, info
        sensors, names, _ = self.model.sight
        source = sensors.source[-1 if self.model.shape else a, slot]
        first, last = sensors.first[source : source + 2]
        drawn = first + bisect(sensors.prob[first : last - 1].cumsum(), self.np_random.random())
        return self._observations.get(names[sensors.observation[drawn]], 0), info


def make_env(world: object = "lecture-maze", render_mode: str | None = None) -> WorldEnv:
    """The environment of anything that `load` takes, with no wrapper around it."""
    env = WorldEnv(world, render_mode)
    arguments = {"world": env.world.to_dict(), "render_mode": render_mode}
    env.spec = EnvSpec(ID, ENTRY_POINT, kwargs=arguments, order_enforce=False, disable_env_checker=True)
    return env


def world_of(source: object, gamma: float | None) -> tuple[World, bool]:
    """The loaded world, and whether `source` is an outside environment, which numbers walls too."""
    world = load(source)
    inner = getattr(source, "unwrapped", source)
    foreign = is_id(source) or (hasattr(inner, "P") and not isinstance(inner, WorldEnv))
    return world if gamma is None else world.replace(gamma=gamma), foreign
