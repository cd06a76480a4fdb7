"""Worlds by their Gymnasium id, such as FrozenLake8x8-v1."""

import re
from contextlib import closing
from difflib import get_close_matches
from typing import Any, TypeGuard

from bellmaze.errors import InputError
from bellmaze.formats.environment import read_environment

_ID = re.compile(r"(?:[A-Za-z_][\w.]++:)?(?:[\w-]++/)?[\w.-]{1,100}-v\d{1,4}", re.A)
_TABULAR = "gymnasium.envs.toy_text."  # Gymnasium's other environments have no P table


def is_id(text: object) -> TypeGuard[str]:
    return isinstance(text, str) and _ID.fullmatch(text) is not None


def read_built_in(id: str) -> dict[str, Any]:
    """For an id that anyone may have sent. Only Gymnasium's own code runs, and no module is named."""
    from gymnasium import registry  # slow to import

    if id not in registry:
        raise _unknown(id, "Gymnasium itself has no environment named")
    if not str(registry[id].entry_point).startswith(_TABULAR):
        raise InputError(f"{id} is not one of Gymnasium's own environments with a P table of transitions")
    return read_registered(id)


def read_registered(id: str) -> dict[str, Any]:
    """For the user's own program or command. As in `gymnasium.make`, `module:Env-v0` imports the module."""
    import gymnasium  # slow to import

    if ":" not in id and id not in gymnasium.registry:
        raise _unknown(id, "there is no file, preset or Gymnasium environment named")
    try:
        env = gymnasium.make(id, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, TypeError) as error:
        raise InputError(f"Gymnasium cannot make {id}: {error}") from None
    with closing(env):
        return read_environment(env)


def _unknown(id: str, cause: str) -> InputError:
    from gymnasium import registry

    nearest = get_close_matches(id, registry, n=1)
    return InputError(f"{cause} {id!r}" + (f". Did you mean {nearest[0]!r}?" if nearest else ""))
