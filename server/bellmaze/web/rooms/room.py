"""One room, as this process knows it.

All its state is a table of entries in which the later stamp wins. Copies of the table can therefore be merged
in any order and any number of times, which is all that replicas need in order to share or to restore a room.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Mapping
from secrets import token_hex
from time import time
from typing import Any, NamedTuple

import msgpack

from bellmaze.web.rooms.messages import MAX_VOTERS, TOPICS, Answer, Status, Tally

BEAT = 2.0  # seconds between signs of life, to pages and to other replicas
SILENCE = 4 * BEAT  # after which a presenter or a replica counts as gone
AFTERLIFE = 30.0  # seconds for which a closed room is remembered, so that no stale copy revives it


class Entry(NamedTuple):
    stamp: float
    value: Any


ABSENT = Entry(0, None)


class Viewer:
    """A page in the room. It queues nothing: it notes only that there is news, and what it was last sent."""

    def __init__(self, *topics: str) -> None:
        self.sent = dict.fromkeys(topics, b"")
        self.stale = asyncio.Event()
        self.stale.set()

    def lacking(self, news: Mapping[str, bytes]) -> bytes:
        self.stale.clear()
        fresh = {topic: news[topic] for topic, had in self.sent.items() if news.get(topic, had) is not had}
        self.sent |= fresh
        return b"".join(fresh.values())


class Room:
    """Its entries are `owner`, `seat`, `lease`, `setting`, `moment`, `card`, `answer:…` and `crowd:…`."""

    def __init__(self, code: str, idle: float) -> None:
        self.code, self.idle = code, idle
        self.entries: dict[str, Entry] = {}
        self.unshared: set[str] = set()  # written here, and not yet told to other replicas
        self.news: dict[str, bytes] = {}  # by topic, encoded once for all viewers
        self.followers: set[Viewer] = set()
        self.presenters: set[Viewer] = set()
        self._crowd = f"crowd:{token_hex(4)}"
        self._told: dict[str, Entry] = {}

    def __getitem__(self, name: str) -> Any:
        return self.entries.get(name, ABSENT).value

    @property
    def closes_at(self) -> float:
        return float(self["lease"] or 0)

    @property
    def is_open(self) -> bool:
        return time() < self.closes_at

    def write(self, values: Mapping[str, Any]) -> None:
        # Another replica's clock may be ahead of this one.
        latest = max((self.entries.get(name, ABSENT).stamp for name in values), default=0)
        stamp = max(time(), math.nextafter(latest, math.inf))
        self.merge({name: Entry(stamp, value) for name, value in values.items()})
        self.unshared.update(values)

    def merge(self, entries: Mapping[str, Entry]) -> None:
        for name, entry in entries.items():
            if entry.stamp > self.entries.get(name, ABSENT).stamp:
                self.entries[name] = entry
                if name in TOPICS:
                    self._announce(name, entry.value)

    def seat(self, owner: bytes) -> str:
        """Opens the room to a presenter's page, in place of any other."""
        seat = token_hex(8)
        self.write({"owner": owner, "seat": seat, "lease": time() + self.idle})
        return seat

    def close(self) -> None:
        self.write({"lease": time()})

    def answer(self, voter: str, answer: Answer) -> None:
        """Replaces the voter's last answer. One that is late, or does not fit the question, is left out."""
        card, name = self["card"], f"answer:{voter}"
        asking = card and card["key"] == answer.key and card["question"] and not card["truth"]
        room_for_it = name in self.entries or len(self.entries) < MAX_VOTERS
        if asking and room_for_it and _fits(answer.guess, card["question"]):
            self.write({name: [answer.key, answer.guess]})

    def review(self) -> None:
        """Counts heads and answers, and gives signs of life: a few times a second, not at each change."""
        here = len(self.followers)
        if self.presenters and self.is_open and self._age("lease") > BEAT:
            self.write({"lease": time() + self.idle})
        if here != (self[self._crowd] or 0) or (here and self._age(self._crowd) > BEAT):
            self.write({self._crowd: here})
        if here or self.presenters:
            crowds = [name for name in self.entries if name.startswith("crowd:")]
            heads = sum(self[name] for name in crowds if self._age(name) < SILENCE)
            status = Status(followers=heads, presenter=self.is_open and self._age("lease") < SILENCE)
            self._tell("status", status.model_dump(), again_after=BEAT)
            self._tell("tally", self._tally())

    def _tally(self) -> dict[str, Any] | None:
        card = self["card"]
        if not card or not card["question"]:
            return None
        answers = (entry.value for name, entry in self.entries.items() if name.startswith("answer:"))
        counts = Counter(
            guess for key, guess in answers if key == card["key"] and _fits(guess, card["question"])
        )
        return Tally(key=card["key"], counts=counts.most_common()).model_dump()

    def _age(self, name: str) -> float:
        return time() - self.entries.get(name, ABSENT).stamp

    def _tell(self, topic: str, value: object, again_after: float = math.inf) -> None:
        told = self._told.get(topic, ABSENT)
        if value != told.value or time() - told.stamp > again_after:
            self._told[topic] = Entry(time(), value)
            # While frames flow, a mere sign of life can ride with the next one.
            riding = value == told.value and self._age("moment") < BEAT / 4
            self._announce(topic, value, sparing="moment" if riding else "")

    def _announce(self, topic: str, value: object, sparing: str = "") -> None:
        """Wakes the viewers of a topic, but not those who also have the topic `sparing`."""
        self.news[topic] = msgpack.packb({topic: value})
        for viewer in (*self.followers, *self.presenters):
            if topic in viewer.sent and sparing not in viewer.sent:
                viewer.stale.set()


def _fits(guess: float | str, question: Mapping[str, Any]) -> bool:
    kind: str = question["kind"]
    if isinstance(guess, str):
        return kind == "action" and guess in question["actions"]
    return kind == "number" or (kind == "cell" and guess >= 0 and guess.is_integer())
