"""Returning to a long run that was closed, replaced or cut replays only its last steps."""

import json

import pytest

import bellmaze
from bellmaze.runs.checkpoints import Checkpoints
from bellmaze.runs.timeline import Timeline, complete
from bellmaze.web import checkpoint_cache
from bellmaze.web.session import Session
from tests.web.conftest import WORLD, Line

STEPS = 2_000_000


@pytest.fixture(autouse=True)
def steps_made(monkeypatch):
    """The length of every slice. Checkpoints come by steps, so that the machine's speed does not matter."""
    made = []
    advance = Timeline._advance_boards

    def advance_a_little(timeline, steps, *rest):
        made.append(min(steps, 10_000))
        advance(timeline, made[-1], *rest)

    monkeypatch.setattr(Timeline, "_advance_boards", advance_a_little)
    monkeypatch.setattr(Checkpoints, "due", lambda self, step: step >= self.before(step).step + 50_000)
    checkpoint_cache._entries.clear()
    return made


def test_a_reload_goes_on_from_a_cached_checkpoint_and_can_still_rewind(client, steps_made):
    with client.websocket_connect("/api/socket") as socket:
        first = Line(socket).open(seed=77, step=STEPS)
    steps_made.clear()
    session = Session(json.dumps({"world": WORLD | {"name": "Renamed"}, "seed": 77, "step": STEPS}))
    complete(session.replay)
    timeline = session.timeline
    assert (timeline.checksum(), timeline.stage.world.name) == (first["checksum"], "Renamed")
    assert sum(steps_made) < STEPS / 20
    complete(timeline.seeking(900))
    assert timeline.checksum() == bellmaze.Run(WORLD, "q-learning", seed=77).seek(900).timeline.checksum()


@pytest.mark.parametrize("other", [{"seed": 78}, {"edits": [{"at_step": 5, "move": "up"}]}])
def test_another_recipe_does_not_get_it(line, other):
    line.open(step=STEPS)
    line.open()
    session = Session(json.dumps({"world": WORLD, "step": STEPS} | other))
    assert session.timeline.checkpoints.last.step == 0


@pytest.mark.parametrize(
    ("type", "fields"),
    [
        ("restart", {}),
        ("tune", {"parameters": {"initial_value": 3}}),
        ("open", {"experiment": json.dumps({"world": {"rows": ["SG"]}})}),
        ("open", {"experiment": "{"}),
    ],
)
def test_opening_it_again_is_quick_after(line, steps_made, type, fields):
    first = line.open(step=STEPS)
    line.ask(type, **fields)
    steps_made.clear()
    assert line.open(step=STEPS)["checksum"] == first["checksum"]
    assert sum(steps_made) < STEPS / 20


@pytest.mark.parametrize(
    ("type", "fields"), [("restart", {}), ("revise", {"kept": 0, "edits": [], "step": 9, "reached": 9})]
)
def test_revising_back_to_it_is_quick_after(line, steps_made, type, fields):
    move = {"at_step": 5, "move": "up"}
    first = line.open(step=STEPS, edits=[move])
    line.ask(type, **fields)
    steps_made.clear()
    again = line.ask("revise", kept=0, edits=[json.dumps(move)], step=STEPS, reached=STEPS)
    assert again["checksum"] == first["checksum"]
    assert sum(steps_made) < STEPS / 20


def test_the_oldest_entries_give_way_to_the_budget(monkeypatch):
    runs = [bellmaze.Run(WORLD, "q-learning", seed=seed).advance(steps=100_000) for seed in range(3)]
    entries = [checkpoint_cache.entry_for(run.timeline) for run in runs]
    monkeypatch.setattr(checkpoint_cache, "BUDGET", entries[1].size + entries[2].size)
    for entry in [*entries, entries[2]]:
        checkpoint_cache.store(entry)
    assert [entry.recipe.seed for entry in checkpoint_cache._entries] == [1, 2]
