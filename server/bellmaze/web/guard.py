"""What stands between the network and the app: whose requests are answered, and with which headers.

Another site's page has two ways to this server. It can send requests to the server's address, and then
its own name is in `Origin`. Or it can point its own name at 127.0.0.1, which is called DNS rebinding, and
then that name is in `Host`.
"""

import re
import socket
from contextlib import suppress
from fnmatch import fnmatchcase
from ipaddress import ip_address
from secrets import compare_digest
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketDisconnect

from bellmaze.web.loopback import is_loopback
from bellmaze.web.settings import Settings

HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}
AUTHORITY = re.compile(r"([a-z0-9._-]{1,254}|\[[0-9a-f:.]{2,45}\])(?::([0-9]{1,5}))?")
DEFAULT_PORTS = {"http": 80, "https": 443}

UNKNOWN_HOST = (
    "This bellmaze server listens on loopback, and does not know the name {name}. Open it as localhost. "
    "If the name is yours, as with a proxy or a tunnel, start the server with the environment variable "
    "BELLMAZE_HOSTS={name}, or with the page's address in BELLMAZE_PUBLIC_URL.\n"
)
WRONG_ORIGIN = (
    "This bellmaze server answers only its own page, and the request has another Origin. A proxy must keep "
    "the Host header or set X-Forwarded-Host, unless the page's address is in BELLMAZE_PUBLIC_URL.\n"
)


class Authority(NamedTuple):
    """The part of an address that names a server."""

    name: str
    port: int | None

    def covers(self, other: "Authority") -> bool:
        """Without a port it stands for any, because nginx's `$host` leaves the port out."""
        return self.name == other.name and self.port in (None, other.port)


class Guard:
    """Lets no other site's page use the server, and sets the headers of every response."""

    def __init__(self, app: ASGIApp, host: str, settings: Settings) -> None:
        """`host` is the address that the server listens on."""
        self.app = app
        self.secret_path = settings.secret_path
        public = urlsplit(settings.public_url or "")
        self.public = _parse_origin(f"{public.scheme}://{public.netloc}")
        # A server on the network cannot know all of its names, and anybody there may use it in any case.
        self.names = [socket.gethostname().lower(), *settings.hosts] if is_loopback(host) else ["*"]
        if self.public:
            self.names.append(self.public.name)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            app = self.app
        elif self._has_secret(scope["path"]):
            app = self.app
            scope = {**scope, "root_path": f"/{self.secret_path}"}
        else:
            app = self._refusal(Headers(scope=scope)) or self.app
        with suppress(WebSocketDisconnect):  # closing a socket whose client has already left
            await app(scope, receive, send_with_headers)

    def _has_secret(self, path: str) -> bool:
        """No other site knows the secret, so it does not matter what a proxy has done to the headers."""
        if self.secret_path is None:
            return False
        first = path.removeprefix("/").partition("/")[0]
        return first.isascii() and compare_digest(first, self.secret_path)

    def _refusal(self, headers: Headers) -> Response | None:
        # Browsers always send a Host. A load balancer's health check may not.
        host = _parse_authority(headers.get("host", "localhost"))
        if host is None:
            return PlainTextResponse("The Host header is malformed.\n", 400)
        if not self._knows(host.name):
            return PlainTextResponse(UNKNOWN_HOST.format(name=host.name), 403)
        if "origin" in headers and not self._is_own_page(headers, host):
            return PlainTextResponse(WRONG_ORIGIN, 403)
        return None

    def _knows(self, name: str) -> bool:
        if is_loopback(name) or any(fnmatchcase(name, pattern) for pattern in self.names):
            return True
        try:
            ip_address(name)  # an address is not looked up, so nobody can rebind it
        except ValueError:
            return False
        return True

    def _is_own_page(self, headers: Headers, host: Authority) -> bool:
        page = _parse_origin(headers["origin"])
        # Only a rebinding page could set X-Forwarded-Host itself, and its Host has been refused by now.
        forwarded = ",".join(headers.getlist("x-forwarded-host")).split(",")
        ours = [host, self.public, *map(_parse_authority, forwarded)]
        return page is not None and any(own.covers(page) for own in ours if own)


def _parse_authority(text: str) -> Authority | None:
    found = AUTHORITY.fullmatch(text.strip().lower())
    if found is None:
        return None
    name, port = found.groups()
    return Authority(name.strip("[]").removesuffix("."), int(port) if port else None)


def _parse_origin(text: str) -> Authority | None:
    scheme, _, rest = text.partition("://")
    authority = _parse_authority(rest)
    if authority is None or scheme not in DEFAULT_PORTS:
        return None
    return Authority(authority.name, authority.port or DEFAULT_PORTS[scheme])
