"""Gymnasium environments, and any other objects, that have a `P` table.

The table becomes a maze if some maze compiles to exactly the same outcomes. Otherwise it becomes a graph.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from bellmaze.errors import InputError
from bellmaze.world.limits import MAX_NAME
from bellmaze.world.world import World

Outcome = tuple[float, str, float, bool]  # probability, next state, reward, terminated
Table = dict[str, dict[str, list[Outcome]]]
Json = dict[str, Any]
MOVE_ORDERS = {"frozenlake": ["left", "down", "right", "up"], "cliffwalking": ["up", "right", "down", "left"]}


def read_environment(env: Any) -> Json:
    inner = getattr(env, "unwrapped", env)
    if isinstance(getattr(inner, "world", None), World):
        return dict(inner.world.to_dict())
    spec = getattr(env, "spec", None)
    name = spec.id if spec else type(inner).__name__
    if not hasattr(inner, "P"):
        raise InputError(f"{name} has no P table of transitions, so its rules cannot be read")
    table = _table(inner.P)
    start = _start(inner, table)
    common = {"name": name[:MAX_NAME], "step_limit": spec.max_episode_steps if spec else None}
    letters = np.asarray(getattr(inner, "desc", ()), str)
    shape = getattr(inner, "shape", letters.shape)
    guesses = (
        _candidate_mazes(table, start, shape, letters.ravel().tolist()) if isinstance(shape, tuple) else []
    )
    maze = next((maze for maze in guesses if _matches(maze, table, start)), None)
    return common | (maze or _graph(table, start))


def _entries(listing: Any) -> Iterable[tuple[str, Any]]:
    """The named entries of a list or a dict, sorted by key if the keys are integers."""
    pairs = listing.items() if isinstance(listing, Mapping) else list(enumerate(listing))
    numbered = all(isinstance(key, int | np.integer) for key, _ in pairs)
    return [(state_name(key), entry) for key, entry in (sorted(pairs) if numbered else pairs)]


def state_name(key: Any) -> str:
    return ",".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _table(P: Any) -> Table:
    table: Table = {}
    place = "P"
    try:
        for state, actions in _entries(P):
            table[state] = {}
            place = f"P[{state}]"
            for action, listed in _entries(actions):
                place = f"P[{state}][{action}]"
                if outcomes := [(float(p), state_name(to), float(r), bool(e)) for p, to, r, e in listed if p]:
                    table[state][action] = outcomes
    except (TypeError, ValueError):
        raise InputError(
            f"{place}: P[state][action] should list (probability, next state, reward, terminated)"
        ) from None
    return table


def _is_terminal(table: Table, state: str) -> bool:
    """Whether every action stays in `state`, pays 0 and terminates."""
    return all(o[1:] == (state, 0, True) for outcomes in table[state].values() for o in outcomes)


def _start(inner: Any, table: Table) -> dict[str, float]:
    """The start distribution. It is empty if the environment has none."""
    weights = getattr(inner, "initial_state_distrib", getattr(inner, "isd", None))
    pairs = [] if weights is None else zip(table, np.ravel(weights).tolist(), strict=False)
    chances = {state: p for state, p in pairs if p > 0 and not _is_terminal(table, state)}
    total = math.fsum(chances.values())
    return {state: p / total for state, p in chances.items()}


def _graph(table: Table, start: dict[str, float]) -> Json:
    """The table as a graph. An outcome that terminates in a non-terminal state leads to a new one, `end`."""
    non_terminal = {state for state in table if not _is_terminal(table, state)}
    end = "end"
    while end in non_terminal:
        end += "'"
    states = {
        state: {
            action: [
                [p, end if terminated and to in non_terminal else to, r] for p, to, r, terminated in outcomes
            ]
            for action, outcomes in actions.items()
            if state in non_terminal
        }
        for state, actions in table.items()
    }
    if any(o[1] == end for actions in states.values() for outcomes in actions.values() for o in outcomes):
        states[end] = {}
    return {"states": states, "start": start or None}


def _candidate_mazes(
    table: Table, start: dict[str, float], shape: tuple[int, ...], letters: list[str]
) -> list[Json]:
    """Mazes that the table may be, as a lake or a cliff walk. Cells that are never entered are the cliff."""
    if len(shape) != 2 or list(table) != list(map(str, range(math.prod(shape)))):
        return []
    moves = [outcomes for s in table if not _is_terminal(table, s) for outcomes in table[s].values()]
    outcomes = [outcome for listed in moves for outcome in listed]
    steps = [r for _, _, r, terminated in outcomes if not terminated] or [0.0]
    paid = {to: r for _, to, r, terminated in outcomes if terminated}
    entered = {to for _, to, _, _ in outcomes} if min(steps) < max(steps) else table
    cells = dict.fromkeys(table, "C") | dict.fromkeys(entered, ".") | dict.fromkeys(start, "S")
    cells |= dict.fromkeys(paid, "G")
    cells |= {state: letter for state, letter in zip(table, letters, strict=False) if letter in ("G", "H")}
    pay = {cells[state]: r for state, r in paid.items()}
    tiles = {
        "G": {"reward": pay.get("G", 1), "terminal": True},
        "H": {"reward": pay.get("H", 0), "terminal": True},
        "C": {"reward": min(steps), "send_to": "S"},
    }
    text = "".join(cells[state] for state in table)
    width = int(shape[1])
    maze = {
        "rows": [text[i : i + width] for i in range(0, len(text), width)],
        "tiles": {character: tile for character, tile in tiles.items() if character in text},
        "step_reward": max(steps),
        # In both environments, the first outcome of a slippery move is a slip to one side.
        "slip": 2 * moves[0][0][0] if moves and len(moves[0]) > 1 else 0,
    }
    return [maze | {"moves": order} for order in MOVE_ORDERS.values()]


def _matches(maze: Json, table: Table, start: dict[str, float]) -> bool:
    try:
        model = World(maze).model
    except InputError:
        return False
    # With no known start, episodes may begin anywhere, so every state must be on the board.
    if not start and any(not model.acting[int(state)] and not _is_terminal(table, state) for state in table):
        return False
    if start and not np.allclose(model.start[:-1], [start.get(state, 0) for state in table], 0, 1e-12):
        return False
    for s in np.flatnonzero(model.acting).tolist():
        actions = table[str(s)]
        if list(actions) != ["0", "1", "2", "3"]:
            return False
        for a, outcomes in enumerate(actions.values()):
            balance: dict[tuple[str, float, bool], float] = defaultdict(float)
            for p, to, r, terminated in outcomes:
                balance[to, r, terminated] += p
            for p, slot, r in model.outcomes(s, a):
                balance[str(slot), r, not model.acting[slot]] -= p
            if not all(abs(p) <= 1e-12 for p in balance.values()):
                return False
    return True
