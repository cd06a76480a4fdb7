import json

import numpy as np
import pytest

import bellmaze
from bellmaze import InputError
from bellmaze.runs.timeline import complete
from bellmaze.web.fog.page import FogPage
from bellmaze.web.session import Session


def page_of(world, fog, page="fog", **fields):
    view = {"page": page, "fog": fog}
    session = Session(json.dumps({"world": bellmaze.load(world).to_dict(), "view": view} | fields))
    complete(session.replay)
    return FogPage(session)


def test_other_pages_get_nothing():
    assert page_of("tiger", {}, page="board").render() is None


def test_cells_that_look_alike_share_a_mark():
    fog = page_of("aliased-gridworld", {}).render()
    assert [fog.marks[int(n)] for n in np.frombuffer(fog.looks, "<f4")[:5]] == list("abcbd")


def test_a_walk_is_the_same_however_it_was_reached():
    shown = page_of("foggy-lecture-maze", {"seed": 4})
    for moves in ["up"], ["up", "left", "up"], ["up", "down"], ["up", "down", "fly", "up"]:
        fresh = page_of("foggy-lecture-maze", {"seed": 4, "moves": moves})
        shown.session.view = fresh.session.view
        assert shown.render() == fresh.render()
    assert [sighting.action for sighting in shown.render().walk.story.sightings] == [None, "up", "down"]


@pytest.mark.parametrize("step", [0, 1, 7, 300])
def test_the_end_of_the_history_spells_the_state(step):
    mind = page_of("foggy-lecture-maze", {"tab": "state"}, parameters={"memory": 2}, step=step).render().mind
    first, *later = mind.story.sightings[-3:]
    assert mind.name == first.observation + "".join(f" —{s.action}→ {s.observation}" for s in later)
    assert mind.possible == 16 + 16 * 64 + 16 * 64**2


def test_a_full_table_says_so():
    shown = page_of("foggy-lecture-maze", {"tab": "state"}, parameters={"memory": 12})
    assert not shown.render().mind.full
    with pytest.raises(InputError, match="limit of 250,000 states"):
        complete(shown.session.timeline.advancing(10**6))
    assert shown.render().mind.full


def test_a_huge_world_is_not_walked():
    fog = page_of({"rows": ["." * 300] * 300}, {}).render()
    assert fog.walk is None
    assert "50,000 cells" in fog.obstacle
