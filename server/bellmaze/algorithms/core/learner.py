"""What all learners share on the Python side: calling the kernel, growing its arrays, and live edits."""

from abc import abstractmethod
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import create_model

from bellmaze.algorithms.core import buffers
from bellmaze.algorithms.core.agent import KEPT_EPISODES, Agent, Env, begin_episode
from bellmaze.algorithms.core.algorithm import NEVER, Algorithm, Setting, Snapshot
from bellmaze.algorithms.core.arrays import NONE, Counts, Records, count_memory, grown, map_arrays, overlaid
from bellmaze.algorithms.core.exploration import current_epsilon, exploring_policy
from bellmaze.algorithms.core.greedy import best_of, greedy
from bellmaze.algorithms.core.memory import HistorySpace, Memory
from bellmaze.algorithms.core.parameters import Exploring
from bellmaze.algorithms.core.space import Space, observed
from bellmaze.errors import InputError
from bellmaze.world.model import Flags, Floats, Ints, Model

LONGEST_EPISODE = 500_000  # a method that keeps whole episodes truncates them here at the latest


class Learner(Algorithm):
    """An algorithm that learns from experience. One step is one transition."""

    unit = "episode"
    off_policy: ClassVar[bool] = False  # what it learns does not depend on who chooses the actions
    follows_anyone: ClassVar[bool] = False  # it can learn its own exploring policy from anyone's actions
    whole_episodes: ClassVar[bool] = False  # `trajectory` and `updates` grow to hold an episode
    trajectory_length: ClassVar[int] = 256  # the latest steps that a kernel can read; a power of two
    state: Agent

    def __init_subclass__(cls) -> None:
        """Gives every learner the parameter `memory`."""
        schema = vars(cls).get("schema")
        if schema and "memory" not in schema.model_fields:
            cls.schema = create_model(
                schema.__name__, __base__=schema, __module__=cls.__module__, memory=(Memory, 0)
            )
            cls.schema.__qualname__ = f"{cls.__qualname__}.schema"  # where pickle looks for it

    def __init__(self, setting: Setting, seed: int) -> None:
        self.action_log = np.zeros(1, np.int16)
        self.following = False  # whether it takes the actions in `action_log`
        self.state = buffers.new_agent(setting.space, setting.parameters.memory, self.trajectory_length, seed)
        super().__init__(self._with_histories(setting), seed)
        begin_episode(self.env, self.state)

    @classmethod
    def space_of(cls, model: Model) -> Space:
        return observed(model)

    # Learning

    @abstractmethod
    def run_kernel(self) -> None:
        """Calls the kernel, which goes on while `running(agent)`."""

    def most_updates(self) -> int:
        """How many updates one step can record."""
        return len(self.state.trajectory) if self.whole_episodes else 1

    @property
    def env(self) -> Env:
        model = self.setting.model
        dynamics = model.dynamics
        if self.whole_episodes and dynamics.step_limit > LONGEST_EPISODE:
            dynamics = dynamics._replace(step_limit=LONGEST_EPISODE)
        return Env(dynamics, model.sight.sensors, self.action_log)

    def advance(self, steps: int, rounds: int = NEVER) -> int:
        begin = self.steps
        epsilon_decay = vars(self.setting.parameters).get("epsilon_decay", 1)
        while self.steps < begin + steps and self.rounds < rounds and not self.finished:
            try:
                self.grow_buffers()
            except InputError:
                if self.steps == begin:
                    raise
                break  # the caller must first learn how many steps were made. Its next call raises
            status = self.status
            status["stop_step"] = begin + steps
            status["stop_episode"] = min(rounds, self.rounds + buffers.episodes_that_fit(self.state))
            status["stop_t"] = len(self.state.trajectory) if self.whole_episodes else NEVER
            status["epsilon_decay"] = epsilon_decay
            status["following"] = self.following
            self.last_setting = self.setting
            self.run_kernel()
        return self.steps - begin

    def grow_buffers(self) -> None:
        """Grows the arrays that are full. It runs before every call of the kernel."""
        self._grow_histories()
        trajectory = self.state.trajectory
        if self.whole_episodes and self.status["t"] == len(trajectory):
            self.state = self.state._replace(trajectory=grown(trajectory, 2 * len(trajectory)))
        if len(self.state.updates) < self.most_updates():
            self.state = self.state._replace(updates=grown(self.state.updates, self.most_updates()))
        self.state = buffers.with_room_for_episodes(self.state)

    def _grow_histories(self) -> None:
        """With `memory`, every array that has a row for each agent state grows as new histories are met."""
        if isinstance(self.space, HistorySpace) and self.space.is_full:
            state = self.state
            try:
                self.state = buffers.with_more_histories(state, self.space)
                fresh = self.allocate()
                count_memory((self.state, fresh))
            except BaseException:  # such as a limit on weights or memory. Then nothing grows
                self.state = state
                raise
            self.tables = map_arrays(overlaid, self.tables, fresh)

    @property
    def acts_at_random(self) -> bool:
        """Whether it acts at random while it predicts another policy."""
        return False

    def can_follow(self, leader: "Learner") -> bool:
        """Whether the leader's episodes are sound experience for this method."""
        if self.env.dynamics.step_limit != leader.env.dynamics.step_limit:
            return False
        if self.off_policy or self.follows_anyone:
            return True
        alike = self.predicts and leader.predicts and self.acts_at_random == leader.acts_at_random
        return alike and self.setting.parameters.policy == leader.setting.parameters.policy

    # Edits and rewinding

    def restore(self, snapshot: Snapshot, setting: Setting) -> None:
        super().restore(snapshot, self._with_histories(setting))

    def adapt(self, setting: Setting) -> None:
        status = self.status
        model = setting.model
        own = self._with_histories(setting)
        renumbered = not setting.space.same_as(self.space)
        if renumbered:
            # The old space must go on naming the old rows while the tables are transferred.
            self.setting = self.setting._replace(space=self.space.as_it_stands())
            self.state = buffers.renumbered(self.state, self.space, setting.space)
            status["n_updates"] = 0
            status["n_traces"] = 0
            status["last_t"] = NONE
        super().adapt(own)
        here = status["true_state"]
        if renumbered or not model.acting[here] or (status["t"] == 0 and not model.start[here]):
            # The agent cannot be where it is. Its episode is dropped, and not counted.
            self._grow_histories()
            begin_episode(self.env, self.state)
        elif status["a_next"] != NONE and not model.allowed[here, status["a_next"]]:
            status["a_next"] = NONE

    def regroup_actions(self, old: Setting, new: Setting, columns: Ints) -> None:
        """The episode goes on, unless in fog, where other names for actions give the agent other choices."""
        agent = buffers.with_new_actions(self.state, columns)
        super().regroup_actions(old, new, columns)
        if new.space.observations is None:
            self.state = buffers.resumed(self.state, agent)

    def regrouped_entries(self, entries: Counts, columns: Ints) -> Counts:
        """After `regroup_actions` without fog: the new places of entries of a flattened [N, A] table."""
        s, a = np.divmod(entries, columns.shape[1])
        return np.asarray(s * len(self.space.actions) + columns[self.true_states()[s], a])

    def _with_histories(self, setting: Setting) -> Setting:
        """With `memory`, the space is this learner's own histories. Equal calls give the same object."""
        if not setting.parameters.memory:
            return setting
        present: Setting = vars(self).get("setting", setting)
        space = present.space
        if isinstance(space, HistorySpace) and space.owner is self and space.base is setting.space:
            return present
        return setting._replace(space=HistorySpace(setting.space, self))

    # Where it stands

    @property
    def rounds(self) -> int:
        return int(self.status["episodes"])

    @property
    def finished(self) -> Literal["diverged"] | None:
        return "diverged" if self.status["diverged"] else None

    @property
    def n_updates(self) -> int:
        return int(self.status["n_updates"])

    @property
    def _exploring(self) -> Exploring | None:
        """Its parameters, if it acts by `select_action`."""
        p = self.setting.parameters
        return p if isinstance(p, Exploring) else None

    @property
    def epsilon(self) -> float | None:
        """ε as it has decayed by now, for a method that explores ε-greedily."""
        p = self._exploring
        return current_epsilon(self.state, p.exploring()) if p and p.exploration == "epsilon-greedy" else None

    def true_states(self) -> Ints:
        """[N] The true state in which each agent state was last met, or NONE."""
        return self.state.met_at if len(self.state.met_at) else self.space.of_slot

    def episode(self) -> tuple[int, Records]:
        """The last step's episode as far as the trajectory holds it: the first step's `t`, and the steps."""
        trajectory = self.state.trajectory
        end = int(self.status["last_t"]) + 1
        begin = max(0, end - len(trajectory))
        return begin, trajectory[:end] if begin == 0 else np.roll(trajectory, -begin)

    def finished_episodes(self) -> Records:
        """The latest finished episodes, oldest first."""
        log = self.state.episode_log
        return log[np.arange(max(0, self.rounds - KEPT_EPISODES), self.rounds) % len(log)]

    # Its estimates

    def options(self) -> Flags:
        """[N, A] The actions that its policies choose among."""
        return self.space.allowed

    def values(self) -> Floats:
        q = self.q()
        assert q is not None
        return best_of(q, self.space.allowed)

    def policy(self) -> Floats:
        q = self.q()
        assert q is not None
        return greedy(q, self.options())

    def behaviour(self) -> Floats:
        q = self.q()
        if q is None or self._exploring is None:
            return self.policy()
        return exploring_policy(self.env, self.state, q, self.options(), self._exploring)

    def touched(self) -> Flags:
        return self.state.visits > 0

    def to_dict(self) -> dict[str, Any]:
        episodes = self.finished_episodes()
        return super().to_dict() | {
            "returns": episodes["total"].tolist(),
            "lengths": episodes["length"].tolist(),
            "cuts": int(self.status["truncations"]),
            "diverged": self.finished is not None,
        }
