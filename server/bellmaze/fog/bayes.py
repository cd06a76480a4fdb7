"""One update of a belief, spelled out."""

import numpy as np
from pydantic import BaseModel

from bellmaze.algorithms.hidden_state.beliefs import Belief, Forecast, likelihood
from bellmaze.algorithms.hidden_state.signals import START, observation_name, signals_of
from bellmaze.notation import number
from bellmaze.world.model import Model
from bellmaze.world.sight import NOTHING

LISTED = 8


class BayesRow(BaseModel):
    """One state's line of the working: predicted × likelihood ÷ evidence = posterior."""

    state: str
    prior: float | None  # before the action; there is none at the start
    predicted: float
    likelihood: float
    posterior: float


class BayesUpdate(BaseModel):
    action: str | None
    observation: str
    evidence: float  # the chance of that observation
    suspects: list[BayesRow]  # the likeliest states, in that order
    unlisted: int
    text: str


def explain_update(
    model: Model, prior: Belief | None, a: int, forecast: Forecast, z: int, belief: Belief
) -> BayesUpdate:
    signals = signals_of(model)
    seen = observation_name(model, z)
    evidence = float(forecast.evidence[z])
    before = prior.spread(model.n_slots) if prior else None
    after = belief.spread(model.n_slots)
    reached = np.flatnonzero(forecast.predicted)
    # The likeliest now. Among those that are ruled out, the ones that were likeliest before.
    order = np.lexsort((-forecast.predicted[reached].round(12), -after[reached].round(12)))
    listed = reached[order[:LISTED]]
    suspects = [
        BayesRow(
            state=model.name(s),
            prior=None if before is None else before[s],
            predicted=forecast.predicted[s],
            likelihood=likelihood(signals, a, s, z),
            posterior=after[s],
        )
        for s in listed.tolist()
    ]
    best = suspects[0]
    moment = "At the start" if a == START else f"After {model.actions[a]}"
    observed = "nothing" if seen == NOTHING else f"“{seen}”, which had a chance of {number(evidence)}"
    working = f"{number(best.predicted)} × {number(best.likelihood)} ÷ {number(evidence)}"
    return BayesUpdate(
        action=None if a == START else model.actions[a],
        observation=seen,
        evidence=evidence,
        suspects=suspects,
        unlisted=len(reached) - len(listed),
        text=f"{moment} it observed {observed}. "
        f"Its belief in {best.state} is now {working} = {number(best.posterior)}.",
    )
