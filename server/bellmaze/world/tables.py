"""Between arrays and the `{state: ...}` dictionaries that users read and write."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from pydantic import RootModel

from bellmaze.errors import InputError, unknown, validate
from bellmaze.progress import report
from bellmaze.world.document import Distribution
from bellmaze.world.model import Flags, Floats, Model

PolicyTable = Mapping[str, Mapping[str, float] | str]


class _Policy(RootModel[dict[str, dict[str, Distribution]]]):
    """Wrapped in one more level, so that a fault's place begins with `policy`."""


def uniform(allowed: Flags) -> Floats:
    """[S, A] Equal chances for the marked actions of each state."""
    return allowed / np.maximum(allowed.sum(axis=1, keepdims=True), 1)  # type: ignore[no-any-return]


def read_policy(model: Model, table: PolicyTable) -> Floats:
    """[S, A] The chances of a `{state: {action: probability}}` policy.

    Every state that has a choice must be there, unless the table holds `"*": "random"`. Then the others
    act at random, and entries that do not fit are passed over, so a painted policy outlives an edit.
    """
    lenient = isinstance(table, Mapping) and table.get("*") == "random"
    listed = {state: chances for state, chances in table.items() if state != "*"} if lenient else table
    entries = validate(_Policy, {"policy": listed}).root["policy"]
    policy = uniform(model.allowed)
    missing = model.dynamics.n_legal > 1
    actions = {action: a for a, action in enumerate(model.actions)}
    for state, chances in entries.items():
        report("Reading the policy")
        s = model.index.get(state)
        if s is None:
            if lenient:
                continue
            raise InputError(f"policy: {unknown('state', state, model.index)}")
        if not model.acting[s]:
            continue
        illegal = [
            a for a, p in chances.items() if a not in actions or (p and not model.allowed[s, actions[a]])
        ]
        if illegal:
            if lenient:
                continue
            legal = [action for action, a in actions.items() if model.allowed[s, a]]
            raise InputError(f"policy.{state}: {unknown('action', illegal[0], legal)}")
        row = [chances.get(action, 0.0) for action in actions]
        policy[s] = np.divide(row, sum(row))
        missing[s] = False
    if missing.any() and not lenient:
        count = int(missing.sum())
        others = f" and {count - 1} other states" if count > 1 else ""
        raise InputError(
            f"policy: it does not say what to do in {model.name(int(missing.argmax()))!r}{others}. "
            'Add "*": "random" to act at random there'
        )
    return policy


def plain(numbers: Floats) -> list[Any]:
    """An array as lists for JSON, which has no infinity: those become `"inf"` and `"-inf"`."""
    if np.isfinite(numbers).all():
        return (numbers + 0.0).tolist()  # type: ignore[no-any-return]
    spelt = (numbers + 0.0).astype(object)
    spelt[numbers == np.inf] = "inf"
    spelt[numbers == -np.inf] = "-inf"
    spelt[np.isnan(numbers)] = None
    return spelt.tolist()  # type: ignore[no-any-return]


def plain_number(number: float) -> Any:
    return plain(np.array([number]))[0]


def by_state(names: Sequence[str], values: Floats, shown: Flags) -> dict[str, Any]:
    return dict(zip((names[s] for s in np.flatnonzero(shown).tolist()), plain(values[shown]), strict=True))


def by_action(names: Sequence[str], actions: Sequence[str], table: Floats, shown: Flags) -> dict[str, Any]:
    """`{state: {action: number}}` of the entries marked in `shown`; a state with none is left out."""
    report("Writing the tables")
    result: dict[str, Any] = {}
    states, columns = np.nonzero(shown)
    for s, a, number in zip(states.tolist(), columns.tolist(), plain(table[shown]), strict=True):
        result.setdefault(names[s], {})[actions[a]] = number
    return result
