"""Checkpoints of runs that were closed, replaced or cut, so that returning to one needs no long replay."""

from collections import deque
from threading import Lock
from time import monotonic
from typing import NamedTuple

from bellmaze import memory
from bellmaze.runs.checkpoints import Checkpoint
from bellmaze.runs.experiment import Experiment
from bellmaze.runs.timeline import Timeline

LIFETIME = 600  # seconds
BUDGET = 128 * 2**20  # bytes
SHARE = 0.1  # of the server's memory, if that is less
MOST = 100


class Entry(NamedTuple):
    recipe: Experiment
    checkpoint: Checkpoint
    created: float
    claim: memory.SpareClaim

    @property
    def size(self) -> int:
        return self.checkpoint.size + self.recipe.edits.memory


_entries: deque[Entry] = deque(maxlen=MOST)  # oldest first
_lock = Lock()


def entry_for(timeline: Timeline) -> Entry:
    """Takes a checkpoint a little before the present step, because the page may be a few frames behind."""
    checkpoint = timeline.checkpoints.before(timeline.step * 99 // 100)
    return Entry(timeline.recipe, checkpoint, monotonic(), memory.SpareClaim())


def store(entry: Entry) -> None:
    if entry.checkpoint.step == 0:
        return
    with _lock:
        others = [other for other in _entries if other.checkpoint is not entry.checkpoint]
        _entries.clear()
        _entries.extend(other for other in others if other.created > entry.created - LIFETIME)
        _entries.append(entry)
        entry.claim.resize(entry.size)
        size = sum(other.size for other in _entries)
        while size > min(BUDGET, SHARE * memory.limit()):
            size -= _entries.popleft().size


def load_into(timeline: Timeline, step: int) -> None:
    """Gives the timeline the stored checkpoint that brings it nearest to `step`, if there is one."""
    with _lock:
        ahead = [
            entry for entry in _entries if timeline.checkpoints.last.step < entry.checkpoint.step <= step
        ]
    for entry in sorted(ahead, key=lambda entry: entry.checkpoint.step, reverse=True):
        if entry.checkpoint.step <= timeline.recipe.agrees_until(entry.recipe):
            timeline.checkpoints.adopt(entry.checkpoint)
            return
