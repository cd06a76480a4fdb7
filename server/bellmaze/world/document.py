"""The world document: what users write, and every check that needs no compiling."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    StrictBool,
    Tag,
    model_validator,
)

from bellmaze.errors import Document, InputError, unknown
from bellmaze.progress import report
from bellmaze.world import limits

Move = Literal["up", "down", "left", "right", "up-left", "up-right", "down-left", "down-right", "stay"]
SUM_TOLERANCE = 1e-5
CHECKING = "Checking the world"


def check_distribution(probabilities: Iterable[float], place: str = "") -> None:
    report(CHECKING)
    total = math.fsum(probabilities)
    if not abs(total - 1) <= SUM_TOLERANCE:
        raise InputError(f"{place}the probabilities add up to {total:.6g}, not 1")


def _chances_first(entries: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    check_distribution(entry[0] for entry in entries)
    return entries


def _chances_by_name(entries: dict[str, float]) -> dict[str, float]:
    check_distribution(entries.values())
    return entries


def _plain_number(value: object) -> object:
    """Lets numpy's numbers through, and keeps `true` and `"3"` from passing as numbers."""
    if isinstance(value, bool | str):
        raise InputError(f"should be a number, not {value!r:.60}")
    return value


def _is(kind: type | tuple[type, ...]) -> Discriminator:
    def branch(value: object) -> str:
        return "<many>" if isinstance(value, kind) else "<one>"

    return Discriminator(branch)


def reads_format(newest: int) -> AfterValidator:
    """For the `format` of a document that users keep."""

    def check(version: int) -> int:
        if version != newest:
            raise InputError(
                f"this release reads format {newest}, not {version}; a newer bellmaze may open it"
            )
        return version

    return AfterValidator(check)


T = TypeVar("T")
# Only the first fault is shown, and listing millions of them would take gigabytes.
Many = Annotated[list[T], Field(fail_fast=True)]
Numeric = BeforeValidator(_plain_number)
Reward = Annotated[float, Field(ge=-limits.MAX_REWARD, le=limits.MAX_REWARD), Numeric]
Probability = Annotated[float, Field(ge=0, le=1), Numeric]
Count = Annotated[int, Field(ge=0, le=2**53), Numeric]
Name = Annotated[str, Field(min_length=1, max_length=limits.MAX_NAME)]
Character = Annotated[str, Field(min_length=1, max_length=1)]
Named = Annotated[dict[Name, T], Field(fail_fast=True)]
Distribution = Annotated[Named[Probability], AfterValidator(_chances_by_name)]
RandomReward = Annotated[Many[tuple[Probability, Reward]], AfterValidator(_chances_first)]
Outcomes = Annotated[Many[tuple[Probability, Name, Reward]], AfterValidator(_chances_first)]


def _rectangular(rows: list[str]) -> list[str]:
    if not rows or not rows[0]:
        raise InputError("a maze needs at least one cell")
    height = len(rows)
    width = len(rows[0])
    if max(height, width) > limits.MAX_SIDE:
        raise InputError(f"the maze is {height}×{width}; the limit is {limits.MAX_SIDE} cells a side")
    for index, row in enumerate(rows):
        if len(row) != width:
            raise InputError(f"row {index} has {len(row)} cells, but row 0 has {width}")
    return rows


Rows = Annotated[Many[str], AfterValidator(_rectangular)]


class Jump(Document):
    to: Character
    reward: Reward = 0


class Tile(Document):
    wall: StrictBool = False
    start: StrictBool = False
    reward: Annotated[
        Annotated[Reward | None, Tag("<one>")] | Annotated[RandomReward, Tag("<many>")], _is((list, tuple))
    ] = None
    terminal: StrictBool = False
    exit_reward: Reward | None = None
    send_to: Character | None = None
    jump: Jump | None = None
    swap: Annotated[dict[Move, Move], Field(fail_fast=True)] = {}

    @property
    def is_state(self) -> bool:
        return not self.wall and self.send_to is None

    @property
    def target(self) -> str | None:
        """The character of the cells that this tile leads to."""
        return self.jump.to if self.jump else self.send_to

    @model_validator(mode="after")
    def _one_role(self) -> Self:
        given = self.model_dump(exclude_defaults=True)
        roles: list[str] = [
            role for role in ("wall", "send_to", "terminal", "exit_reward", "jump") if role in given
        ]
        if self.start and (self.terminal or not self.is_state):
            roles.append("start")
        if len(roles) > 1:
            raise InputError(f"a tile cannot have both {roles[0]} and {roles[1]}")
        return self


BUILT_IN_TILES: dict[str, dict[str, Any]] = {
    ".": {},
    "#": {"wall": True},
    "S": {"start": True},
    "G": {"reward": 10, "terminal": True},
    "R": {"reward": -5},
}


@cache
def _built_in_palette() -> dict[str, Tile]:
    return {character: Tile(**tile) for character, tile in BUILT_IN_TILES.items()}


class Change(Document):
    at_step: Annotated[Count, Field(ge=1)]
    rows: Rows


class Radius(Document):
    radius: Annotated[int, Field(ge=0, le=limits.MAX_SIGHT_RADIUS), Numeric]


def _no_bare_radius(sight: object) -> object:
    if type(sight) is int:
        raise InputError(f'a radius is written {{"radius": {sight}}}')
    return sight


class _Common(Document):
    format: Annotated[int, Numeric, reads_format(1)] = 1
    name: Annotated[str, Field(max_length=limits.MAX_NAME)] | None = None
    gamma: Probability = 0.9
    step_limit: Annotated[int, Field(ge=1, le=limits.MAX_STEP_LIMIT), Numeric] | None = None
    fully_observed: StrictBool = False  # the agent sees its state, whatever `sight` or `observations` say


class Maze(_Common):
    rows: Rows
    tiles: Annotated[dict[Character, Tile], Field(fail_fast=True, max_length=limits.MAX_TILES)] = {}
    moves: Annotated[Many[Move], Field(min_length=1)] = ["up", "down", "left", "right"]
    step_reward: Reward = -1
    bump_reward: Reward | None = None
    slip: Probability = 0
    wind: Many[Annotated[int, Field(ge=-limits.MAX_SIDE, le=limits.MAX_SIDE), Numeric]] | None = None
    gusts: StrictBool = False
    changes: Annotated[Many[Change], Field(max_length=limits.MAX_CHANGES)] = []
    sight: Annotated[
        Annotated[Literal["position", "walls", "none"], Tag("<one>")] | Annotated[Radius, Tag("<many>")],
        _is((dict, Radius)),
        BeforeValidator(_no_bare_radius),
    ] = "position"
    sensor_noise: Probability = 0

    def rows_of(self, layout: int) -> list[str]:
        """Layout 0 is `rows`, and the others are those of `changes`."""
        return self.changes[layout - 1].rows if layout else self.rows

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def palette(self) -> dict[str, Tile]:
        """Every tile by its character, the built-in ones included."""
        return _built_in_palette() | self.tiles

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        height, width = self.shape
        if len(set(self.moves)) < len(self.moves):
            raise InputError(
                f"moves: {max(dict.fromkeys(self.moves), key=self.moves.count)!r} is listed twice"
            )
        if self.wind is not None and len(self.wind) != width:
            raise InputError(f"wind: it needs one number for each of {width} columns, not {len(self.wind)}")
        if self.sensor_noise and self.sight != "walls":
            raise InputError('sensor_noise: it needs "sight": "walls"')
        self._check_layout(self.rows, "rows")
        for index, change in enumerate(self.changes):
            place = f"changes[{index}]"
            if (len(change.rows), len(change.rows[0])) != self.shape:
                raise InputError(f"{place}.rows: every layout must be {height}×{width}, like the first")
            if any(earlier.at_step == change.at_step for earlier in self.changes[:index]):
                raise InputError(f"{place}.at_step: another change is at step {change.at_step} too")
            self._check_layout(change.rows, f"{place}.rows")
        return self

    def _check_layout(self, rows: list[str], place: str) -> None:
        palette = self.palette
        cells = "".join(rows)
        used = sorted(set(cells), key=cells.index)
        for character in used:
            if character not in palette:
                row, column = divmod(cells.index(character), len(rows[0]))
                raise InputError(
                    f"{place}: cell {row},{column} holds {character!r}, which is not a tile. "
                    f"Define it under tiles, or use one of {' '.join(palette)}"
                )
        for character in used:
            target = palette[character].target
            if target is not None and target not in used:
                raise InputError(f"{place}: tile {character!r} leads to {target!r}, but no cell holds that")
            if target is not None and not palette[target].is_state:
                raise InputError(f"tiles.{character}: it leads to {target!r}, where the agent cannot stand")
        if not any(palette[character].is_state and not palette[character].terminal for character in used):
            raise InputError(f"{place}: there is no cell for the agent to start on")


class Graph(_Common):
    states: Annotated[Named[Named[Outcomes]], Field(min_length=1, max_length=limits.MAX_GRAPH_STATES)]
    start: Annotated[
        Annotated[Name | None, Tag("<one>")] | Annotated[Distribution, Tag("<many>")], _is(dict)
    ] = None
    observations: Named[Named[Distribution]] | None = None
    action_order: Many[Name] | None = None

    @property
    def actions(self) -> list[str]:
        """Those in `action_order`, and then the others as they first appear."""
        used = dict.fromkeys(action for actions in self.states.values() for action in actions)
        listed = [action for action in self.action_order or () if action in used]
        return list(dict.fromkeys([*listed, *used]))

    @property
    def start_chances(self) -> dict[str, float]:
        if self.start is None:
            return {state: 1.0 for state, actions in self.states.items() if actions}
        return {self.start: 1.0} if isinstance(self.start, str) else self.start

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        actions = self.actions
        if not actions:
            raise InputError("states: no state has an action, so there is nowhere to start")
        if len(actions) > limits.MAX_GRAPH_ACTIONS:
            raise InputError(f"states: {len(actions)} action names; the limit is {limits.MAX_GRAPH_ACTIONS}")
        for state, chance in self.start_chances.items():
            self._check_state(state, "start")
            if chance and not self.states[state]:
                raise InputError(f"start: {state!r} is terminal, so no episode can start there")
        for action, seen in (self.observations or {}).items():
            if action not in actions:
                raise InputError(f"observations: {unknown('action', action, actions)}")
            for state in seen:
                self._check_state(state, f"observations.{action}")
        for state, choices in self.states.items():
            report(CHECKING)
            for action, outcomes in choices.items():
                for chance, reached, _ in outcomes:
                    self._check_state(reached, f"states.{state}.{action}")
                    if chance and self.observations and self.states[reached]:
                        self._check_observed(action, reached)
        return self

    def _check_state(self, state: str, place: str) -> None:
        if state not in self.states:
            raise InputError(f"{place}: {unknown('state', state, self.states)}")

    def _check_observed(self, action: str, state: str) -> None:
        if state not in (self.observations or {}).get(action, {}):
            raise InputError(f"observations.{action}: it does not say what is observed in {state!r}")


def read_document(data: object) -> Maze | Graph:
    if not isinstance(data, Mapping):
        raise InputError(f"a world is an object with rows or states, not {data!r:.60}")
    for name in data:
        if name not in Maze.model_fields and name not in Graph.model_fields:
            raise unknown("field", name, Maze.model_fields | Graph.model_fields)
    if ("rows" in data) == ("states" in data):
        raise InputError("a world needs either rows (a maze) or states (a graph), and not both")
    schema, kind = (Maze, "maze") if "rows" in data else (Graph, "graph")
    for name in data:
        if name not in schema.model_fields:
            raise InputError(f"{name}: a {kind} does not have this field")
    return schema.read(data)
