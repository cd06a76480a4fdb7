"""What a run needs of every algorithm. How one is explained and drawn is in `algorithms.display`."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from bellmaze.algorithms.core.arrays import Record, Records, Tables, count_memory
from bellmaze.algorithms.core.estimates import Estimates
from bellmaze.algorithms.core.parameters import Parameters
from bellmaze.algorithms.core.space import Space, carry, regrouped
from bellmaze.world.model import Floats, Ints, Model

NEVER = 2**62


class Setting(NamedTuple):
    """The world and the parameters in force: all that a kernel reads and never writes."""

    model: Model
    space: Space
    parameters: Any  # the algorithm's own `Parameters`
    packed: Record  # the same, as a kernel reads them
    policy: Floats | None  # [S, A] the probabilities that a `policy` parameter stands for


class State(Protocol):
    """The arrays that a whole kind of algorithm has: a learner's `Agent`, or a planner's `Sweep`."""

    @property
    def status(self) -> Records:
        """[1] The counters, and where the algorithm stands."""


Snapshot = tuple[State, Tables]


class Algorithm(Estimates):
    """One algorithm at work in one world.

    All that changes lives in the arrays of `state` and `tables`, random generators included. So a copy of
    them is a checkpoint, and how the steps are grouped cannot change a result.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]  # one sentence for a student
    tag: ClassVar[str]  # two or three words beside the title
    rank: ClassVar[int]  # place within its family
    schema: ClassVar[type[Parameters]]
    unit: ClassVar[Literal["episode", "sweep"]]
    learned: ClassVar[tuple[str, ...]] = ()  # the tables, [N] or [N, A], that are kept through a resize
    predicts: ClassVar[bool] = False  # it estimates the values of its `policy`, not the optimal ones

    state: State
    tables: Tables

    def __init__(self, setting: Setting, seed: int) -> None:
        self.seed = seed
        self.setting = setting
        self.last_setting = setting  # under which the last step was made. It differs just after an edit
        self.tables = self.allocate()

    @classmethod
    @abstractmethod
    def space_of(cls, model: Model) -> Space:
        """What the tables are indexed by."""

    @classmethod
    def check(cls, setting: Setting) -> None:
        """Refuses a setting that is past the method's limits, before a run takes it on."""

    @abstractmethod
    def allocate(self) -> Tables:
        """Fresh `tables`."""

    @abstractmethod
    def advance(self, steps: int, rounds: int = NEVER) -> int:
        """Makes `steps` steps, or fewer once `self.rounds` reaches `rounds`. Returns how many it made."""

    @property
    @abstractmethod
    def rounds(self) -> int:
        """Finished episodes or sweeps."""

    @property
    @abstractmethod
    def finished(self) -> Literal["converged", "diverged"] | None:
        """Why no further step can be made."""

    @property
    @abstractmethod
    def n_updates(self) -> int:
        """How many updates the last step held."""

    @property
    def status(self) -> Record:
        return self.state.status[0]

    @property
    def steps(self) -> int:
        return int(self.status["steps"])

    @property
    def space(self) -> Space:
        return self.setting.space

    @property
    def pi(self) -> Floats:
        """[S, A] The probabilities that its parameter `policy` stands for."""
        assert self.setting.policy is not None
        return self.setting.policy

    @property
    def learns_q(self) -> bool:
        return "Q" in self.learned

    def adapt(self, setting: Setting) -> None:
        """Goes on in an edited world or with other parameters, keeping what was learned."""
        old_space = self.space
        self.setting = setting
        if not setting.space.same_as(old_space):
            old_tables = self.tables
            self.tables = self.allocate()
            self.last_setting = setting
            self.transfer(old_tables, old_space)

    def regroup_actions(self, old: Setting, new: Setting, columns: Ints) -> None:
        """Goes on after an action was renamed in only some of its states, or took the name of another.

        `columns` is [S, A]: the new number of each legal action. Nothing else differs between the settings.
        """
        space = replace(old.space, new_actions=regrouped(old.space, new.space, columns))
        self.restore(self.snapshot(), old._replace(space=space, parameters=new.parameters))
        self.adapt(new)

    def transfer(self, old_tables: Tables, old_space: Space) -> None:
        """Fills the fresh `tables` with what was learned about other states or actions."""
        for name in self.learned:
            carry(getattr(old_tables, name), old_space, getattr(self.tables, name), self.space)

    def snapshot(self) -> Snapshot:
        """All that changes. These are the arrays themselves, for a checkpoint to copy."""
        return self.state, self.tables

    def count_memory(self) -> None:
        """Raises `InputError` on a server that has no room for its arrays."""
        count_memory(self.snapshot())

    def restore(self, snapshot: Snapshot, setting: Setting) -> None:
        """Goes on from a snapshot, whose arrays it keeps and changes."""
        self.state, self.tables = snapshot
        self.setting = setting
        self.last_setting = setting

    def to_dict(self) -> dict[str, Any]:
        names = ("values", "q", "policy") if self.has_q else ("values", "policy")
        return {name: self.table(name) for name in names} | {
            "steps": self.steps,
            "episodes": self.rounds if self.unit == "episode" else 0,
            "sweeps": self.rounds if self.unit == "sweep" else 0,
            "converged": self.finished == "converged",
            "returns": [],
            "lengths": [],
        }
