"""Telling the format of a grid from its content."""

from bellmaze.errors import InputError
from bellmaze.formats import berkeley, drawing, edges, frozenlake, matrix, movingai
from bellmaze.formats.lines import Line, fault

# The first of equally good fits wins.
_ALPHABETS = [
    *(("ascii", alphabet) for alphabet in drawing.ALPHABETS),
    ("frozenlake", frozenlake.ALPHABET),
    *(("matrix", alphabet) for alphabet in matrix.ALPHABETS),
    ("berkeley", berkeley.ALPHABET),
    ("edges", edges.ALPHABET),
]


def recognise(lines: list[Line], suffix: str) -> str:
    """The format whose symbols make up most of the text. The file's suffix only breaks a tie."""
    if not any(line.tokens for line in lines):
        raise InputError("there is nothing to read: it is empty")
    if movingai.recognises(lines):
        return "movingai"
    matrix.refuse_spaces_for_floor(lines)
    scores = [(alphabet.score(lines), name) for name, alphabet in _ALPHABETS]
    score, name = max(scores, key=lambda fit: (fit[0], (fit[1], suffix) == ("berkeley", ".lay")))
    # A sheet in unknown symbols goes on to the first format, which names the symbol.
    if not score and not any(line.is_sheet_row and len(line.tokens) > 1 for line in lines):
        first = next(line for line in lines if line.tokens)
        raise fault(
            first.number,
            f"found no maze from {first.text.strip()!r:.40} on. bellmaze reads world documents in JSON, "
            "FrozenLake maps, 0/1 matrices, ASCII and edge-wall mazes, gridworlds with exits, .lay files, "
            "Moving AI maps, pyamaze and .pomdp files, Gymnasium ids, pictures, .xlsx and .npy",
        )
    return name
