"""The records on disk."""

import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from bellmaze.web.library.folder import Folder, FolderError


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "data" / "bellmaze")


def card(revision, id="maze"):
    return {"id": id, "revision": revision}


def on_connecting(monkeypatch, prepare):
    connect = sqlite3.connect

    def connect_and_prepare(*arguments, **options):
        database = connect(*arguments, **options)
        prepare(database)
        return database

    monkeypatch.setattr(sqlite3, "connect", connect_and_prepare)


def test_the_first_write_creates_a_private_folder(folder):
    assert (folder.cards(), folder.read("maze")) == ([], None)
    assert not folder.path.exists()
    folder.write(card(1), 0, [])
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder.path, folder.file)] == [0o700, 0o600]


@pytest.mark.parametrize(("start", "rows"), [(0, "x"), (1, "ax"), (3, "abcx")])
def test_a_write_keeps_the_first_rows_and_replaces_the_rest(folder, start, rows):
    folder.write(card(1), 0, list("abc"))
    folder.write(card(1, "other"), 0, list("def"))
    assert folder.write(card(2), start, ["x"])
    assert folder.read("maze") == (card(2), list(rows))
    assert folder.read("other") == (card(1, "other"), list("def"))


def test_a_write_that_would_leave_a_gap_changes_nothing(folder):
    assert not folder.write(card(1), 1, ["b"])
    assert folder.cards() == []
    folder.write(card(1), 0, ["a"])
    assert not folder.write(card(2), 2, ["c"])
    assert folder.read("maze") == (card(1), ["a"])


@pytest.mark.parametrize("start", [0, 5])
def test_an_older_revision_changes_nothing(folder, start):
    folder.write(card(2), 0, ["new"])
    assert folder.write(card(1), start, ["old"])
    assert folder.read("maze") == (card(2), ["new"])


def test_a_deleted_record_leaves_no_rows_behind(folder):
    folder.write(card(5), 0, ["a"])
    folder.write(card(1, "other"), 0, ["b"])
    folder.delete("maze")
    assert folder.cards() == [card(1, "other")]
    assert not folder.write(card(6), 1, [])


def test_the_cost_of_writing_and_listing_does_not_grow_with_the_rows(tmp_path, monkeypatch):
    """Counted in instructions of SQLite's virtual machine."""
    instructions = []
    on_connecting(monkeypatch, lambda db: db.set_progress_handler(lambda: instructions.append(1), 1))

    def cost(kept):
        folder = Folder(tmp_path / str(kept))
        folder.write(card(1), 0, ["row"] * kept)
        instructions.clear()
        assert folder.write(card(2), kept, ["one more"])
        assert folder.cards() == [card(2)]
        return len(instructions)

    assert cost(5_000) == cost(10) > 0


def test_a_full_disk_is_named_and_the_record_stays_whole(folder, monkeypatch):
    folder.write(card(1), 0, ["a", "b"])
    on_connecting(monkeypatch, lambda database: database.execute("PRAGMA max_page_count = 20"))
    with pytest.raises(FolderError, match=r"^cannot write the library in .*bellmaze: .*disk is full$"):
        folder.write(card(2), 1, ["c", "d" * 10**6])
    assert folder.read("maze") == (card(1), ["a", "b"])


def test_a_damaged_file_is_named_and_left_as_it_is(folder):
    folder.write(card(1), 0, [])
    folder.file.write_text("something else " * 100)
    with pytest.raises(FolderError, match=r"^cannot read the library .* not a database$"):
        folder.cards()
    with pytest.raises(FolderError, match=r"^cannot write the library .* not a database$"):
        folder.write(card(2), 0, [])
    assert folder.file.read_text() == "something else " * 100


def test_writers_that_start_together_lose_nothing(folder):
    def append(id):
        own = Folder(folder.path)
        for position in range(10):
            assert own.write(card(position, id), position, [f"{id}{position}"])
            assert card(position, id) in own.cards()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(append, "abcd"))
    for id in "abcd":
        assert folder.read(id) == (card(9, id), [f"{id}{position}" for position in range(10)])
