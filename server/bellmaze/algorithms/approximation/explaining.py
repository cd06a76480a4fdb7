"""Explaining updates to weights by what they did to one estimate."""

from typing import Any

from numpy.typing import NDArray

from bellmaze.algorithms.approximation.approximating import Approximating
from bellmaze.algorithms.core.parameters import Record
from bellmaze.algorithms.display.explanation import (
    IMAGINED,
    NEXT,
    OLD,
    Explanation,
    Mark,
    Node,
    Sum,
    Term,
    coloured,
    terms,
)
from bellmaze.algorithms.display.one_step import MARKED, fork, result, root
from bellmaze.notation import factor, number

SHOWN = 4  # the features that a sum spells out
SCALED = (" / max(1, ‖∇‖²)",)  # how the rule for a network ends


def reach(learner: Approximating, name: str, s: int, due: float, made: float) -> tuple[list[Term], list[Sum]]:
    """The factor between the change that a table's entry was `due` and the one that a model `made`.

    Gives it as the end of a product, and as a line of working. Both are empty where it is 1.
    """
    if learner.models[name].deep:
        share, label = made / due if due else 1.0, "how far the network followed"
        line = terms(f"{number(made)} / ({number(due)})")
    else:
        x, label = learner.features.matrix([s]).data, "x(s) · x(s)"
        squares = [f"{number(abs(value))}²" for value in x[x != 0][: SHOWN + 1]]
        share, line = float(x @ x), terms(" + ".join(squares[:SHOWN] + ["…"] * (len(squares) > SHOWN)))
    if abs(share - 1) < 1e-9:
        return [], []
    return terms(" × ", number(share)), [Sum(label=label, terms=line, value=share)]


def as_gradient_step(
    learner: Approximating, index: int, tabular: Explanation, rate: str = "α"
) -> Explanation:
    """Turns the explanation of an update to a table into that of w ← w + α [target − v̂] ∇v̂."""
    update, told = learner.state.updates[index], result(tabular)
    entry = "q̂(s,a)" if update["a"] >= 0 else "v̂(s)"
    due = update["alpha"] * (update["target"] - update["before"])
    product, working = reach(learner, "w", update["s"], due, tabular.after - update["before"])
    gradient = f" ∇{entry}" if learner.models["w"].deep else f" x{entry[2:]}"
    rule = [coloured(OLD, entry) if term.colour == OLD else term for term in tabular.rule[2:]]
    tabular.rule = terms("w ← w", f" + {rate} [", *rule, gradient, *SCALED * learner.models["w"].deep)
    tabular.numbers[1] = Term(text=f" + {factor(round(update['alpha'], 15))} [")
    tabular.numbers += product
    tabular.sums += working
    tabular.text = tabular.text.replace(told, result(tabular))
    return tabular


def explain_batch(learner: Approximating, sample: Record, states: NDArray[Any], lead: str) -> Explanation:
    """What learning from many steps at once did to one of them. `lead` begins the sentence."""
    space, slots = learner.last_setting.space, learner.slots()
    before, target, after = float(sample["before"]), float(sample["target"]), learner.after(sample)
    state, action = space.name(sample["s"]), space.actions[sample["a"]]
    below = Node(kind="terminal", label="end", colour=NEXT, edge=number(sample["r"]))
    marks = [Mark(slot=slots[sample["s"]], colour=OLD, label="s")]
    if sample["s_next"] >= 0:
        below = fork(learner, sample, sample["r"], space.allowed[sample["s_next"]], "max")
        marks.append(Mark(slot=slots[sample["s_next"]], colour=NEXT, label="s′"))
    explanation = Explanation(
        heading="Learning from memory",
        state=state,
        action=action,
        before=before,
        target=target,
        after=after,
        text="",
        numbers=terms(coloured(OLD, before), " + ", number(after - before)),
        backup=root(learner, sample, sample["a"], below),
    )
    explanation.text = (
        f"{lead}, the value of {action} in {state}, whose target was {number(target)}, "
        f"becomes {result(explanation)}."
    )
    explanation.mark(
        [*marks, *(Mark(slot=slot, colour=IMAGINED) for slot in slots[states[:MARKED]].tolist())]
    )
    return explanation
