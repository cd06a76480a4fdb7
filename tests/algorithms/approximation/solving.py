"""Whether the likeliest actions reach the goal of a maze without slip, within two moves of the least."""

import bellmaze

BUDGETS = {
    "fitted-q": 20_000,
    "dqn": 40_000,
    "semi-gradient-sarsa": 300_000,
    "reinforce": 1_000_000,
    "qac": 1_000_000,
    "actor-critic": 1_000_000,
}


def moves_to_goal(model, policy):
    s = int(model.dynamics.starts[0])
    for moves in range(model.n_slots):
        if not model.acting[s]:
            return moves
        chances = policy[model.name(s)]
        [(_, s, _)] = model.outcomes(s, model.actions.index(max(chances, key=chances.get)))
    return float("inf")


def solves(world, algorithm, seed, **parameters):
    run = bellmaze.Run(world, algorithm, seed, **parameters).advance(steps=BUDGETS[algorithm])
    found, best = (moves_to_goal(world.model, x.to_dict()["policy"]) for x in (run, bellmaze.solve(world)))
    return found <= best + 2
