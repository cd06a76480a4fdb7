"""A room's code follows from its secret, so a presenter can reopen a room that every server has forgotten."""

import hashlib

DIGITS = 8


def fingerprint(secret: str) -> bytes:
    """Slow on purpose: it would take weeks of computing to find a secret that fits somebody else's code."""
    return hashlib.scrypt(secret.encode(), salt=b"bellmaze room", n=2**14, r=8, p=1, dklen=32)


def code_of(owner: bytes) -> str:
    return f"{int.from_bytes(owner) % 10**DIGITS:0{DIGITS}}"
