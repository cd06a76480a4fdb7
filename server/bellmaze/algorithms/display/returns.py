"""Explaining an update toward a return G of many steps, which runs up to the last step made."""

import numpy as np

from bellmaze.algorithms.core.agent import TERMINATED, TRUNCATED
from bellmaze.algorithms.core.arrays import Record, Records
from bellmaze.algorithms.core.monte_carlo import MonteCarlo
from bellmaze.algorithms.core.n_step import NStep
from bellmaze.algorithms.display.base import shows
from bellmaze.algorithms.display.digits import extra_digits
from bellmaze.algorithms.display.explanation import (
    NEXT,
    REWARD,
    Explanation,
    Formula,
    Gather,
    Mark,
    Node,
    Sum,
    Term,
    coloured,
    terms,
)
from bellmaze.algorithms.display.learner import LearnerDisplay
from bellmaze.algorithms.display.one_step import (
    MOST_MARKS,
    choice_of,
    estimate_mark,
    explain_update,
    explain_waiting,
    last_mark,
    last_node,
    root_node,
)
from bellmaze.notation import factor, number
from bellmaze.world.model import Flags

# Of a long return, so many steps are spelled out at its beginning and at its end.
HEAD = 4
TAIL = 2
UNTIL_THE_END = "nothing is learned until the episode is over and its returns are known"
ENDINGS = {TERMINATED: " to the end", TRUNCATED: " to the cut and the estimate there"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@shows(MonteCarlo)
class MonteCarloDisplay(LearnerDisplay):
    def explain(self, update: int) -> Explanation:
        explanation = explain_return(self, update, "mean" if self.algorithm.learns_q else "")
        explanation.heading = f"Back at t = {self.updates[update]['t']:,}"
        return explanation

    def explain_idle(self) -> Explanation:
        return explain_waiting(self, UNTIL_THE_END)

    def counted(self) -> Flags | None:
        if self.last_setting.parameters.visit == "every":
            return None
        _, steps = self.algorithm.episode()
        entries = steps["s"]
        if self.algorithm.learns_q:
            entries = entries * len(self.last_setting.space.actions) + steps["a"]
        t = np.arange(len(steps))
        first_visit = np.full(entries.max(initial=0) + 1, len(steps))
        np.minimum.at(first_visit, entries, t)
        return np.asarray(first_visit[entries] == t)


@shows(NStep)
class NStepDisplay(LearnerDisplay):
    def explain(self, update: int) -> Explanation:
        return explain_return(self, update)

    def explain_idle(self) -> Explanation:
        return explain_waiting(self, f"an update has to wait for {self.last_setting.parameters.n:,} rewards")


def explain_return(display: LearnerDisplay, index: int, gather: Gather = "") -> Explanation:
    """`gather` is how the estimate at the end of the return combines the actions there."""
    update = display.updates[index]
    begin, episode = display.algorithm.episode()
    steps = episode[update["t"] - begin :]
    first = steps[0]
    last = steps[-1]
    G = update["target"]
    branches = _recorded_branches(display, index)

    explanation = explain_update(display, update, return_target(update))
    gamma = display.last_setting.model.gamma
    if len(branches):
        explanation.sums = _level_by_level(gamma, update, steps, branches)
    else:
        explanation.sums = _term_by_term(gamma, update, steps)

    start = f"{explanation.action} in {explanation.state}" if explanation.action else explanation.state
    span = "1 step" if len(steps) == 1 else f"{len(steps):,} steps"
    ending = ENDINGS.get(last["end"], " and the estimate after that")
    explanation.text = (
        f"From {start}, {span}{ending} gave the return G = {number(G)}, "
        f"so its value becomes {explanation.equation}."
    )
    explanation.choice = choice_of(first)
    end = last_mark(display, update, gather)
    if last["end"] == TERMINATED:
        end.label = "end"
    explanation.marks = [estimate_mark(display, update, first["true_state"]), end]
    explanation.mark(Mark(slot=slot, colour=REWARD) for slot in steps["true_state"][:MOST_MARKS].tolist())
    below = _chain(display, steps, last_node(display, update, gather), branching=len(branches) > 0)
    explanation.backup = root_node(display, update, first["a"], below)
    return explanation


def return_target(update: Record) -> Formula:
    """G"""
    G = update["target"]
    extra = extra_digits(update, (1, G))
    return Formula([coloured(REWARD, "G")], [coloured(REWARD, G, extra)], extra)


def _recorded_branches(display: LearnerDisplay, index: int) -> Records:
    """What `record_branch` kept of an update, from the top down."""
    learner = display.algorithm
    branches = learner.state.branches[index : index + 1].ravel()
    return np.extract(branches["step"] == learner.steps, branches)


def _term_by_term(gamma: float, update: Record, steps: Records) -> list[Sum]:
    """G as the discounted sum of the rewards and the bootstrap.

    Where the target is something else, what it differs by is named, so that the line is true of any method.
    """

    def plus(k: int) -> str:
        """The operator and the discount before the k-th term."""
        if gamma == 1:
            return " + "
        power = str(k).translate(_RAISED) if k > 1 else ""
        return f" + {factor(gamma)}{power} × "

    parts: list[str | Term] = [coloured(REWARD, steps[0]["r"])]
    for k in _shown(len(steps))[1:]:
        parts += [" + …"] if k is None else [plus(k), coloured(REWARD, steps[k]["r"])]
    addends = steps["r"]
    if steps[-1]["end"] != TERMINATED:
        parts += [plus(len(steps)), coloured(NEXT, update["bootstrap"])]
        addends = np.append(addends, update["bootstrap"])

    G = update["target"]
    discounted = gamma ** np.arange(len(addends)) * addends
    plain = discounted.sum()
    if abs(G - plain) <= 1e-9 * np.abs(discounted).sum() + 1e-300:
        return [Sum(label="G", terms=terms(*parts), value=G)]
    return [
        Sum(label="discounted sum", terms=terms(*parts), value=plain),
        Sum(
            label="G, with the method's correction",
            terms=terms(plain, " + ", G - plain),
            value=G,
        ),
    ]


def _level_by_level(gamma: float, update: Record, steps: Records, branches: Records) -> list[Sum]:
    """A line G = r + γ [rest + weight × G₁] for each recorded level, and one for a last step after them."""
    lines = []
    label = "G"
    G = update["target"]
    for k, branch in enumerate(branches):
        onward = terms(coloured(NEXT, branch["rest"]), f" + {factor(branch['weight'])} × ", branch["G"])
        line = terms(coloured(REWARD, steps[k]["r"]), f" + {factor(gamma)} [", *onward, "]")
        lines.append(Sum(label=label, terms=line, value=G))
        label = f"G{k + 1}".translate(_LOWERED)
        G = branch["G"]
    if len(steps) == len(branches) + 1:
        last_update = update.copy()
        last_update["target"] = G
        *working, last_line = _term_by_term(gamma, last_update, steps[-1:])
        last_line.label = last_line.label.replace("G", label)
        lines += [*working, last_line]
    return lines


def _shown(length: int) -> list[int | None]:
    """Which steps to spell out. None stands for those passed over."""
    if length <= HEAD + TAIL + 1:
        return [*range(length)]
    return [*range(HEAD), None, *range(length - TAIL, length)]


def _chain(display: LearnerDisplay, steps: Records, foot: Node, *, branching: bool) -> Node:
    """The states and actions after the first step, one below the other. `branching` adds those not taken."""
    model = display.last_setting.model
    node = foot
    for k in reversed(_shown(len(steps))[1:]):
        if k is None:
            node = Node(kind="gap", label=f"{len(steps) - HEAD - TAIL:,} steps", children=[node])
            continue
        step = steps[k]
        actions = np.flatnonzero(model.allowed[step["true_state"]]) if branching else [step["a"]]
        children = [
            Node(kind="action", label=model.actions[a], children=[node])
            if a == step["a"]
            else Node(kind="action", label=model.actions[a], colour=NEXT)
            for a in actions
        ]
        state = display.last_setting.space.name(step["s"])
        node = Node(
            kind="state", label=state, colour=REWARD, edge=number(steps[k - 1]["r"]), children=children
        )
    return node
