import bellmaze
from bellmaze.runs.experiment import Experiment, Method
from bellmaze.runs.monitor import Monitor, Until
from bellmaze.runs.timeline import Timeline, complete


def test_a_run_that_waits_for_one_board_stops_soon_after_that_has_converged():
    world = bellmaze.load("tiger").to_dict()
    timeline = Timeline(Experiment(world=world, algorithm="sarsa", rivals=[Method(algorithm="qmdp")]))
    complete(Monitor(timeline).running(Until(rounds=2000, board=1)))
    alone = bellmaze.Run("tiger", "qmdp").advance(sweeps=2000)
    assert timeline.boards[1].finished
    assert 0 <= timeline.step - alone.to_dict()["steps"] < 100
