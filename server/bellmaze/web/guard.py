"""What stands between the network and the app: whose requests are answered, and with which headers."""

from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose, WebSocketDisconnect

from bellmaze.web.settings import Settings

HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


class Guard:
    """Lets no other site's page use the engine, and sets the headers of every response."""

    def __init__(self, app: ASGIApp, host: str, settings: Settings) -> None:
        """`host` is the address that the server listens on."""
        self.app, self.host, self.settings = app, host, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self.app
        if scope["type"] != "lifespan" and _from_elsewhere(Headers(scope=scope)):
            app = WebSocketClose() if scope["type"] == "websocket" else PlainTextResponse("wrong origin", 403)
        with suppress(WebSocketDisconnect):  # closing a socket whose client has already left
            await app(scope, receive, send_with_headers)


def _from_elsewhere(headers: Headers) -> bool:
    ours = {headers.get("host"), headers.get("x-forwarded-host")}
    return "origin" in headers and urlsplit(headers["origin"]).netloc not in ours
