"""Filling `{word arguments @board}` in a text. Only the words of the vocabulary exist, and nothing is run."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import get_type_hints

from bellmaze.algorithms.display import display_of
from bellmaze.chains.arguments import slot_of
from bellmaze.errors import InputError, unknown
from bellmaze.lessons.moment import Moment
from bellmaze.lessons.readings import VOCABULARY, Action, Actions, Cells, Percent, PolicyValue, Reading, State
from bellmaze.notation import factor, number

_QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'  # a JSON string
PLACEHOLDER = re.compile(rf'\{{\{{|\}}\}}|\{{((?:{_QUOTED}|[^{{}}"])*)\}}')
_TOKEN = re.compile(rf'{_QUOTED}|[^\s"]+')
LISTED = 4  # names of a tie


def fill(text: str, moment: Moment) -> str:
    return _replace(text, lambda placeholder: _filled(placeholder, moment))


def fill_unchanged(text: str, earlier: Moment, later: Moment) -> str:
    """Fills only the placeholders that read the same at both moments. The others become an ellipsis."""

    def unchanged(placeholder: str) -> str:
        with suppress(InputError):  # it has no reading yet, such as the last move before the first one
            if (filled := _filled(placeholder, earlier)) == _filled(placeholder, later):
                return filled
        return "…"

    return _replace(text, unchanged)


def _replace(text: str, filler: Callable[[str], str]) -> str:
    """`{{` and `}}` stand for braces."""
    return PLACEHOLDER.sub(lambda found: found[0][0] if found[1] is None else filler(found[0]), text)


def read(placeholder: str, moment: Moment) -> Reading:
    found = PLACEHOLDER.fullmatch(placeholder.strip())
    if not found or found[1] is None:
        raise InputError(f"should be one placeholder, such as {{after}}, not {placeholder!r:.60}")
    try:
        return _read(_TOKEN.findall(found[1]), moment)
    except InputError as error:
        raise InputError(f"{placeholder:.80}: {error}") from None


def arguments_of(name: str) -> dict[str, object]:
    """What a word takes, and of which type."""
    return {key: kind for key, kind in get_type_hints(VOCABULARY[name]).items() if key not in ("m", "return")}


def as_text(reading: Reading, moment: Moment) -> str:
    if isinstance(reading, Actions | Cells):
        names = reading.names if isinstance(reading, Actions) else list(map(moment.model.name, reading.slots))
        more = [f"{len(names) - LISTED:,} more"] if len(names) > LISTED else []
        return " or ".join(names[:LISTED] + more)
    if isinstance(reading, PolicyValue):
        return reading.evaluation.text
    if isinstance(reading, int):
        return f"{reading:,}".replace("-", "−")
    return f"{reading:.3g}%" if isinstance(reading, Percent) else number(reading)


def _filled(placeholder: str, moment: Moment) -> str:
    reading = read(placeholder, moment)
    # γ = 0.9999 must not be rounded to 1.
    if isinstance(reading, float) and _TOKEN.findall(placeholder[1:-1])[0] == "parameter":
        return factor(reading).replace("-", "−")
    return as_text(reading, moment)


def _read(tokens: list[str], moment: Moment) -> Reading:
    moment.budget.charge()
    name, *given = tokens or [""]
    if name not in VOCABULARY:
        raise InputError(f"{unknown('placeholder', name, VOCABULARY)} For a plain brace, write it twice")
    if given and given[-1].startswith("@"):
        moment = moment.on_board(_count(given.pop()[1:]) - 1)
    wanted = arguments_of(name)
    if len(given) != len(wanted):
        raise InputError(f"write it as {{{' '.join([name, *map(str.upper, wanted)])}}}")
    arguments: list[object] = []
    model = moment.model
    state = 0
    for token, kind in zip(given, wanted.values(), strict=True):
        text = json.loads(token) if token.startswith('"') else token
        if kind is State:
            arguments.append(state := slot_of(model, text))
        elif kind is Action:
            legal = {action: a for a, action in enumerate(model.actions) if model.allowed[state, a]}
            if text not in legal:
                raise unknown("action", text, legal)
            arguments.append(legal[text])
        else:
            arguments.append(_count(text) if kind is int else text)
    with display_of(moment.board).at_update(moment.shown_update):
        return VOCABULARY[name](moment, *arguments)


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", text):
        raise InputError(f"{text!r:.60} should be a whole number below a million")
    return int(text)
