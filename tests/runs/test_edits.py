import pickle
import random

import bellmaze
from bellmaze.runs.edits import Edit, EditLog


def test_a_log_behaves_like_a_list_and_earlier_versions_stay_as_they_were(monkeypatch):
    monkeypatch.setattr("bellmaze.runs.edits.BLOCK", 3)
    rng = random.Random(0)
    versions = [(EditLog(), [])]
    for _ in range(300):
        log, plain = rng.choice(versions[-5:])
        kept = rng.randint(len(plain) // 2, len(plain))
        steps = range(2 * kept, 2 * (kept + rng.randrange(9)), 2)
        new = [Edit(at_step=step, move=rng.choice(["up"] * 9 + ["→"])) for step in steps]
        versions.append((log.spliced(kept, new), plain[:kept] + new))
    for log, plain in versions:
        assert list(log) == [log[index] for index in range(len(log))] == plain
        assert log == EditLog(plain) == pickle.loads(pickle.dumps(log))
        assert log.size == sum(len(edit.model_dump_json().encode()) + 1 for edit in plain)
        step = rng.randrange(40)
        assert log.count_before(step) == sum(edit.at_step < step for edit in plain)
        other, other_plain = rng.choice(versions)
        common = max(count for count in range(len(plain) + 1) if plain[:count] == other_plain[:count])
        assert log.count_common(other) == common


def test_putting_a_graphs_states_in_another_order_keeps_each_states_values():
    states = {"a": {"go": [[1, "b", 1]]}, "b": {"go": [[1, "end", 5]]}, "end": {}}
    world = {"states": states, "start": "a"}
    run = bellmaze.Run(world, "q-learning").advance(steps=40)
    values = run.to_dict()["values"]
    run.edit(world | {"states": dict(reversed(states.items()))})
    for each in (run, bellmaze.restore(run.experiment())):
        assert list(each.world.to_dict()["states"]) == ["end", "b", "a"]
        assert each.to_dict()["values"] == values
    assert list(run.seek(39).world.to_dict()["states"]) == ["a", "b", "end"]
