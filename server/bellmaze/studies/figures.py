"""Figures of Sutton and Barto's Reinforcement Learning: An Introduction (2nd edition), as studies.

An entry of FIGURES is all it takes to reach Python, the command line and the page.
"""

from typing import Any, NamedTuple

from bellmaze.errors import unknown
from bellmaze.runs.view.study import Design
from bellmaze.studies.calls import LENGTHS, read_design


class BookFigure(NamedTuple):
    """Its name in FIGURES is that of the preset on which it runs."""

    question: str
    source: str
    lesson: str  # what to see
    methods: Any  # as `compare` takes them
    options: dict[str, Any]
    goal: tuple[str, float] | None = None  # a level to draw across the chart

    def design(self, **changes: Any) -> Design:
        """With other options or parameters, if any are given."""
        has_new_length = any(changes.get(name) is not None for name in LENGTHS)
        replaced = [*(LENGTHS if has_new_length else ()), *(["action"] if "measure" in changes else ())]
        kept = {name: value for name, value in self.options.items() if name not in replaced}
        return read_design(self.methods, kept | changes)


FIGURES = {
    "cliff": BookFigure(
        "Is the best path worth the risk?",
        "Example 6.6",
        "Q-learning finds the best path, worth −13, along the edge, but exploring tips it over and it earns "
        "about −50 an episode. SARSA allows for its own slips, keeps away from the edge and earns about −27.",
        ["sarsa", "q-learning"],
        {"alpha": 0.5, "epsilon": 0.1, "seeds": 500, "episodes": 500},
        ("best path", -13),
    ),
    "random-walk": BookFigure(
        "Does TD learn faster than Monte Carlo?",
        "Example 6.2",
        "At each of these step sizes, TD(0) gets closer to the true values than Monte Carlo does at its "
        "best. A larger α falls faster at first, and then settles higher.",
        {f"TD, α = {alpha}": ("td-prediction", {"alpha": alpha}) for alpha in (0.05, 0.1, 0.15)}
        | {f"MC, α = {alpha}": ("mc-prediction", {"alpha": alpha}) for alpha in (0.01, 0.02, 0.03, 0.04)},
        {"initial_value": 0.5, "visit": "every", "seeds": 100, "episodes": 100, "points": 25},
    ),
    "windy": BookFigure(
        "How soon does SARSA master the wind?",
        "Example 6.5",
        "The first episodes take many hundreds of steps. The curve grows steeper as SARSA reaches the goal "
        "ever sooner, and about 160 episodes are over by step 8,000.",
        ["sarsa"],
        {"alpha": 0.5, "epsilon": 0.1, "seeds": 100, "steps": 8000, "measure": "episodes"},
    ),
    "maximization-bias": BookFigure(
        "Can the best of many guesses mislead?",
        "Figure 6.5",
        "Going left loses 0.1 on average, but the luckiest of ten noisy bets looks like a gain, so "
        "Q-learning goes left nearly always at first. Double Q-learning is not taken in.",
        ["q-learning", "double-q-learning"],
        {"alpha": 0.1, "epsilon": 0.1, "seeds": 1000, "episodes": 300}
        | {"measure": "first-action", "action": "left"},
        ("best possible with ε = 0.1", 0.05),
    ),
    "dyna-maze": BookFigure(
        "How much does planning help?",
        "Figure 8.2",
        "Without planning, it takes about 25 episodes to find a short way. With 5 imagined steps after each "
        "real one it takes about 5, and with 50 only 3.",
        {f"{n} planning steps": ("dyna-q", {"planning_steps": n}) for n in (0, 5, 50)},
        {"alpha": 0.1, "epsilon": 0.1, "seeds": 100, "episodes": 50, "measure": "length"},
    ),
    "blocking-maze": BookFigure(
        "What if the known way is blocked?",
        "Figure 8.4",
        "At step 1,000 the gap moves, and reward stops coming until the model is put right. Dyna-Q+ is "
        "drawn to moves that it has not tried for long, so it finds the new gap sooner.",
        {"Dyna-Q+": ("dyna-q", {"kappa": 0.0001}), "Dyna-Q": "dyna-q"},
        {"alpha": 1, "epsilon": 0.1, "planning_steps": 10, "seeds": 100, "steps": 3000, "measure": "reward"},
    ),
    "shortcut-maze": BookFigure(
        "Will the agent notice a shortcut?",
        "Figure 8.5",
        "At step 3,000 a shortcut opens. Dyna-Q trusts its model and keeps to the long way. Dyna-Q+ goes "
        "back to look, and its curve bends upward.",
        {"Dyna-Q+": ("dyna-q", {"kappa": 0.001}), "Dyna-Q": "dyna-q"},
        {"alpha": 1, "epsilon": 0.1, "planning_steps": 50, "seeds": 30, "steps": 6000, "measure": "reward"},
    ),
}


def find_figure(name: object) -> BookFigure:
    if not isinstance(name, str) or name not in FIGURES:
        raise unknown("figure", name, FIGURES)
    return FIGURES[name]
