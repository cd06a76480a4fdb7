"""Published and independently computed answers for the presets.

published.json lists checks by preset; each preset names its source. `published` tells a printed
figure from one computed by another solver. `sweeps` counts synchronous sweeps from zero.
"""

import json
from pathlib import Path

import pytest

_CHECKS = json.loads(Path(__file__).with_name("published.json").read_bytes())


def checks(keep):
    """(preset, check) parameters for the checks that `keep` accepts."""
    return [
        pytest.param(name, check, id=f"{name}-{i}")
        for name, listed in _CHECKS.items()
        for i, check in enumerate(listed)
        if check["ask"] != "start_value" and keep(check)
    ]


def assert_answers(result, check):
    """`result` is the `to_dict()` of a solution, an evaluation or a run."""
    for state, expected in check["expect"].items():
        if check["ask"] == "best_actions":
            assert set(result["policy"][state]) == set(expected), state
        elif check["ask"] == "q":
            found = {action: result["q"][state][action] for action in expected}
            assert found == pytest.approx(expected, abs=check["tolerance"]), state
        else:
            assert result["values"][state] == pytest.approx(expected, abs=check["tolerance"]), state
