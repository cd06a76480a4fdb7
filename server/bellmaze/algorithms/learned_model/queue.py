"""A priority queue in arrays: a binary heap that holds each item once, and can raise its priority."""

from typing import NamedTuple

import numpy as np

from bellmaze.algorithms.core.arrays import Records, record, unsigned
from bellmaze.jit import inline
from bellmaze.world.model import Ints

ENTRY = record(item=np.int64, priority=np.float64)


class Queue(NamedTuple):
    heap: Records
    places: Ints  # where each item stands in the heap, or -1
    size: Ints  # [1]


def empty_queue(n_items: int) -> Queue:
    return Queue(np.zeros(n_items, ENTRY), np.full(n_items, -1, np.int32), np.zeros(1, np.int32))


@inline
def push(queue: Queue, item: int, priority: float) -> None:
    """An item that is queued already keeps the higher of its two priorities."""
    heap = queue.heap
    place = int(queue.places[item])
    if place < 0:
        place = queue.size[0]
        queue.size[0] += 1
    elif heap[place].priority >= priority:
        return
    while place > 0 and heap[(place - 1) >> 1].priority < priority:
        parent = (place - 1) >> 1
        _put(queue, place, heap[parent].item, heap[parent].priority)
        place = parent
    _put(queue, place, item, priority)


@inline
def pop(queue: Queue) -> int:
    """Takes out the item of the highest priority."""
    heap = queue.heap
    top = queue.heap[0].item
    queue.size[0] -= 1
    size = queue.size[0]
    # The last item sinks from the top to its place.
    item = heap[size].item
    priority = heap[size].priority
    place = 0
    while 2 * place + 1 < size:
        left = unsigned(2 * place + 1)
        child = unsigned(left + ((left + 1 < size) & (heap[left + 1].priority > heap[left].priority)))
        if heap[child].priority <= priority:
            break
        _put(queue, place, heap[child].item, heap[child].priority)
        place = child
    _put(queue, place, item, priority)
    queue.places[top] = -1
    return int(top)


@inline
def _put(queue: Queue, place: int, item: int, priority: float) -> None:
    queue.heap[place].item = item
    queue.heap[place].priority = priority
    queue.places[item] = place
