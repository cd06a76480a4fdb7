"""A window on the transition matrix, with the sums that give its entries."""

import numpy as np

from bellmaze import notation
from bellmaze.algorithms.display.explanation import spoken, terms
from bellmaze.chains import Chain
from bellmaze.web.chains import replies

SIDE = 8
BLOCKS = 64
LARGEST = 12


def overview(chain: Chain) -> bytes:
    size = len(chain.slots)
    blocks = np.zeros((min(size, BLOCKS),) * 2, np.uint8)
    rows, columns = chain.P.nonzero()
    blocks[rows * len(blocks) // size, columns * len(blocks) // size] = 1
    return blocks.tobytes()


def window(chain: Chain, row: int, column: int, blocks: bytes) -> replies.MatrixWindow:
    size = len(chain.slots)
    row, column = (min(first, max(0, size - SIDE)) for first in (row, column))
    return replies.MatrixWindow(
        states=chain.slots.astype("<i4").tobytes(),
        row=row,
        column=column,
        columns=chain.slots[column : column + SIDE].tolist(),
        rows=[_row(chain, i, column) for i in range(row, min(row + SIDE, size))],
        overview=blocks,
    )


def moves_of(chain: Chain, i: int) -> list[tuple[float, int]]:
    """(chance, place in the chain) of each entry in a row, the largest first."""
    span = slice(chain.P.indptr[i], chain.P.indptr[i + 1])
    moves = zip(chain.P.data[span].tolist(), chain.P.indices[span].tolist(), strict=True)
    return sorted(moves, key=lambda move: -move[0])


def weighted_sum(pairs: list[tuple[float, float]], most: int = 5) -> str:
    parts = [part for weight, x in pairs[:most] for part in (" + ", f"{notation.chance(weight)} × ", x)]
    return spoken(terms(*parts[1:])) + " + …" * (len(pairs) > most)


def _row(chain: Chain, i: int, column: int) -> replies.MatrixRow:
    model = chain.model
    s = int(chain.slots[i])
    taken = np.flatnonzero(chain.policy[s]).tolist()
    mixed = [(chain.policy[s, a], model.outcomes(s, a)) for a in taken] if len(taken) > 1 else []

    def entry(chance: float, slot: int) -> replies.Entry:
        ways = [(pi, sum(p for p, reached, _ in outcomes if reached == slot)) for pi, outcomes in mixed]
        return replies.Entry(slot=slot, chance=chance, working=weighted_sum([way for way in ways if way[1]]))

    return replies.MatrixRow(
        slot=s,
        terminal=not taken,
        action=model.actions[taken[0]] if len(taken) == 1 else None,
        entries=[
            entry(chance, int(chain.slots[j]))
            for order, (chance, j) in enumerate(moves_of(chain, i))
            if order < LARGEST or column <= j < column + SIDE
        ],
        reward=chain.R[i],
        working=weighted_sum([(pi, sum(p * r for p, _, r in outcomes)) for pi, outcomes in mixed]),
    )
