"""What the environment says about this server."""

import os
import re
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from platformdirs import user_data_dir
from pydantic import Field, ValidationError, field_validator

from bellmaze.errors import Document, InputError, describe

PREFIX = "BELLMAZE_"


class Settings(Document):
    redis_url: str | None = None  # where replicas share their rooms
    public_url: str | None = None  # the address that students open
    hosts: tuple[str, ...] = ()  # further names under which a server on loopback answers
    secret_path: str | None = None  # under /SECRET/, the server answers whatever the name and the origin
    room_idle: Annotated[float, Field(ge=5, le=10**7)] = 3600  # seconds that a room outlives its presenter
    memory: Annotated[int, Field(ge=100)] = 4000  # MB that the open runs may take together
    library: Path | None = None  # the folder for the work of this computer's user

    @classmethod
    def from_environment(cls) -> Self:
        given = {name: os.environ.get(PREFIX + name.upper()) for name in cls.model_fields}
        given["library"] = given["library"] or user_data_dir("bellmaze", appauthor=False)
        try:
            return cls.model_validate({name: value for name, value in given.items() if value})
        except ValidationError as error:
            name, cause = str(describe(error)).split(":", 1)
            raise InputError(f"{PREFIX}{name.upper()}:{cause}") from None

    @field_validator("redis_url")
    @classmethod
    def _redis_can_use(cls, url: str) -> str:
        try:
            from redis.asyncio.connection import parse_url
        except ImportError:
            raise InputError("needs the Redis client: pip install redis") from None
        parse_url(url)
        return url

    @field_validator("library", mode="before")
    @classmethod
    def _is_a_folder_or_off(cls, folder: str | Path | None) -> str | None:
        if folder is None or str(folder).lower() == "off":
            return None
        return os.path.abspath(os.path.expanduser(folder))

    @field_validator("hosts", mode="before")
    @classmethod
    def _are_names(cls, hosts: str | tuple[str, ...]) -> tuple[str, ...]:
        names = hosts.replace(",", " ").split() if isinstance(hosts, str) else hosts
        if not all(re.fullmatch(r"[\w.*-]+", name, re.ASCII) for name in names):
            raise InputError("should be names without ports, such as maze.example.edu,*.example.org")
        return tuple(name.lower().removesuffix(".") for name in names)

    @field_validator("secret_path")
    @classmethod
    def _is_hard_to_guess(cls, secret: str) -> str:
        if not re.fullmatch(r"[\w-]{16,}", secret, re.ASCII):
            raise InputError("should be 16 or more random letters and digits")
        return secret

    @field_validator("public_url")
    @classmethod
    def _is_a_page(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
            raise InputError("should look like https://example.edu/bellmaze/")
        return url.removesuffix("/") + "/"
