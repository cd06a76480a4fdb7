"""What a policy earns when the agent acts on what it can really observe and remember.

An agent is a policy together with what it acts on: states, observations, histories or beliefs. The pairs of a
true state and what the agent keeps in mind form a Markov chain. If that chain is small enough, it is solved
exactly. Otherwise episodes are sampled. Everything outside this package asks `runs.evaluator.Evaluator`.
"""

from bellmaze.runs.evaluation.agents import evaluate_agent, hides_state, likeliest_actions
from bellmaze.runs.evaluation.results import Evaluation, Sampling

__all__ = ["Evaluation", "Sampling", "evaluate_agent", "hides_state", "likeliest_actions"]
