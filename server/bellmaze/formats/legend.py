"""A legend beside a matrix, such as `1 = wall`, told apart from other prose about walls."""

import re

from bellmaze.formats.lines import Line

_KIND = r"(?:(?P<wall>wall|block|obstacle)|free|open|path|floor|empty|passage)[a-z]{0,3}"
_MEANING = rf"{_KIND}(?: (?:cell|space|square|tile|path|passage|area)s?)?"
_MEANS = r" ?(?:[=:]|-+>|is|are|means?|for|represents?) ?(?:an? |the )?"
_ENTRIES = [
    re.compile(rf"\b(?:values? of )?(?P<digit>[01])s?{_MEANS}{_MEANING}\b", re.I),
    re.compile(rf"\b{_MEANING}{_MEANS}(?P<digit>[01])(?![\w.]| ?[,;] ?\d)", re.I),
]
# An entry is a clause of its own. It stands next to punctuation, a linking word or another entry.
_LINK = r"\b(?:and|or|but|while|where|with|here|that|which|so|uses?|using|note|legend|key)\b"
_OPENS_CLAUSE = re.compile(
    rf"(?:^|[^\w\s]|{_LINK}|\b(?:this|the) (?:maze|grid|matrix|map|file)|\w ?= ?\w+|\b\w ?: ?\w+)"
    r"\s*+(?:(?:an?|the|each|every|all) )?(?:(?:digit|value|number) )?$",
    re.I,
)
_CLOSES_CLAUSE = re.compile(rf"\s*+(?:$|[^\w\s]|{_LINK}|\w++ ?[=:]|[01]\b|in\b)", re.I)
_ABOUT_REWARDS = re.compile(r"reward|cost|penalt|score|payoff", re.I)
_SENTENCE_END = re.compile(r"\.\s")
_CONTEXT = 60  # characters before an entry that are looked at


def stated_wall(lines: list[Line]) -> int | None:
    """The wall according to the legend. None if there is no legend, or if it contradicts itself."""
    stated = {
        int(match["digit"]) if match["wall"] else 1 - int(match["digit"])
        for line in lines
        if line.worded
        for sentence in _SENTENCE_END.split(line.text)
        for entry in _ENTRIES
        for match in entry.finditer(_before_rewards(sentence))
        if _is_clause(match)
    }
    return stated.pop() if len(stated) == 1 else None


def _before_rewards(sentence: str) -> str:
    """After a word such as "rewards", `wall = 0` gives the price of a bump."""
    return _ABOUT_REWARDS.split(sentence, maxsplit=1)[0]


def _is_clause(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - _CONTEXT, 0) : match.start()]
    return bool(_OPENS_CLAUSE.search(before) and _CLOSES_CLAUSE.match(match.string, match.end()))
