"""Explaining an update that moves an estimate toward r + γ × (an estimate of what lies ahead)."""

from bellmaze.algorithms.core.agent import CUT, TERMINAL
from bellmaze.algorithms.core.explanation import (
    NEXT,
    OLD,
    REWARD,
    Choice,
    Explanation,
    Mark,
    Node,
    coloured,
    factor,
    number,
    spoken,
    terms,
)
from bellmaze.algorithms.core.learner import Learner

HOW = ("exploited", "explored", "policy", "given")


def explain_one_step(learner: Learner, index: int, ahead: str, gather: str = "") -> Explanation:
    """`ahead` is the symbol of the estimate in the target. `gather` says how it combines the next actions."""
    update, step = learner.state.journal[index], learner.episode()[1][-1]
    model, space = learner.then.model, learner.then.space
    table, place = learner.written(update)
    before, target, after = float(update["before"]), float(update["target"]), float(table[place])
    state, action = space.name(update["s"]), model.actions[update["a"]]
    entry, old = coloured(OLD, "Q(s,a)"), coloured(OLD, before)
    rule = terms(entry, " + α [", coloured(REWARD, "r"), " + γ ", coloured(NEXT, ahead), " − ", entry, "]")
    numbers = terms(
        *(old, f" + {factor(update['alpha'])} [", coloured(REWARD, update["r"])),
        *(f" + {factor(model.gamma)} × ", coloured(NEXT, update["ahead"]), " − ", old, "]"),
    )

    ended = step["end"] == TERMINAL
    onward = [update["a_next"]] if update["a_next"] >= 0 else model.allowed[step["slot_next"]].nonzero()[0]
    reached = Node(
        kind="terminal" if ended else "state",
        label=model.name(step["slot_next"]) if ended else space.name(update["s_next"]),
        colour=NEXT,
        edge=number(update["r"]),
        gather="" if ended else gather,
        children=[] if ended else [Node(kind="action", label=model.actions[a], colour=NEXT) for a in onward],
    )
    remark = {
        TERMINAL: ", with nothing ahead as the episode is over",
        CUT: ", as the step limit cuts the episode",
    }
    return Explanation(
        state=state,
        action=action,
        before=before,
        target=target,
        after=after,
        text=f"Taking {action} in {state} turned out {_verdict(target - before)}"
        f"{remark.get(step['end'], '')}, so its value becomes {spoken(numbers)} = {number(after)}.",
        rule=rule,
        numbers=numbers,
        choice=Choice(how=HOW[step["how"]], chance=step["chance"]),
        marks=[
            Mark(slot=step["slot"], colour=OLD, label="s"),
            Mark(slot=step["slot_next"], colour=NEXT, label="s′"),
        ],
        backup=Node(kind="action", label=f"{state} {action}", colour=OLD, children=[reached]),
        moment=update["t"],
    )


def _verdict(delta: float) -> str:
    if abs(delta) < 1e-12:
        return "just as expected"
    return f"{number(abs(delta))} {'better' if delta > 0 else 'worse'} than expected"
