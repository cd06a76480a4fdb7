"""Showing a planner over beliefs, and explaining the backup of a belief."""

import numpy as np

from bellmaze.algorithms.display import Display
from bellmaze.algorithms.display.exhibits import Exhibit, Facts, Focus, Plot, Series, float32s
from bellmaze.algorithms.display.explanation import (
    NEXT,
    OLD,
    REWARD,
    Explanation,
    Mark,
    Node,
    Sum,
    coloured,
    spoken,
    terms,
)
from bellmaze.algorithms.hidden_state.beliefs import Belief, forecast
from bellmaze.algorithms.hidden_state.planning import BeliefPlanner
from bellmaze.algorithms.hidden_state.signals import observation_name, signals_of
from bellmaze.algorithms.hidden_state.vectors import ENDLESS, unbounded
from bellmaze.notation import factor, number
from bellmaze.world.model import Floats, Model

NAMED_STATES = 3
MARKED_STATES = 12
SHOWN_SIGNALS = 3
RULE = terms(
    coloured(OLD, "V(b)"),
    " ← maxₐ [",
    coloured(REWARD, "r(b,a)"),
    " + γ ",
    coloured(NEXT, "Σ P(o|b,a) V(b′)"),
    "]",
)


class BeliefPlannerDisplay(Display):
    algorithm: BeliefPlanner

    def facts(self) -> list[tuple[str, str]]:
        return [("Its estimate for the starting belief", number(self.algorithm.start_value))]

    def exhibits(self, focus: Focus) -> list[Exhibit]:
        caption = "The board shows each state's value to an agent that is sure of being there."
        facts = Facts(title="The plan", caption=caption, facts=self.facts())
        two_states = np.array_equal(self.algorithm.signals.bounds, [0, 2])
        return [self._q_by_belief(), facts] if two_states else [facts]

    def _q_by_belief(self) -> Plot:
        """With two states, all beliefs lie on a line."""
        model = self.algorithm.setting.model
        slots = self.algorithm.signals.members
        x = np.linspace(0, 1, 101)
        q = np.array([self.algorithm.q_of_belief(Belief(slots, np.array([1 - p, p]))) for p in x])
        return Plot(
            title="Each action's value, by belief",
            caption="The agent takes whichever action is on top.",
            x_label=f"belief in {model.name(slots[1])}",
            y_label="Q(b, a)",
            series=[
                Series(name=model.actions[a], x=float32s(x), y=float32s(q[:, a]))
                for a in np.flatnonzero(model.allowed[slots[0]])
            ],
        )


def explain_belief(
    model: Model, belief: Belief, working: Floats, before: float, *, on_trial: bool, kept: bool
) -> Explanation:
    """`working` is [2, A]: each action's expected reward, and the expected value of the next belief."""
    order = np.argsort(-belief.chances, kind="stable")[: np.count_nonzero(belief.chances)]
    slots = belief.slots[order].tolist()
    chances = belief.chances[order]
    shares = [
        f"{number(100 * p)}% {model.name(s)}" for s, p in zip(slots[:NAMED_STATES], chances, strict=False)
    ]
    name = ", ".join(shares + ["…"] * (len(slots) > NAMED_STATES))
    actions = np.flatnonzero(model.allowed[slots[0]]).tolist()
    rewards, v_next = working
    q = unbounded(rewards + model.gamma * v_next)
    target = float(q[actions].max())
    before = float(unbounded(before))
    numbers = terms(f"max({', '.join(number(q[a]) for a in actions)})")
    if on_trial:
        verdict = "It is kept from now on." if kept else "That is no clear gain, so nothing changes."
    else:
        verdict = "" if kept else "That is no gain, so it keeps its plan."
    subject = f"Being sure of {model.name(slots[0])}" if len(slots) == 1 else f"The belief ({name})"
    text = f"{subject} was worth {number(before)}, and its best action gives"
    sums = [
        Sum(
            label=model.actions[a],
            terms=terms(
                coloured(REWARD, rewards[a]),
                f" + {factor(model.gamma)} × ",
                coloured(NEXT, float(unbounded(v_next[a]))),
            ),
            value=_finite(q[a]),
            best=q[a] == target,
        )
        for a in actions
    ]
    return Explanation(
        state=model.name(slots[0]) if len(slots) == 1 else name,
        action=model.actions[actions[int(q[actions].argmax())]],
        before=_finite(before),
        target=_finite(target),
        after=_finite(target if kept else before),
        heading="A belief met on a trial walk" if on_trial else "This update",
        text=f"{text} {spoken(numbers)} = {number(target)}. {verdict}".strip(),
        rule=RULE,
        numbers=numbers if kept else [],
        sums=sums,
        marks=[Mark(slot=s, colour=OLD, label="b") for s in slots[:MARKED_STATES]],
        backup=Node(
            kind="state",
            label="b",
            colour=OLD,
            gather="max",
            children=[_branch(model, belief, a) for a in actions],
        ),
    )


def _finite(x: float) -> float:
    """JSON has no infinity."""
    return float(np.clip(x, -ENDLESS, ENDLESS))


def _branch(model: Model, belief: Belief, a: int) -> Node:
    evidence = forecast(model.dynamics, signals_of(model), belief, a).evidence
    possible = sorted(np.flatnonzero(evidence).tolist(), key=lambda z: -evidence[z])
    leaves = [
        Node(kind="state", label=observation_name(model, z), colour=NEXT, edge=number(evidence[z]))
        for z in possible[:SHOWN_SIGNALS]
    ]
    if len(possible) > SHOWN_SIGNALS:
        leaves.append(Node(kind="gap", label="…"))
    if (ending := 1 - evidence.sum()) > 1e-9:
        leaves.append(Node(kind="terminal", label="end", edge=number(ending)))
    return Node(kind="action", label=model.actions[a], children=leaves)
