"""Explaining an update toward a return G of many steps, which runs up to the last step made."""

from bellmaze.algorithms.core.agent import TERMINATED, TRUNCATED, Records
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.display.explanation import (
    NEXT,
    OLD,
    REWARD,
    Explanation,
    Mark,
    Node,
    Sum,
    Term,
    coloured,
    terms,
)
from bellmaze.algorithms.display.one_step import MARKED, arrival, choice_of, explain_move, result, root
from bellmaze.notation import factor, number

HEAD, TAIL = 4, 2  # the steps that are shown of a long return
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def explain_return(learner: Learner, index: int, gather: str = "") -> Explanation:
    update, (begin, episode) = learner.state.updates[index], learner.episode()
    steps = episode[update["t"] - begin :]
    first, last, G = steps[0], steps[-1], update["target"]
    explanation = explain_move(learner, update, [coloured(REWARD, "G")], [coloured(REWARD, G)])
    explanation.sums = [Sum(label="G", terms=_term_by_term(learner, update, steps), value=G)]

    start = f"{explanation.action} in {explanation.state}" if explanation.action else explanation.state
    span = f"{len(steps):,} step{'s' * (len(steps) > 1)}"
    ending = {TERMINATED: " to the end", TRUNCATED: " to the cut and the estimate there"}
    explanation.text = (
        f"From {start}, {span}{ending.get(last['end'], ' and the estimate after that')} "
        f"gave the return G = {number(G)}, so its value becomes {result(explanation)}."
    )
    explanation.choice = choice_of(first)
    explanation.marks = [
        Mark(slot=first["true_state"], colour=OLD, label="s"),
        Mark(slot=last["true_state_next"], colour=NEXT, label="end" if last["end"] == TERMINATED else "s′"),
    ]
    explanation.mark(Mark(slot=slot, colour=REWARD) for slot in steps["true_state"][:MARKED].tolist())
    explanation.backup = root(
        learner, update, first["a"], _chain(learner, steps, arrival(learner, update, gather))
    )
    return explanation


def _shown(length: int) -> list[int | None]:
    """Which steps to spell out. None stands for those passed over."""
    return (
        [*range(length)] if length <= HEAD + TAIL + 1 else [*range(HEAD), None, *range(length - TAIL, length)]
    )


def _term_by_term(learner: Learner, update: Record, steps: Records) -> list[Term]:
    gamma = learner.last_setting.model.gamma

    def weight(k: int) -> str:
        if k == 0 or gamma == 1:
            return " + " * (k > 0)
        return f" + {factor(gamma)}{str(k).translate(_RAISED) * (k > 1)} × "

    parts: list[str | Term] = []
    for k in _shown(len(steps)):
        parts += [" + …"] if k is None else [weight(k), coloured(REWARD, steps[k]["r"])]
    if steps[-1]["end"] != TERMINATED:
        parts += [weight(len(steps)), coloured(NEXT, update["ahead"])]
    return terms(*parts[1:])


def _chain(learner: Learner, steps: Records, foot: Node) -> Node:
    """The states and actions after the first step, one below the other."""
    node = foot
    for k in _shown(len(steps))[:0:-1]:
        if k is None:
            node = Node(kind="gap", label=f"{len(steps) - HEAD - TAIL:,} steps", children=[node])
        else:
            action = Node(
                kind="action", label=learner.last_setting.model.actions[steps[k]["a"]], children=[node]
            )
            state, paid = learner.last_setting.space.name(steps[k]["s"]), number(steps[k - 1]["r"])
            node = Node(kind="state", label=state, colour=REWARD, edge=paid, children=[action])
    return node
