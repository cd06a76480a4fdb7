"""Showing a learned model, and the updates that are planned with it."""

import numpy as np

from bellmaze.algorithms.core.arrays import NONE, Record, Records
from bellmaze.algorithms.display import Explanation, Layer, LearnerDisplay, explain_one_step, shows
from bellmaze.algorithms.display.backup import SHOWN_OUTCOMES
from bellmaze.algorithms.display.explanation import IMAGINED, NEXT, Mark, Node, Term
from bellmaze.algorithms.display.one_step import (
    MOST_MARKS,
    bootstrap_mark,
    estimate_mark,
    explain_update,
    one_step_target,
    root_node,
    state_node,
    verdict,
)
from bellmaze.algorithms.learned_model.learner import ModelLearner
from bellmaze.algorithms.learned_model.model import OUTCOME, PLANNED, REAL, LearnedModel, known_outcomes
from bellmaze.notation import factor, number
from bellmaze.world.model import Floats, Ints

SELDOM = 0.01  # an outcome with less of a chance is not drawn


@shows(ModelLearner)
class ModelDisplay(LearnerDisplay):
    algorithm: ModelLearner

    @property
    def model(self) -> LearnedModel:
        return self.algorithm.tables.model

    def model_edges(self) -> Ints:
        outcomes = known_outcomes(self.model)
        outcomes = outcomes[outcomes["prob"] >= SELDOM]
        return np.column_stack([outcomes["s"], outcomes["a"], outcomes["s_next"]]).astype(np.int32)

    def layers(self) -> dict[str, Layer]:
        learner = self.algorithm
        tried_at = self.model.pairs["tried_at"]

        def share_tried() -> Floats:
            allowed = learner.space.allowed
            return np.asarray(((tried_at > 0) & allowed).sum(axis=1) / np.maximum(allowed.sum(axis=1), 1))

        def staleness() -> Floats:
            oldest = np.where(self.model.legal, tried_at, learner.steps).min(axis=1)
            return np.where(learner.touched(), learner.steps - oldest, np.nan)

        return super().layers() | {
            "model": Layer(
                "Learned model", "The share of each state's actions that it knows.", False, share_tried
            ),
            "staleness": Layer(
                "Steps since tried", "For the action that each state has neglected longest.", False, staleness
            ),
            "imagined": Layer(
                "Imagined updates", "How many each state has had.", False, lambda: self.model.planned
            ),
        }

    def explain(self, update: int) -> Explanation:
        updates = self.updates
        if updates[update]["kind"] == REAL:
            explanation = explain_one_step(self, update, "max Q(s′,·)", gather="max")
        else:
            explanation = self._explain_planned(updates[update])
        planned = updates["s"][updates["kind"] == PLANNED][:MOST_MARKS]
        slots = self.algorithm.true_states()[planned]
        explanation.mark(Mark(slot=slot, colour=IMAGINED) for slot in slots.tolist())
        return explanation

    def _explain_planned(self, update: Record) -> Explanation:
        pair = self.model.pairs[update["s"], update["a"]]
        target = one_step_target(self, update, "max Q(s′,·)")
        if kappa := self.last_setting.parameters.kappa:
            target.rule.insert(1, Term(text=" + κ √τ"))
            target.numbers.insert(
                1, Term(text=f" + {factor(kappa)} × √{self.algorithm.steps - pair['tried_at']}")
            )
        explanation = explain_update(self, update, target)
        explanation.heading = "An imagined update"
        explanation.imagined = True
        explanation.moment = None

        outcomes = self._outcomes_of(update)
        if not pair["tries"]:
            prediction = "is untried, so it is taken to stay put"
        elif len(outcomes) == 1:
            prediction = f"leads to {self.last_setting.space.name(outcomes[0]['s_next'])}"
        else:
            prediction = f"has {len(outcomes)} outcomes, and r and max Q are their means"
        explanation.text = (
            f"In the model, {explanation.action} in {explanation.state} {prediction}, "
            f"which is {verdict(update)}, so its value becomes {explanation.equation}."
        )

        shown = outcomes[:SHOWN_OUTCOMES]
        slots = self.algorithm.true_states()
        explanation.mark([estimate_mark(self, update, slots[update["s"]])])
        likeliest = slots[outcomes[0]["s_next"]]
        # The term of several outcomes is their mean, which belongs to no one cell.
        if len(outcomes) == 1 and not outcomes[0]["terminal"] and likeliest != NONE:
            explanation.marks.append(bootstrap_mark(self, update, likeliest, "max"))
        explanation.mark(Mark(slot=slots[outcome["s_next"]], colour=NEXT, label="s′") for outcome in shown)
        leaves = [self._leaf(outcome) for outcome in shown]
        if len(outcomes) > len(shown):
            leaves.append(Node(kind="gap", label="…"))
        explanation.backup = root_node(self, update, update["a"], leaves[0])
        explanation.backup.children = leaves
        explanation.backup.gather = "mean" if len(outcomes) > 1 else ""
        return explanation

    def _outcomes_of(self, update: Record) -> Records:
        """The outcomes that a planned update was made from, the likeliest first."""
        places = []
        k = self.model.pairs[update["s"], update["a"]]["first"]
        while k:
            places.append(k)
            k = self.model.outcomes[k]["next_of_pair"]
        if not places:
            staying = np.zeros(1, OUTCOME)
            staying["s_next"] = update["s"]
            return staying
        outcomes = self.model.outcomes[places]
        return outcomes[np.argsort(-outcomes["prob"])[: np.count_nonzero(outcomes["prob"])]]

    def _leaf(self, outcome: Record) -> Node:
        space = self.last_setting.space
        s = outcome["s_next"]
        if outcome["terminal"]:
            return Node(kind="terminal", label=space.name(s), colour=NEXT, edge=number(outcome["r"]))
        return state_node(space, s, outcome["r"], np.flatnonzero(self.model.legal[s]), "max")
