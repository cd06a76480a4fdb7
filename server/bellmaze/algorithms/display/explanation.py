"""One update, spelled out: a sentence, the rule, the rule with numbers, and the backup diagram."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pydantic import BaseModel

from bellmaze.algorithms.display.arithmetic import gives, settled
from bellmaze.notation import number

# A term and the cell that it came from share a colour. Further next states take next1, next2 and so on.
OLD = "old"
REWARD = "reward"
NEXT = "next"
# The colours of other cells that a step changed: through their traces, or by planning.
TRACE = "trace"
IMAGINED = "imagined"

MOST_DIGITS = 14  # beyond the usual three, which is all that a float has

Gather = Literal["", "max", "mean"]  # how a node of a backup diagram combines its children


class Term(BaseModel):
    text: str
    colour: str | None = None


class Figure(Term):
    """A term that is a number, and can be written again with more digits."""

    value: float
    extra: int = 0  # digits beyond the usual

    def longer(self, extra: int) -> "Figure":
        """With at least `extra` digits more than usual."""
        if extra <= self.extra:
            return self
        text = number(self.value, extra)
        text = f"({text})" if self.text.startswith("(") else text
        return Figure(text=text, colour=self.colour, value=self.value, extra=extra)


class Mark(BaseModel):
    """A state that the board outlines."""

    slot: int
    colour: str
    label: str = ""
    value: float | None = None  # the number of its term, which need not be the one that the state shows
    action: str | None = None  # if that number is an action's value
    note: str = ""  # a word for what the number is, such as "was" or "mean"


class Sum(BaseModel):
    """One line of working, such as an action's sum over its outcomes."""

    label: str
    terms: list[Term]
    value: float
    best: bool = False


class Node(BaseModel):
    """A backup diagram, from the updated entry down to all that its target was made of."""

    kind: Literal["state", "action", "terminal", "gap"]
    label: str
    colour: str | None = None
    edge: str = ""  # written on the way into this node: a reward or a chance
    gather: Gather = ""
    children: list["Node"] = []


class Choice(BaseModel):
    """How the learner came to its action."""

    how: Literal["explored", "exploited", "policy", "behaviour", "given"]  # "behaviour" is off-policy
    chance: float


class Explanation(BaseModel):
    state: str | None = None
    action: str | None = None
    before: float | None = None
    target: float | None = None
    after: float | None = None
    text: str
    heading: str = "This update"
    rule: list[Term] = []
    numbers: list[Term] = []
    sums: list[Sum] = []
    choice: Choice | None = None
    marks: list[Mark] = []
    backup: Node | None = None
    moment: int | None = None  # the step of the episode that this update is about
    imagined: bool = False  # made from a learned model, not from the step just taken

    @property
    def equation(self) -> str:
        """The numbers and their result, for a sentence."""
        assert self.after is not None
        return f"{spoken(self.numbers)} = {number(self.after)}"

    def add_up(self) -> None:
        """Gives each line the digits that it needs, so that a student who works it out gets its result."""
        for line in self.sums:
            line.value = settled(line.value, _largest(line.terms))
            line.terms = _adding_up(line.terms, line.value)
        if self.numbers and self.after is not None:
            equation = self.equation
            self.numbers = _adding_up(self.numbers, self.after)
            self.text = self.text.replace(equation, self.equation)

    def mark(self, marks: Iterable[Mark]) -> None:
        """Adds the marks of the slots that have none yet. A slot of −1 is passed over."""
        taken = {-1, *(mark.slot for mark in self.marks)}
        for mark in marks:
            if mark.slot not in taken:
                taken.add(mark.slot)
                self.marks.append(mark)


class Formula(NamedTuple):
    """One expression twice: in symbols, and with this update's numbers."""

    rule: list[Term]
    numbers: list[Term]
    extra: int = 0  # digits that its numbers have beyond the usual

    def minus(self, symbol: str, estimate: float) -> "Formula":
        """This target less the estimate that it is for."""
        return Formula(
            terms(*self.rule, " − ", coloured(OLD, symbol)),
            terms(*self.numbers, " − ", coloured(OLD, estimate, self.extra)),
            self.extra,
        )

    def bracketed(self) -> "Formula":
        return Formula(terms("[", *self.rule, "]"), terms("[", *self.numbers, "]"), self.extra)


def coloured(colour: str | None, content: str | float, extra: int = 0) -> Term:
    if isinstance(content, str):
        return Term(text=content, colour=colour)
    return Figure(text=number(content, extra), colour=colour, value=content, extra=extra)


def terms(*parts: str | float | Term) -> list[Term]:
    """A line of terms. A negative number after an operator gets its brackets."""
    line = [part if isinstance(part, Term) else coloured(None, part) for part in parts]
    for i in range(1, len(line)):
        if line[i].text.startswith("−") and line[i - 1].text.endswith(("+ ", "− ", "× ")):
            line[i] = line[i].model_copy(update={"text": f"({line[i].text})"})
    return line


def spoken(line: list[Term]) -> str:
    return "".join(term.text for term in line)


def _adding_up(line: list[Term], result: float) -> list[Term]:
    """The line with the fewest digits at which it gives `result`. It stays as it is if no digits do."""
    largest = _largest(line)
    for extra in range(MOST_DIGITS + 1):
        longer = [term.longer(extra) if isinstance(term, Figure) else term for term in line]
        if gives(spoken(longer), result, largest):
            return longer
    return line


def _largest(line: list[Term]) -> float:
    return max((abs(term.value) for term in line if isinstance(term, Figure)), default=0)
