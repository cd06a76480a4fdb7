"""The rooms of this process."""

import asyncio
from hmac import compare_digest
from time import time
from typing import TYPE_CHECKING

from fastapi import WebSocketException

from bellmaze.web.rooms.keys import code_of, fingerprint
from bellmaze.web.rooms.messages import MAX_FOLLOWERS, MAX_IN_ROOM, MAX_ROOMS, Closing
from bellmaze.web.rooms.room import AFTERLIFE, Room
from bellmaze.web.settings import Settings
from bellmaze.web.workers import in_turn

if TYPE_CHECKING:
    from bellmaze.web.rooms.sharing import Sharing

REVIEW = 0.2  # seconds between counts of heads and answers


class Hub:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.rooms: dict[str, Room] = {}
        self.sharing: Sharing | None = None
        if settings.redis_url:
            from bellmaze.web.rooms import sharing

            self.sharing = sharing.Sharing(settings.redis_url, self.rooms)

    async def keep(self) -> None:
        """Runs as long as the server does."""
        async with asyncio.TaskGroup() as tasks:
            if self.sharing:
                tasks.create_task(self.sharing.keep())
            while True:
                for room in list(self.rooms.values()):
                    room.review()
                    if time() > room.closes_at + AFTERLIFE:
                        del self.rooms[room.code]
                await asyncio.sleep(REVIEW)

    async def find(self, code: str) -> Room:
        """The room with this code, or else an empty one. It is not kept until somebody is let in."""
        room = Room(code, self.settings.room_idle)
        if self.sharing and code not in self.rooms:
            await self.sharing.fetch(room)
        return self.rooms.get(code, room)

    async def for_follower(self, code: str) -> Room:
        room = await self.find(code)
        if not room.is_open:
            raise WebSocketException(Closing.ENDED if room.closes_at else Closing.UNKNOWN)
        everyone = sum(len(each.followers) for each in self.rooms.values())
        if len(room.followers) >= MAX_IN_ROOM or everyone >= MAX_FOLLOWERS:
            raise WebSocketException(Closing.FULL)
        return self._hold(room)

    async def for_presenter(self, code: str, secret: str) -> tuple[Room, str]:
        """The room, and the seat that this presenter now has in it."""
        owner = await in_turn(lambda: fingerprint(secret))
        room = await self.find(code)
        if not (compare_digest(code_of(owner), code) and compare_digest(room["owner"] or owner, owner)):
            raise WebSocketException(Closing.FORBIDDEN)
        return self._hold(room), room.seat(owner)

    def _hold(self, room: Room) -> Room:
        if room.code not in self.rooms and len(self.rooms) >= MAX_ROOMS:
            # A presenter who comes back restores the room, so forgetting an empty one loses little.
            empty = [each for each in self.rooms.values() if not (each.followers or each.presenters)]
            if not empty:
                raise WebSocketException(Closing.FULL)
            del self.rooms[min(empty, key=lambda each: each.closes_at).code]
        self.rooms[room.code] = room
        return room
