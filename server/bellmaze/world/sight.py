"""What the agent observes in each state."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bellmaze.world.document import Graph, Maze, Radius
from bellmaze.world.model import Flags, Sensors, Sight

SIDES = ("up", "down", "left", "right")
NOTHING = "(nothing)"


def maze_sight(maze: Maze, codes: NDArray[np.uint32], walls: Flags) -> Sight:
    """`codes` holds the character of each cell. Beyond the edge, the agent sees wall."""
    if maze.fully_observed or maze.sight == "position":
        return _full_sight(codes.size + 1)
    if isinstance(maze.sight, Radius):
        names, seen = _windows(codes, maze.sight.radius)
    elif maze.sight == "walls":
        names, seen = _blocked_sides(walls)
    else:
        names = [NOTHING]
        seen = np.zeros(codes.size, np.intp)
    readings = [_misread(o, maze.sensor_noise) for o in range(len(names))]
    source = np.append(seen, 0)
    return _sight(source[None], readings, names, source)


def graph_sight(graph: Graph) -> Sight:
    if graph.fully_observed or not graph.observations:
        return _full_sight(len(graph.states))
    slots = {state: s for s, state in enumerate(graph.states)}
    actions = graph.actions
    observations = {NOTHING: 0}
    source = np.zeros((len(actions) + 1, len(slots)), np.intp)
    typical = np.zeros(len(slots), np.intp)
    readings = [{0: 1.0}]
    for action, by_state in reversed(graph.observations.items()):
        for state, chances in by_state.items():
            total = math.fsum(chances.values())
            reading = {
                observations.setdefault(o, len(observations)): p / total for o, p in chances.items() if p
            }
            source[actions.index(action), slots[state]] = len(readings)
            typical[slots[state]] = max(reading, key=reading.__getitem__)
            readings.append(reading)
    return _sight(source, readings, list(observations), typical)


def _blocked_sides(walls: Flags) -> tuple[list[str], NDArray[np.intp]]:
    around = np.pad(walls, 1, constant_values=True).astype(np.intp)
    seen = around[:-2, 1:-1] + 2 * around[2:, 1:-1] + 4 * around[1:-1, :-2] + 8 * around[1:-1, 2:]
    blocked = ["+".join(side for bit, side in enumerate(SIDES) if o >> bit & 1) for o in range(16)]
    return [f"walls {sides}" if sides else "no walls" for sides in blocked], seen.ravel()


def _windows(codes: NDArray[np.uint32], radius: int) -> tuple[list[str], NDArray[np.intp]]:
    side = 2 * radius + 1
    views = sliding_window_view(np.pad(codes, radius, constant_values=ord("#")), (side, side))
    texts = np.ascontiguousarray(views).reshape(codes.size, -1).view(f"U{side * side}").ravel()
    distinct, seen = np.unique(texts, return_inverse=True)
    return ["/".join(text[i : i + side] for i in range(0, side * side, side)) for text in distinct], seen


def _misread(o: int, noise: float) -> dict[int, float]:
    """The readings of observation `o` when each of its four bits may flip."""
    if not noise:
        return {o: 1.0}
    chances = {o ^ f: math.prod(noise if f >> bit & 1 else 1 - noise for bit in range(4)) for f in range(16)}
    return {seen: p for seen, p in chances.items() if p}


def _sight(
    source: NDArray[np.intp], readings: list[dict[int, float]], names: list[str], typical: NDArray[np.intp]
) -> Sight:
    sensors = Sensors(
        not names,
        source.astype(np.int32),
        np.cumsum([0, *map(len, readings)], dtype=np.int32),
        np.array([o for reading in readings for o in reading], np.int32),
        np.array([p for reading in readings for p in reading.values()], np.float64),
    )
    return Sight(sensors, names, typical.astype(np.int32))


def _full_sight(n_slots: int) -> Sight:
    return _sight(np.zeros((1, 0), np.intp), [], [], np.arange(n_slots))
