"""Explaining a planner's backup: each action's sum over its outcomes, and how the sums were combined."""

from bellmaze.algorithms.core.planner import Planner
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
    spoken,
    terms,
)
from bellmaze.notation import factor, number

SHOWN_OUTCOMES = 6
INNER = terms("Σ p [", coloured(REWARD, "r"), " + γ ", coloured(NEXT, "V(s′)"), "]")


def explain_backup(planner: Planner, *, greedy: bool) -> Explanation:
    """The last backup: the highest of the actions' sums, or their mean under the policy."""
    model, now, q, weights = (
        planner.last_setting.model,
        planner.status,
        planner.state.q,
        planner.state.weights,
    )
    s, before = int(now["last"]), float(now["before"])
    after, state = float(planner.tables.V[s]), model.name(s)
    source = planner.tables.V if now["in_place"] else planner.tables.V_old
    actions = [a for a in model.allowed[s].nonzero()[0].tolist() if greedy or weights[a]]
    best = max(q[actions])
    colours = {s: OLD}
    sums, branches = [], []
    for a in actions:
        outcomes = model.outcomes(s, a)
        line: list[Term] = []
        leaves = []
        for p, s_next, r in outcomes[:SHOWN_OUTCOMES]:
            colour = colours.setdefault(s_next, f"{NEXT}{len(colours) - 1 or ''}")
            value = coloured(colour, before if s_next == s else source[s_next])
            inner = terms(coloured(REWARD, r), f" + {factor(model.gamma)} × ", value)
            line += inner if p == 1 else terms(f"{' + ' if line else ''}{factor(p)} [", *inner, "]")
            kind = "state" if model.acting[s_next] else "terminal"
            leaves.append(Node(kind=kind, label=model.name(s_next), colour=colour, edge=number(r)))
        if len(outcomes) > SHOWN_OUTCOMES:
            line += terms(f" + {len(outcomes) - SHOWN_OUTCOMES} more")
            leaves.append(Node(kind="gap", label="…"))
        sums.append(Sum(label=model.actions[a], terms=line, value=q[a], best=greedy and q[a] == best))
        branches.append(Node(kind="action", label=model.actions[a], children=leaves))

    if greedy:
        rule, reason = terms("maxₐ ", *INNER), "the best of its actions"
        numbers = terms(f"max({', '.join(number(q[a]) for a in actions)})")
    else:
        rule, reason = terms("Σₐ π(a|s) ", *INNER), "its actions, weighed by the policy"
        products = [(" + ", f"{factor(weights[a])} × ", number(q[a])) for a in actions]
        numbers = terms(*[part for product in products for part in product][1:])
    return Explanation(
        state=state,
        before=before,
        target=after,
        after=after,
        text=f"State {state} was worth {number(before)} and now takes the value of {reason}: "
        f"{spoken(numbers)} = {number(after)}.",
        rule=terms(coloured(OLD, "V(s)"), " ← ", *rule),
        numbers=numbers,
        sums=sums,
        marks=[Mark(slot=slot, colour=c, label="s" if slot == s else "s′") for slot, c in colours.items()],
        backup=Node(
            kind="state", label=state, colour=OLD, gather="max" if greedy else "mean", children=branches
        ),
    )
