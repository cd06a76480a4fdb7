"""What the agent observes, in mazes and in graphs."""

from pytest import approx, mark

from bellmaze import World, load


def observed(world, state, action=None):
    """{observation: probability} on arriving in `state`, by `action` or at the start."""
    model = world.model
    sensors, names, _ = model.sight
    source = sensors.source[model.actions.index(action) if action else -1, model.index[state]]
    return {
        names[sensors.observation[k]]: sensors.prob[k]
        for k in range(sensors.first[source], sensors.first[source + 1])
    }


def test_by_default_the_agent_sees_its_state():
    assert World({"rows": ["S.G"]}).model.sight.sensors.sees_state
    assert World({"states": {"a": {"go": [[1, "a", 0]]}}}).model.sight.sensors.sees_state


def test_no_sight():
    world = World({"rows": ["S.G"], "sight": "none"})
    assert not world.model.sight.sensors.sees_state
    assert observed(world, "0,0") == observed(world, "0,1") == {"(nothing)": 1}


def test_walls_include_the_edge_but_not_a_cliff():
    world = World({"rows": ["S..#", "...C", "#..G"], "tiles": {"C": {"send_to": "S"}}, "sight": "walls"})
    assert observed(world, "0,0") == {"walls up+left": 1}
    assert observed(world, "0,2") == {"walls up+right": 1}
    assert observed(world, "1,0") == observed(world, "2,1") == {"walls down+left": 1}
    assert observed(world, "1,1") == observed(world, "1,2") == {"no walls": 1}


def test_noise_flips_each_side_independently():
    world = World({"rows": ["S.", ".G"], "sight": "walls", "sensor_noise": 0.1})
    chances = observed(world, "0,0")
    assert (len(chances), sum(chances.values())) == (16, approx(1))
    assert chances["walls up+left"] == approx(0.6561)
    assert chances["walls up"] == approx(0.0729)
    assert chances["no walls"] == approx(0.0081)
    assert chances["walls down+right"] == approx(0.0001)
    assert observed(world.replace(sensor_noise=1), "0,0") == {"walls down+right": 1}


def test_radius_shows_the_tiles_around():
    world = World({"rows": ["S....", "R...G"], "sight": {"radius": 1}})
    assert observed(world, "0,0") == {"###/#S./#R.": 1}
    assert observed(world, "0,3") == {"###/.../..G": 1}
    assert observed(world.replace(sight={"radius": 0}), "1,0") == {"R": 1}


def test_a_graph_is_observed_by_action_and_not_before_the_first():
    world = World(
        {
            "states": {"a": {"look": [[1, "a", 0]], "go": [[1, "b", 0]]}, "b": {"go": [[1, "a", 0]]}},
            "observations": {
                "look": {"a": {"dark": 0.3, "lit": 0.7, "never": 0}},
                "go": {"a": {"dark": 1}, "b": {"lit": 1}},
            },
        }
    )
    assert observed(world, "a") == {"(nothing)": 1}
    assert observed(world, "a", "look") == approx({"dark": 0.3, "lit": 0.7})
    assert observed(world, "a", "go") == {"dark": 1}
    assert observed(world, "b", "go") == {"lit": 1}


@mark.parametrize("name", ["tiger", "foggy-lecture-maze"])
def test_a_fully_observed_world_shows_its_state_and_keeps_its_fog(name):
    foggy = load(name)
    lifted = foggy.replace(fully_observed=True)
    assert lifted.model.sight.sensors.sees_state
    assert lifted.to_dict() == foggy.to_dict() | {"fully_observed": True}
    assert lifted.replace(fully_observed=False).model.sight.names == foggy.model.sight.names
