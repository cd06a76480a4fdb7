"""Builds the Foundations page's part of each frame. Costly results are cached by their arguments."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from bellmaze import memory
from bellmaze.algorithms.display.exhibits import chances, float32s
from bellmaze.chains.markov import Chain, always
from bellmaze.chains.sequences import TreeCounter, explain, is_complete
from bellmaze.errors import InputError
from bellmaze.web.chains import matrix, replies
from bellmaze.web.chains.approach import Distributions, SampledPath
from bellmaze.web.chains.valuation import Values
from bellmaze.web.session import Session
from bellmaze.web.views import selected_slot
from bellmaze.world.model import Model
from bellmaze.world.tables import read_policy, uniform

T = TypeVar("T")
KEPT_PER_SLOT = 700  # bytes of results, once every tab has been seen
DRAWN_LEAVES = 300
DRAWN_DEPTH = 12
LISTED_LEVELS = 9
COUNTED_ON_BOARD = 100_000  # with more leaves than this, the board shows shares and not counts
SINGULAR = (
    "At γ = 1 some states never end, so I − P has no inverse. "
    "These are the values that v approaches as γ nears 1."
)
NOT_MARKOV = (
    "This chain follows the run's arrows by true state. The agent itself acts on what it observes and "
    "remembers, and the board's Value chart shows what that earns."
)
INVERSE = "Each entry of the inverse counts the discounted visits from the row's state to the column's."


class ChainsPage:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._cache: dict[object, tuple[tuple[object, ...], Any]] = {}
        self._claim = memory.Claim()

    def render(self) -> replies.Chains | None:
        session = self.session
        if session.view.page != "chains":
            self._cache.clear()
            self._claim.resize(0)
            return None
        model = session.monitor.evaluator(session.focus).model
        selected = selected_slot(model, session.view)
        origin = int(model.start.argmax()) if selected is None else selected
        try:
            self._claim.resize(KEPT_PER_SLOT * model.n_slots + model.size)
            if session.view.chains.tab == "tree":
                return self._tree(model, origin)
            return self._of_chain(self._chain(model), origin, selected)
        except InputError as error:
            return replies.Chains(origin=origin, text=str(error))

    def _cached(self, make: Callable[..., T], *arguments: object) -> T:
        if make not in self._cache or self._cache[make][0] != arguments:
            self._cache[make] = arguments, make(*arguments)
        made: T = self._cache[make][1]
        return made

    def _chain(self, model: Model) -> Chain:
        session = self.session
        view = self.session.view.chains
        evaluator = session.monitor.evaluator(session.focus)
        if view.policy == "optimal":
            policy = evaluator.optimum.policy
        elif view.policy == "painted":
            policy = self._cached(read_policy, model, {**session.view.painted, "*": "random"})
        elif view.policy == "run":
            policy = evaluator.chain_policy(session.timeline.boards[session.focus])
        else:
            policy = uniform(model.allowed)
        if view.action in model.actions:
            policy = always(model, view.action, policy)
        return self._cached(_chain_of, model, policy.tobytes(), view.restart and view.tab != "values")

    def _is_markov(self) -> bool:
        session = self.session
        evaluator = session.monitor.evaluator(session.focus)
        board = session.timeline.boards[session.focus]
        return evaluator.predicts or evaluator.evaluate(board).state_policy is not None

    def _of_chain(self, chain: Chain, origin: int, selected: int | None) -> replies.Chains:
        view = self.session.view.chains
        reply = replies.Chains(origin=origin, text="", policy=chances(chain.policy))
        if view.tab == "matrix":
            reply.matrix = matrix.window(chain, view.row, view.column, self._cached(matrix.overview, chain))
        elif view.tab == "values":
            values = self._cached(Values, chain)
            reply.valuation = self._cached(Values.seen_from, values, origin, view.seed)
            reply.heat = float32s(np.where(chain.model.acting, values.values, np.nan))
            reply.text = SINGULAR if values.resolvent is None else INVERSE
            if view.policy == "run" and not self._is_markov():
                reply.text = f"{NOT_MARKOV} {reply.text}"
        else:
            if view.tab == "path":
                now, reply.approach = self._cached(SampledPath, chain, selected, view.seed).at(view.length)
            else:
                now, reply.approach = self._cached(Distributions, chain, selected).at(view.time)
            heat = np.full(chain.model.n_slots, np.nan)
            heat[chain.slots] = np.where(now > 0, now, np.nan)
            reply.heat = float32s(heat)
            reply.text = chain.explain()
        return reply

    def _tree(self, model: Model, origin: int) -> replies.Chains:
        depth = self.session.view.chains.depth
        counter = self._cached(TreeCounter, model, origin)
        counter.deepen(depth)
        level = counter.levels[depth]
        heat = counter.shares(depth)
        shares = level.leaves > COUNTED_ON_BOARD
        drawn = level.leaves <= DRAWN_LEAVES and depth <= DRAWN_DEPTH
        listed = np.unique(np.linspace(min(1, depth), depth, LISTED_LEVELS).round().astype(int)).tolist()
        return replies.Chains(
            origin=origin,
            text=explain(depth, level),
            heat=float32s(heat if shares else np.rint(heat * level.leaves)),
            branching=replies.TreeCounts(
                actions=level.actions,
                sequences=str(level.actions**depth) if is_complete(depth, level) else None,
                shares=shares,
                levels=[
                    replies.TreeLevel(
                        depth=d, leaves=str(counter.levels[d].leaves), states=counter.levels[d].states
                    )
                    for d in listed
                ],
                twigs=[replies.TreeNode(**node._asdict()) for node in counter.nodes(depth)] if drawn else [],
            ),
        )


def _chain_of(model: Model, policy: bytes, restart: bool) -> Chain:
    """The policy comes as bytes, which can be compared."""
    return Chain(model, np.frombuffer(policy).reshape(model.allowed.shape), restart)
