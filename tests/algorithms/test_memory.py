"""Agent states that remember past steps."""

import pytest

from bellmaze import InputError, Run
from bellmaze.algorithms.core import memory
from bellmaze.algorithms.core.agent import ONGOING
from bellmaze.algorithms.display import display_of
from bellmaze.algorithms.display.learner import states_met

ROOM = {"rows": ["S....", ".....", ".....", "....G"], "step_limit": 30}
# The first step shows which door pays, and the second hides it again.
DOORS = {
    "states": {
        "start": {"look": [[0.5, "sign left", 0], [0.5, "sign right", 0]]},
        "sign left": {"walk": [[1, "left pays", 0]]},
        "sign right": {"walk": [[1, "right pays", 0]]},
        "left pays": {"left": [[1, "end", 1]], "right": [[1, "end", -1]]},
        "right pays": {"left": [[1, "end", -1]], "right": [[1, "end", 1]]},
        "end": {},
    },
    "start": "start",
    "observations": {
        "look": {"sign left": {"L": 1}, "sign right": {"R": 1}},
        "walk": {"left pays": {"doors": 1}, "right pays": {"doors": 1}},
        "left": {"end": {"out": 1}},
        "right": {"end": {"out": 1}},
    },
}


def test_a_state_is_the_last_steps_and_the_observation():
    run = Run({"rows": ["S..G"]}, "q-learning", memory=2)
    board = run.timeline.boards[0]
    names = [
        board.space.name(board.status["s"]),
        *(run.drive(a) and board.space.name(board.status["s"]) for a in ["up", "right", "right", "right"]),
    ]
    assert names == ["0,0", "0,0 —up→ 0,0", "0,0 —up→ 0,0 —right→ 0,1", "0,0 —right→ 0,1 —right→ 0,2", "0,0"]
    assert states_met(board) == 4
    assert list(run.to_dict()["q"]) == names[:4]
    assert board.setting.space.name(board.setting.space.of_slot[2]) == names[3]


def test_a_growing_table_agrees_with_a_dictionary_of_histories():
    run, Q, past = Run(ROOM, "q-learning", memory=3, alpha=0.5, epsilon=0.5), {}, ()
    board, model = run.timeline.boards[0], run.world.model
    for _ in range(1500):
        run.advance()
        step = display_of(board).last_step
        here, action, there = (
            model.name(step["true_state"]),
            model.actions[step["a"]],
            model.name(step["true_state_next"]),
        )
        row = Q.setdefault("".join(past) + here, dict.fromkeys(model.actions, 0))
        past = (*past, f"{here} —{action}→ ")[-3:]
        ahead = max(Q.get("".join(past) + there, {"": 0}).values())
        row[action] += 0.5 * (step["r"] + 0.9 * ahead - row[action])
        past = past if step["end"] == ONGOING else ()
    found = run.to_dict()["q"]
    assert len(Q) > 4 * memory.FIRST_ROWS
    assert {state: found[state] for state in Q} == Q


@pytest.mark.parametrize("name", ["q-learning", "sarsa", "mc-control", "dyna-q", "prioritized-sweeping"])
def test_one_step_of_memory_tells_the_doors_apart(name):
    def late_return(steps):
        run = Run(DOORS, name, memory=steps, epsilon=0.1).advance(episodes=1000)
        return sum(run.to_dict()["returns"][500:]) / 500

    assert late_return(0) < 0.2 < 0.8 < late_return(1)


def test_a_full_table_stops_with_a_message_and_can_be_rewound():
    run = Run(ROOM | {"step_limit": 1000}, "q-learning", memory=32, epsilon=1)
    with pytest.raises(InputError, match=r"memory: .* 250,000 states"):
        run.advance(steps=10**7)
    assert run.timeline.boards[0].steps == run.steps
    fresh = Run(run.world, "q-learning", memory=32, epsilon=1).advance(steps=100)
    assert run.seek(100).to_dict() == fresh.to_dict()


def test_a_rewind_keeps_the_setting_and_a_twin_gets_its_own():
    run = Run(ROOM, "sarsa", memory=1).advance(steps=500)
    board = run.timeline.boards[0]
    setting, before = board.setting, run.to_dict()
    assert run.timeline.shadow().boards[0].setting.space.real.sum() == 1
    assert run.to_dict() == before
    assert run.seek(3) and board.setting is setting
