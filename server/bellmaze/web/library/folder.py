"""The records of a library, in one SQLite file that several servers may use at once.

A record is a card, which lists it, and rows of text. Only the page knows what they mean.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

Card = dict[str, Any]  # has at least an `id` and a `revision`

LOCK_TIMEOUT = 30  # seconds to wait while another request or server has the file
# The journal stays SQLite's default. A write-ahead log fails on a network drive, as homes on a campus are.
SET_UP = """
    PRAGMA synchronous = EXTRA;
    CREATE TABLE IF NOT EXISTS cards (id TEXT PRIMARY KEY, card TEXT);
    CREATE TABLE IF NOT EXISTS rows (id TEXT, position INTEGER, content BLOB, PRIMARY KEY (id, position));
"""
# A JavaScript string may hold half of a surrogate pair, which strict UTF-8 refuses.
CODEC = ("utf-8", "surrogatepass")


class FolderError(Exception):
    """The disk or the file cannot be used. The message names the folder and the cause."""


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = path / "library.sqlite"

    def cards(self) -> list[Card]:
        with self._transaction("read") as database:
            return [json.loads(card) for (card,) in database.execute("SELECT card FROM cards")]

    def read(self, id: str) -> tuple[Card, list[str]] | None:
        with self._transaction("read") as database:
            card = _card(database, id)
            if card is None:
                return None
            rows = database.execute("SELECT content FROM rows WHERE id = ? ORDER BY position", [id])
            return card, [content.decode(*CODEC) for (content,) in rows]

    def write(self, card: Card, start: int, rows: list[str]) -> bool:
        """Replaces the card, and the rows from `start` on. Returns False if earlier rows are missing."""
        id = card["id"]
        with self._transaction("write") as database:
            stored = _card(database, id)
            if stored is not None and card["revision"] < stored["revision"]:
                return True  # a newer write has overtaken this one
            if start > _row_count(database, id):
                return False
            database.execute("DELETE FROM rows WHERE id = ? AND position >= ?", [id, start])
            database.executemany(
                "INSERT INTO rows VALUES (?, ?, ?)",
                ((id, position, row.encode(*CODEC)) for position, row in enumerate(rows, start)),
            )
            database.execute("REPLACE INTO cards VALUES (?, ?)", [id, json.dumps(card)])
            return True

    def delete(self, id: str) -> None:
        with self._transaction("write") as database:
            database.execute("DELETE FROM rows WHERE id = ?", [id])
            database.execute("DELETE FROM cards WHERE id = ?", [id])

    @contextmanager
    def _transaction(self, purpose: Literal["read", "write"]) -> Iterator[sqlite3.Connection]:
        """Commits at the end of the block. After an error, closing the connection rolls back."""
        try:
            if purpose == "write":
                self._create()
            # Until the first write there is no file, and an empty database stands in for it.
            source = self.file if self.file.exists() else ":memory:"
            with closing(sqlite3.connect(source, timeout=LOCK_TIMEOUT, isolation_level=None)) as database:
                database.executescript(SET_UP)
                # A writer locks before it reads. Two that had both read would deadlock.
                database.execute("BEGIN IMMEDIATE" if purpose == "write" else "BEGIN")
                yield database
                database.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise FolderError(f"cannot {purpose} the library in {self.path}: {cause}") from error

    def _create(self) -> None:
        """Makes the folder and an empty file, both private to the user."""
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        # Only a new file is opened: closing one would drop the locks that other threads hold on it.
        with suppress(FileExistsError):
            self.file.touch(0o600, exist_ok=False)


def _card(database: sqlite3.Connection, id: str) -> Card | None:
    found = database.execute("SELECT card FROM cards WHERE id = ?", [id]).fetchone()
    return json.loads(found[0]) if found else None


def _row_count(database: sqlite3.Connection, id: str) -> int:
    """From the last position, which the index gives at once. count(*) would visit every row."""
    (last,) = database.execute("SELECT max(position) FROM rows WHERE id = ?", [id]).fetchone()
    return 0 if last is None else int(last) + 1
