"""Explaining an update toward r + γ × (an estimate of the next state)."""

from collections.abc import Iterable

import numpy as np

from bellmaze.algorithms.core.agent import TERMINATED, TRUNCATED
from bellmaze.algorithms.core.arrays import NONE, Record
from bellmaze.algorithms.core.space import Space
from bellmaze.algorithms.display.base import Display
from bellmaze.algorithms.display.digits import extra_digits, stated_error
from bellmaze.algorithms.display.explanation import (
    NEXT,
    OLD,
    REWARD,
    Choice,
    Explanation,
    Formula,
    Gather,
    Mark,
    Node,
    coloured,
    terms,
)
from bellmaze.algorithms.display.learner import LearnerDisplay
from bellmaze.notation import factor, number
from bellmaze.world.model import Flags

CHOSEN_BY = ("exploited", "explored", "policy", "given")
MOST_MARKS = 60  # cells of one kind that an explanation outlines
ENDINGS = {
    TERMINATED: ", with nothing ahead as the episode is over",
    TRUNCATED: ", as the step limit cuts the episode",
}


def explain_one_step(
    display: LearnerDisplay,
    index: int,
    bootstrap: str,
    gather: Gather = "",
    *,
    table: str = "",
    trace: float | None = None,
) -> Explanation:
    """`bootstrap` is the symbol of the estimate in the target, and `gather` how it combines actions."""
    update = display.updates[index]
    step = display.last_step
    target = one_step_target(display, update, bootstrap)
    explanation = explain_update(display, update, target, table=table, trace=trace)

    state = explanation.state
    action = display.last_setting.model.actions[step["a"]]
    doing = f"Leaving {state} by {action}" if update["a"] == NONE else f"Taking {action} in {state}"
    if update["a_next"] != NONE and step["end"] != TERMINATED:
        doing += f", with a′ = {display.last_setting.model.actions[update['a_next']]},"
    value = f"value in {table}" if table else "value"
    explanation.text = (
        f"{doing} turned out {verdict(update)}{ENDINGS.get(step['end'], '')}, "
        f"so its {value} becomes {explanation.equation}."
    )
    explanation.choice = choice_of(step)
    explanation.marks = [
        estimate_mark(display, update, step["true_state"]),
        last_mark(display, update, gather),
    ]
    explanation.backup = root_node(display, update, step["a"], last_node(display, update, gather))
    return explanation


def explain_update(
    display: LearnerDisplay, update: Record, target: Formula, *, table: str = "", trace: float | None = None
) -> Explanation:
    """The rule and the numbers of estimate + α [target − estimate]. The caller adds the text."""
    setting = display.last_setting
    of_action = update["a"] != NONE
    entry = coloured(OLD, f"{table or 'Q'}(s,a)" if of_action else "V(s)")
    before = coloured(OLD, update["before"], target.extra)

    alpha = update["alpha"] / (trace or 1)
    if getattr(setting.parameters, "alpha", alpha) is None:
        rate_symbol = "1/N"
        rate = f"1/{round(1 / alpha)}"
    else:
        rate_symbol = "α"
        rate = factor(round(alpha, 15))
    if trace:
        rate_symbol += " z"
        rate += f" × {factor(trace)}"

    return Explanation(
        state=setting.space.name(update["s"]),
        action=setting.model.actions[update["a"]] if of_action else None,
        before=update["before"],
        target=update["target"],
        after=display.estimate(update),
        text="",
        rule=terms(entry, f" + {rate_symbol} [", *target.rule, " − ", entry, "]"),
        numbers=terms(before, f" + {rate} [", *target.numbers, " − ", before, "]"),
        moment=update["t"],
    )


def explain_waiting(display: LearnerDisplay, reason: str) -> Explanation:
    """A step that held no update. `reason` ends the sentence that tells what happened."""
    if display.algorithm.status["last_t"] == NONE:
        return Display.explain_idle(display)
    step = display.last_step
    model = display.last_setting.model
    space = display.last_setting.space
    state = space.name(step["s"])
    action = model.actions[step["a"]]
    reached = model.name(step["true_state_next"]) if step["end"] == TERMINATED else space.name(step["s_next"])
    return Explanation(
        state=state,
        action=action,
        heading="No update in this step",
        text=f"Taking {action} in {state} led to {reached} and paid {number(step['r'])}, but {reason}.",
        choice=choice_of(step),
        marks=[
            Mark(slot=step["true_state"], colour=OLD, label="s"),
            Mark(slot=step["true_state_next"], colour=NEXT, label="s′"),
        ],
    )


def one_step_target(display: LearnerDisplay, update: Record, bootstrap: str) -> Formula:
    """r + γ × bootstrap"""
    gamma = display.last_setting.model.gamma
    r = update["r"]
    estimate = update["bootstrap"]
    extra = extra_digits(update, (1, r), (gamma, estimate))
    return Formula(
        terms(coloured(REWARD, "r"), " + γ ", coloured(NEXT, bootstrap)),
        terms(coloured(REWARD, r, extra), f" + {factor(gamma)} × ", coloured(NEXT, estimate, extra)),
        extra,
    )


def verdict(update: Record) -> str:
    error, _ = stated_error(update)
    if error == 0:
        return "just as expected"
    return f"{number(abs(error))} {'better' if error > 0 else 'worse'} than expected"


def choice_of(step: Record) -> Choice:
    return Choice(how=CHOSEN_BY[step["chosen_by"]], chance=step["probability"])


def estimate_mark(display: LearnerDisplay, update: Record, slot: int) -> Mark:
    """The state of the updated entry, with the number that the entry had."""
    action = None if update["a"] == NONE else display.last_setting.space.actions[update["a"]]
    return Mark(slot=slot, colour=OLD, label="s", value=update["before"], action=action, note="was")


def bootstrap_mark(display: LearnerDisplay, update: Record, slot: int, gather: Gather) -> Mark:
    """The state that an update bootstrapped from, with the number that it took from there."""
    mark = Mark(slot=slot, colour=NEXT, label="s′", value=update["bootstrap"])
    if update["a_next"] != NONE:
        mark.action = display.last_setting.space.actions[update["a_next"]]
    else:
        mark.note = gather or "was"
    return mark


def last_mark(display: LearnerDisplay, update: Record, gather: Gather) -> Mark:
    """Where the last step led. The end of an episode has no estimate."""
    step = display.last_step
    if step["end"] == TERMINATED:
        return Mark(slot=step["true_state_next"], colour=NEXT, label="s′")
    return bootstrap_mark(display, update, step["true_state_next"], gather)


def root_node(display: LearnerDisplay, update: Record, a: int, below: Node) -> Node:
    """The top of a backup diagram: the updated entry, left by action `a`."""
    space = display.last_setting.space
    state = space.name(update["s"])
    if update["a"] != NONE:
        return Node(kind="action", label=f"{state} {space.actions[a]}", colour=OLD, children=[below])
    action = Node(kind="action", label=space.actions[a], children=[below])
    return Node(kind="state", label=state, colour=OLD, children=[action])


def last_node(display: LearnerDisplay, update: Record, gather: Gather) -> Node:
    """The foot of a backup diagram: where the last step led."""
    step = display.last_step
    model = display.last_setting.model
    reached = step["true_state_next"]
    if step["end"] == TERMINATED:
        return Node(kind="terminal", label=model.name(reached), colour=NEXT, edge=number(step["r"]))
    return bootstrap_node(display.last_setting.space, update, step["r"], model.allowed[reached], gather)


def bootstrap_node(space: Space, update: Record, r: float, allowed: Flags, gather: Gather) -> Node:
    """The state that an update bootstrapped from, above the actions whose values it used."""
    if update["a_next"] != NONE:
        return state_node(space, update["s_next"], r, [update["a_next"]], gather)
    actions = [] if update["a"] == NONE else np.flatnonzero(allowed).tolist()
    return state_node(space, update["s_next"], r, actions, gather)


def state_node(space: Space, s: int, r: float, actions: Iterable[int], gather: Gather) -> Node:
    children = [Node(kind="action", label=space.actions[a], colour=NEXT) for a in actions]
    return Node(
        kind="state", label=space.name(s), colour=NEXT, edge=number(r), gather=gather, children=children
    )
