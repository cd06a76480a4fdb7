"""Explaining an update that moves an estimate toward r + γ × (an estimate of what lies ahead)."""

from collections.abc import Iterable

import numpy as np

from bellmaze.algorithms.core.agent import TERMINATED, TRUNCATED
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.display.explanation import (
    NEXT,
    OLD,
    REWARD,
    Choice,
    Explanation,
    Mark,
    Node,
    Term,
    coloured,
    spoken,
    terms,
)
from bellmaze.notation import factor, number
from bellmaze.world.model import Flags

HOW = ("exploited", "explored", "policy", "given")
MARKED = 60  # the most cells of one kind that an explanation outlines
REMARKS = {
    TERMINATED: ", with nothing ahead as the episode is over",
    TRUNCATED: ", as the step limit cuts the episode",
}


def explain_one_step(
    learner: Learner, index: int, ahead: str, gather: str = "", *, table: str = "", trace: float | None = None
) -> Explanation:
    """`ahead` is the symbol of the estimate in the target. `gather` says how it combines the next actions."""
    update, step = learner.state.updates[index], last_step(learner)
    rule, numbers = one_step_rule(ahead), one_step_numbers(learner, update)
    explanation = explain_move(learner, update, rule, numbers, table=table, trace=trace)
    state, action = explanation.state, learner.last_setting.model.actions[step["a"]]
    doing = f"Taking {action} in {state}" if update["a"] >= 0 else f"Leaving {state} by {action}"
    explanation.text = (
        f"{doing} turned out {verdict(update)}{REMARKS.get(step['end'], '')}, "
        f"so its {f'value in {table}' if table else 'value'} becomes {result(explanation)}."
    )
    explanation.choice, explanation.marks = choice_of(step), marks_of(step)
    explanation.backup = root(learner, update, step["a"], arrival(learner, update, gather))
    return explanation


def explain_move(
    learner: Learner,
    update: Record,
    rule: list[Term],
    numbers: list[Term],
    *,
    table: str = "",
    trace: float | None = None,
) -> Explanation:
    """The figures of an update toward a target, which is given in symbols and in numbers. It has no text."""
    of_action = update["a"] >= 0
    entry = coloured(OLD, f"{table or 'Q'}(s,a)" if of_action else "V(s)")
    old, alpha = coloured(OLD, update["before"]), update["alpha"] / (trace or 1)
    is_mean = getattr(learner.last_setting.parameters, "alpha", alpha) is None
    rate = ("1/N", f"1/{round(1 / alpha)}") if is_mean else ("α", factor(round(alpha, 15)))
    if trace:
        rate = f"{rate[0]} z", f"{rate[1]} × {factor(trace)}"
    return Explanation(
        state=learner.last_setting.space.name(update["s"]),
        action=learner.last_setting.model.actions[update["a"]] if of_action else None,
        before=update["before"],
        target=update["target"],
        after=learner.after(update),
        text="",
        rule=terms(entry, f" + {rate[0]} [", *rule, " − ", entry, "]"),
        numbers=terms(old, f" + {rate[1]} [", *numbers, " − ", old, "]"),
        moment=update["t"],
    )


def explain_waiting(learner: Learner, reason: str) -> Explanation:
    """A step that held no update. `reason` ends the sentence that tells what happened."""
    if learner.status["last_t"] < 0:
        return Learner.explain_idle(learner)
    step, model, space = last_step(learner), learner.last_setting.model, learner.last_setting.space
    state, action = space.name(step["s"]), model.actions[step["a"]]
    reached = model.name(step["true_state_next"]) if step["end"] == TERMINATED else space.name(step["s_next"])
    return Explanation(
        state=state,
        action=action,
        heading="No update in this step",
        text=f"Taking {action} in {state} led to {reached} and paid {number(step['r'])}, but {reason}.",
        choice=choice_of(step),
        marks=marks_of(step),
    )


def last_step(learner: Learner) -> Record:
    return learner.state.trajectory[learner.status["last_t"] % len(learner.state.trajectory)]


def one_step_rule(ahead: str) -> list[Term]:
    return terms(coloured(REWARD, "r"), " + γ ", coloured(NEXT, ahead))


def one_step_numbers(learner: Learner, update: Record) -> list[Term]:
    return terms(coloured(REWARD, update["r"]), *discounted(learner, update))


def discounted(learner: Learner, update: Record) -> list[Term]:
    return terms(f" + {factor(learner.last_setting.model.gamma)} × ", coloured(NEXT, update["ahead"]))


def choice_of(step: Record) -> Choice:
    return Choice(how=HOW[step["how"]], chance=step["chance"])


def marks_of(step: Record) -> list[Mark]:
    return [
        Mark(slot=step["true_state"], colour=OLD, label="s"),
        Mark(slot=step["true_state_next"], colour=NEXT, label="s′"),
    ]


def root(learner: Learner, update: Record, a: int, below: Node) -> Node:
    """The top of a backup diagram: the updated entry, left by action `a`."""
    state, action = learner.last_setting.space.name(update["s"]), learner.last_setting.model.actions[a]
    if update["a"] >= 0:
        return Node(kind="action", label=f"{state} {action}", colour=OLD, children=[below])
    return Node(
        kind="state", label=state, colour=OLD, children=[Node(kind="action", label=action, children=[below])]
    )


def arrival(learner: Learner, update: Record, gather: str) -> Node:
    """The foot of a backup diagram: where the last step led."""
    step, model = last_step(learner), learner.last_setting.model
    if step["end"] == TERMINATED:
        return Node(
            kind="terminal", label=model.name(step["true_state_next"]), colour=NEXT, edge=number(step["r"])
        )
    return fork(learner, update, step["r"], model.allowed[step["true_state_next"]], gather)


def fork(learner: Learner, update: Record, r: float, offered: Flags, gather: str) -> Node:
    """The state that an update looked ahead to, above the actions whose values it used."""
    onward = [update["a_next"]] if update["a_next"] >= 0 else np.flatnonzero(offered & (update["a"] >= 0))
    return branching(learner, update["s_next"], r, onward, gather)


def branching(learner: Learner, s: int, r: float, onward: Iterable[int], gather: str) -> Node:
    return Node(
        kind="state",
        label=learner.last_setting.space.name(s),
        colour=NEXT,
        edge=number(r),
        gather=gather,
        children=[
            Node(kind="action", label=learner.last_setting.model.actions[a], colour=NEXT) for a in onward
        ],
    )


def verdict(update: Record) -> str:
    delta = update["target"] - update["before"]
    if abs(delta) <= 1e-4 * abs(update["target"]):  # too little to show in the numbers beside it
        return "just as expected"
    return f"{number(abs(delta))} {'better' if delta > 0 else 'worse'} than expected"


def result(explanation: Explanation) -> str:
    assert explanation.after is not None
    return f"{spoken(explanation.numbers)} = {number(explanation.after)}"
