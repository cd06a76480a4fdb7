"""Rooms shared through Redis or Valkey: a hash holds each room's entries, and a channel carries changes.

Redis is only a go-between. Each replica keeps a whole copy of its rooms and compares that with the hash every
few seconds, which makes up for lost messages and refills a Redis that has restarted empty.
"""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Mapping
from time import monotonic
from typing import cast

import msgpack
from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import RedisError

from bellmaze.web.rooms.room import ABSENT, AFTERLIFE, BEAT, Entry, Room

PREFIX = "bellmaze:room:"
TIMEOUT = 3  # seconds that Redis may take
GATHER = 0.015  # seconds for which changes gather before they are sent
log = logging.getLogger("uvicorn.error")


class Sharing:
    def __init__(self, url: str, rooms: Mapping[str, Room]) -> None:
        # A class that joins all at once waits its turn for a connection.
        patience = dict.fromkeys(("timeout", "socket_timeout", "socket_connect_timeout"), TIMEOUT)
        self.redis = Redis.from_pool(BlockingConnectionPool.from_url(url, **patience))
        self.rooms = rooms
        self.compared: dict[str, float] = {}  # when, by code
        self.reachable = True

    async def keep(self) -> None:
        async with self.redis:
            await asyncio.gather(self._forever(self._listen), self._forever(self._speak))

    async def fetch(self, room: Room) -> None:
        """Fills in what Redis knows of a room, if it can be reached."""
        with contextlib.suppress(RedisError):
            room.merge(await self._read(room))

    async def _forever(self, job: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await job()
            except RedisError as error:
                if self.reachable:
                    log.warning("Rooms are not shared until Redis answers again: %s", error)
                self.reachable = False
                await asyncio.sleep(0.5)

    async def _listen(self) -> None:
        async with self.redis.pubsub() as line:
            await line.connect()  # type: ignore[no-untyped-call]
            followed: set[str] = set()
            heard = monotonic()
            # This replica hears its own signs of life, so silence means that the line is dead.
            while monotonic() - heard < 2 * BEAT + TIMEOUT:
                wanted = {PREFIX + code for code in self.rooms}
                if wanted - followed:
                    await line.subscribe(*wanted - followed)
                if followed - wanted:
                    await line.unsubscribe(*followed - wanted)
                followed = wanted
                if message := await line.get_message(timeout=0.1):
                    heard = monotonic()
                    self._hear(
                        message["type"], message["channel"].decode().removeprefix(PREFIX), message["data"]
                    )

    def _hear(self, kind: str, code: str, data: bytes) -> None:
        if kind == "message" and code in self.rooms:
            self.rooms[code].merge({name: Entry(*entry) for name, entry in msgpack.unpackb(data).items()})
        else:
            self.compared.pop(code, None)  # nothing was heard before this subscription, or will be after it

    async def _speak(self) -> None:
        while True:
            await asyncio.gather(*(self._share(room) for room in self.rooms.values() if self._is_due(room)))
            await asyncio.sleep(GATHER if self.rooms else 0.1)

    def _is_due(self, room: Room) -> bool:
        return bool(room.unshared) or self._is_doubtful(room)

    def _is_doubtful(self, room: Room) -> bool:
        return monotonic() - self.compared.get(room.code, -BEAT) >= BEAT

    async def _share(self, room: Room) -> None:
        if self._is_doubtful(room):
            self.compared[room.code] = monotonic()
            theirs = await self._read(room)
            room.merge(theirs)
            room.unshared.update(
                name for name, entry in room.entries.items() if entry.stamp > theirs.get(name, ABSENT).stamp
            )
        changes = {name: room.entries[name] for name in room.unshared}
        room.unshared.clear()
        key, batch = PREFIX + room.code, self.redis.pipeline()
        if changes:
            batch.hset(key, mapping={name: msgpack.packb(entry) for name, entry in changes.items()})
        batch.expireat(key, int(room.closes_at + AFTERLIFE))
        batch.publish(key, msgpack.packb(changes))
        await batch.execute()
        self.reachable = True

    async def _read(self, room: Room) -> dict[str, Entry]:
        held = cast("dict[bytes, bytes]", await self.redis.hgetall(PREFIX + room.code))
        return {name.decode(): Entry(*msgpack.unpackb(entry)) for name, entry in held.items()}
