"""What Dyna-Q and prioritized sweeping share on the Python side: parameters, edits, layers, explanations."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from bellmaze.algorithms.core.agent import Records
from bellmaze.algorithms.core.algorithm import Layer
from bellmaze.algorithms.core.buffers import grown
from bellmaze.algorithms.core.learner import Learner
from bellmaze.algorithms.core.parameters import Alpha, Epsilon, Exploring, InitialValue, Knob, Record
from bellmaze.algorithms.core.space import Space, renumbering
from bellmaze.algorithms.display.backup import SHOWN_OUTCOMES
from bellmaze.algorithms.display.explanation import (
    IMAGINED,
    NEXT,
    OLD,
    REWARD,
    Explanation,
    Mark,
    Node,
    coloured,
    terms,
)
from bellmaze.algorithms.display.one_step import (
    MARKED,
    branching,
    discounted,
    explain_move,
    explain_one_step,
    result,
    root,
    verdict,
)
from bellmaze.algorithms.learned_model.experience import OUTCOME, PLANNED, REAL, Experience, rebuild
from bellmaze.notation import factor, number
from bellmaze.world.document import Count, Reward
from bellmaze.world.model import Floats, Ints

SELDOM = 0.01  # an outcome with less of a chance is not drawn

PlanningSteps = Annotated[
    Count,
    Field(le=10_000),
    Knob("n", "planning steps", "Imagined updates after each real step.", (0, 100, 1), main=True),
]


class Planning(Exploring):
    alpha: Alpha = 0.25
    epsilon: Epsilon = 0.2  # planning settles early on one route, and must be shaken off it
    planning_steps: PlanningSteps = 10
    kappa: Annotated[
        Reward,
        Field(ge=0),
        Knob(
            "κ",
            "Dyna-Q+ bonus",
            "Planning adds κ√(steps since a move was tried) to its reward.",
            (0, 0.01, 0.0001),
            main=True,
        ),
    ] = 0
    initial_value: InitialValue = 0


class ModelLearner(Learner):
    """A learner whose tables include those of `Experience`."""

    learned = ("Q", "moves", "offered", "imagined")
    off_policy = True

    def most_updates(self) -> int:
        return 1 + int(self.setting.parameters.planning_steps)

    @property
    def experience(self) -> Experience:
        return Experience(*self.tables[: len(Experience._fields)])

    def make_room(self) -> int:
        outcomes = self.tables.outcomes
        if len(_outcomes(self.tables)) + 1 == len(outcomes):
            self.tables = self.tables._replace(outcomes=grown(outcomes, 2 * len(outcomes)))
        return super().make_room()

    def carry_over(self, kept: Any, old: Space) -> None:
        """A move is forgotten if a state that it led to is gone."""
        super().carry_over(kept, old)
        space, outcomes, moves = self.setting.space, _outcomes(kept).copy(), self.tables.moves.reshape(-1)
        rows, columns = old.places_in(space), renumbering(old.actions, space.actions)
        s, a = np.divmod(outcomes["pair"], len(old.actions))
        outcomes["pair"], outcomes["s_next"] = (
            rows[s] * len(space.actions) + columns[a],
            rows[outcomes["s_next"]],
        )
        outcomes = outcomes[(rows[s] >= 0) & (columns[a] >= 0) & (outcomes["chance"] > 0)]
        moves[outcomes["pair"][outcomes["s_next"] < 0]], moves["first"] = 0, 0
        self.tables = self.tables._replace(outcomes=np.zeros_like(kept.outcomes))
        rebuild(self.experience, outcomes[moves["tries"][outcomes["pair"]] > 0])
        known = np.flatnonzero(self.tables.moves["tries"].any(axis=1))
        self.tables.known[: len(known)], self.tables.tally["known"] = known, len(known)

    def model_edges(self) -> Ints:
        outcomes = _outcomes(self.tables)
        outcomes = outcomes[outcomes["chance"] >= SELDOM]
        s, a = np.divmod(outcomes["pair"], len(self.setting.space.actions))
        return np.column_stack([s, a, outcomes["s_next"]]).astype(np.int32)

    def layers(self) -> dict[str, Layer]:
        tried_at = self.tables.moves["tried_at"]

        def share_tried() -> Floats:
            allowed = self.setting.space.allowed
            return np.asarray(((tried_at > 0) & allowed).sum(axis=1) / np.maximum(allowed.sum(axis=1), 1))

        def staleness() -> Floats:
            oldest = np.where(self.tables.offered, tried_at, self.steps).min(axis=1)
            return np.where(self.touched(), self.steps - oldest, np.nan)

        return super().layers() | {
            "model": Layer(
                "Learned model", "The share of each state's actions that it knows.", False, share_tried
            ),
            "staleness": Layer(
                "Steps since tried", "For the action that each state has neglected longest.", False, staleness
            ),
            "imagined": Layer(
                "Imagined updates", "How many each state has had.", False, lambda: self.tables.imagined
            ),
        }

    def explain(self, update: int) -> Explanation:
        journal = self.state.updates[: self.n_updates]
        if journal[update]["kind"] == REAL:
            explanation = explain_one_step(self, update, "max Q(s′,·)", gather="max")
        else:
            explanation = self._explain_planned(journal[update])
        slots = self.slots()[journal["s"][journal["kind"] == PLANNED][:MARKED]]
        explanation.mark(Mark(slot=slot, colour=IMAGINED) for slot in slots.tolist())
        return explanation

    def _explain_planned(self, update: Record) -> Explanation:
        move, kappa = self.tables.moves[update["s"], update["a"]], self.last_setting.parameters.kappa
        rule, numbers = [coloured(REWARD, "r")], [coloured(REWARD, update["r"])]
        if kappa:
            rule += terms(" + κ √τ")
            numbers += terms(f" + {factor(kappa)} × √{self.steps - move['tried_at']}")
        rule += terms(" + γ ", coloured(NEXT, "max Q(s′,·)"))
        explanation = explain_move(self, update, rule, numbers + discounted(self, update))
        explanation.heading, explanation.imagined, explanation.moment = "An imagined update", True, None

        outcomes, space = self._believed(update), self.last_setting.space
        if not move["tries"]:
            belief = "is untried, so it is taken to stay put"
        elif len(outcomes) == 1:
            belief = f"leads to {space.name(outcomes[0]['s_next'])}"
        else:
            belief = f"has {len(outcomes)} outcomes, and r and max Q are their means"
        explanation.text = (
            f"In the model, {explanation.action} in {explanation.state} {belief}, "
            f"which is {verdict(update)}, so its value becomes {result(explanation)}."
        )
        shown, slots = outcomes[:SHOWN_OUTCOMES], self.slots()
        explanation.mark([Mark(slot=slots[update["s"]], colour=OLD, label="s")])
        explanation.mark(Mark(slot=slots[outcome["s_next"]], colour=NEXT, label="s′") for outcome in shown)
        leaves = [self._leaf(outcome) for outcome in shown]
        explanation.backup = root(self, update, update["a"], leaves[0])
        explanation.backup.children = leaves + [Node(kind="gap", label="…")] * (len(outcomes) > len(shown))
        explanation.backup.gather = "mean" if len(outcomes) > 1 else ""
        return explanation

    def _believed(self, update: Record) -> Records:
        """The outcomes that a planned update was made from, the likeliest first."""
        chain, k = [], self.tables.moves[update["s"], update["a"]]["first"]
        while k:
            chain.append(k)
            k = self.tables.outcomes[k]["sibling"]
        outcomes = (
            self.tables.outcomes[chain] if chain else np.array([(0, update["s"], 0, 0, 0, 0, 1)], OUTCOME)
        )
        return outcomes[np.argsort(-outcomes["chance"])[: np.count_nonzero(outcomes["chance"])]]

    def _leaf(self, outcome: Record) -> Node:
        s, r = outcome["s_next"], outcome["r"]
        if outcome["terminal"]:
            return Node(kind="terminal", label=self.last_setting.space.name(s), colour=NEXT, edge=number(r))
        return branching(self, s, r, np.flatnonzero(self.tables.offered[s]), "max")


def _outcomes(tables: Experience) -> Records:
    return tables.outcomes[1 : tables.tally[0]["outcomes"] + 1]
