"""Long work ends at its next report once its job is called off, and can be done afterwards."""

import pytest

import bellmaze
from bellmaze.chains import markov
from bellmaze.formats import read
from bellmaze.progress import Job, Stopped
from tests.chains.test_page import viewer
from tests.formats.test_pomdp import TIGER

LAKE = {"rows": ["S..", ".H.", "..G"], "tiles": {"H": {"terminal": True}}, "slip": 0.2, "step_reward": 0}


class Fuse(Job):
    """Called off after some reports."""

    def __init__(self, reports):
        super().__init__()
        self.left = reports

    def raise_if_stopped(self):
        self.left -= 1
        self.stopped = self.left < 0
        super().raise_if_stopped()


def solving(gamma, policy):
    world = bellmaze.load(LAKE | {"gamma": gamma})
    return lambda: bellmaze.evaluate(world, policy).to_dict()


def looking(**view):
    look = viewer(LAKE)
    return lambda: look(**view)


WORK = {
    "solve": lambda: solving(0.9, "optimal"),
    "solve without a discount": lambda: solving(1, "optimal"),
    "evaluate": lambda: solving(1, "random"),
    "pomdp": lambda: lambda: read(TIGER).to_dict(),
    "grid": lambda: lambda: read("S.#\n..G").to_dict(),
    "graph": lambda: lambda: read('{"states": {"a": {"go": [[1, "a", 0]]}}}').to_dict(),
    "chain": lambda: bellmaze.chain(bellmaze.load(LAKE)).to_dict,
    "distribution": lambda: looking(tab="distribution", time=45),
    "path": lambda: looking(tab="path"),
    "values": lambda: looking(tab="values"),
    "tree": lambda: looking(tab="tree", depth=9),
}


@pytest.mark.parametrize("name", WORK)
def test_work_that_was_abandoned_gives_the_same_when_taken_up_again(name):
    counting = Fuse(10**6)
    expected = counting.run(WORK[name]())
    reports = 10**6 - counting.left
    assert counting.doing
    for after in {0, reports // 3, reports // 2, reports - 1}:
        work = WORK[name]()
        with pytest.raises(Stopped):
            Fuse(after).run(work)
        assert work() == expected


def test_reports_do_not_change_a_sampled_path(monkeypatch):
    chain = bellmaze.chain(bellmaze.load(LAKE), restart=True)
    expected = chain.sample(100)
    monkeypatch.setattr(markov, "SLICE_OUTCOMES", 50)
    assert chain.sample(100) == expected
