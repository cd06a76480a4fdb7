"""The routes through which the page lists, reads, writes and deletes the folder's records."""

import json
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from bellmaze.errors import Document, InputError, validate
from bellmaze.web.library.access import is_from_own_user
from bellmaze.web.library.folder import Folder, FolderError
from bellmaze.web.requests import read_body

MAX_BYTES = 128 * 10**6

router = APIRouter(prefix="/library")


class CardFields(BaseModel):
    """The two fields of a card that the server reads."""

    model_config = ConfigDict(strict=True)

    id: str
    revision: int


class Write(Document):
    model_config = ConfigDict(strict=True)

    card: CardFields
    start: Annotated[int, Field(ge=0)]  # how many of the stored rows are kept
    rows: Annotated[list[str], Field(fail_fast=True)]


@router.get("")
def get_cards(request: Request) -> Response:
    folder = _folder_for(request)
    if folder is None:
        return _reply({"cards": None})  # a refusal would show as an error in every student's console
    return _using(folder, lambda folder: _reply({"cards": folder.cards()}))


@router.get("/{id:path}")
def get_record(request: Request, id: str) -> Response:
    def read(folder: Folder) -> Response:
        record = folder.read(id)
        if record is None:
            return _reply({"error": "the library has no such record"}, 404)
        card, rows = record
        return _reply({"card": card, "rows": rows})

    return _using(_folder_for(request), read)


@router.put("/{id:path}")
async def put_record(request: Request, id: str) -> Response:
    folder = await run_in_threadpool(_folder_for, request)
    try:
        content = await read_body(request, MAX_BYTES) if folder else b""
    except ClientDisconnect:  # as when the page is reloaded
        raise InputError("the request was cut short") from None

    def write(folder: Folder) -> Response:
        return _reply({"stored": folder.write(**_parse_write(content, id))})

    return await run_in_threadpool(_using, folder, write)


@router.delete("/{id:path}")
def delete_record(request: Request, id: str) -> Response:
    def delete(folder: Folder) -> Response:
        folder.delete(id)
        return _reply({})

    return _using(_folder_for(request), delete)


def _folder_for(request: Request) -> Folder | None:
    folder: Folder | None = request.state.library
    return folder if folder and is_from_own_user(request) else None


def _using(folder: Folder | None, answer: Callable[[Folder], Response]) -> Response:
    """The answer, or in words why the folder cannot give one."""
    if folder is None:
        return _reply({"error": "this server keeps no library for this browser"}, 403)
    try:
        return answer(folder)
    except FolderError as error:
        return _reply({"error": str(error)}, 507)


def _parse_write(content: bytes, id: str) -> dict[str, Any]:
    """The fields of a `Write` as they came, so that the card keeps all of its own, in their order."""
    try:
        fields: dict[str, Any] = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError("the request is not JSON") from None
    if validate(Write, fields).card.id != id:
        raise InputError("card.id: should be the id in the address")
    try:
        json.dumps(fields["card"], allow_nan=False)
    except ValueError:
        raise InputError("card: should hold finite numbers only") from None
    return fields


def _reply(body: dict[str, Any], status: int = 200) -> Response:
    """In ASCII, whose escapes carry any JavaScript string."""
    return Response(json.dumps(body), status, media_type="application/json")
