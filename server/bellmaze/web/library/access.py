"""Who may use the folder: the user who runs the server, in a browser on the same computer."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import Request

from bellmaze.web.library.socket_table import may_be_another_users
from bellmaze.web.loopback import is_loopback

PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")  # how their names begin


def is_from_own_user(request: Request) -> bool:
    headers = request.headers
    # This comes first, because uvicorn takes the client's address from X-Forwarded-For.
    if any(name.startswith(PROXY_HEADERS) for name in headers):
        return False
    if request.client is None or not is_loopback(request.client.host):
        return False
    return _is_from_own_page(headers) and not may_be_another_users(request.client, request.scope["server"])


def _is_from_own_page(headers: Headers) -> bool:
    host = headers.get("host", "")
    try:
        name = urlsplit(f"//{host}").hostname or ""
        pages = {urlsplit(headers[header]).netloc for header in ("origin", "referer") if header in headers}
    except ValueError:
        return False
    # Another site can point its name at 127.0.0.1 (DNS rebinding), but that name stays in the Host header.
    if not is_loopback(name):
        return False
    return pages <= {host} and headers.get("sec-fetch-site", "none") in ("same-origin", "none")
