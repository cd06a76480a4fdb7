"""The address at which other machines can open this server. Nothing is sent anywhere to find it."""

import errno
import re
import socket
from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

import psutil
import segno

from bellmaze.errors import InputError
from bellmaze.web.loopback import is_loopback
from bellmaze.web.rooms.messages import Door, Reach

# Interfaces that lead to containers, virtual machines and tunnels, where no phone is likely to be.
VIRTUAL = re.compile(
    "br-|docker|lxc|tailscale|tap|u?tun|vbox|veth|virbr|virtualbox|vmnet|vmware|wg|zt", re.IGNORECASE
)


def reach(code: str, page: str, *, public: str | None, listening: str, arrival: tuple[str, int]) -> Reach:
    """`page` is the address in the presenter's browser, and `arrival` the socket that its request came to."""
    url, port = _parse(public or page), arrival[1]

    def opened(*bases: SplitResult) -> Reach:
        return Reach(doors=[_door(base, code, qr=True) for base in bases], obstacle=None, port=port)

    closed = Reach(doors=[_door(url, code, qr=False)], obstacle="loopback", port=port)
    if not _is_local(url.hostname or ""):
        return opened(url)
    if not _is_local(arrival[0]):
        # The browser's localhost is not this machine's, as in a container, whose own addresses are no use.
        return closed.model_copy(update={"obstacle": "forwarded"})
    hosts, front = network_addresses(), url.port or (443 if url.scheme == "https" else 80)
    # A proxy is used if it listens on the network too. Its certificate would not name a bare address.
    if front != port and url.scheme == "http" and (served := [h for h in hosts if _is_taken(h, front)]):
        return opened(*(url._replace(netloc=f"{host}:{front}") for host in served))
    if not ip_address(listening).is_unspecified:
        return closed
    if not hosts:
        return closed.model_copy(update={"obstacle": "no-network"})
    return opened(*(urlsplit(f"http://{host}:{port}/") for host in hosts))


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, those of real networks first."""
    states = psutil.net_if_stats()
    found = [
        (bool(VIRTUAL.match(name)), address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if address.family == socket.AF_INET and name in states and states[name].isup
    ]
    return [host for _, host in sorted(found) if not (_is_local(host) or ip_address(host).is_link_local)]


def _parse(page: str) -> SplitResult:
    try:
        url = urlsplit(page)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="")
    except ValueError:
        pass
    raise InputError(f"page: {page[:80]!r} is not the address of a page")


def _is_local(host: str) -> bool:
    return is_loopback(host) or host in ("0.0.0.0", "::")


def _is_taken(host: str, port: int) -> bool:
    """Whether something listens there, which shows in that nothing else can."""
    with socket.socket() as probe:
        try:
            probe.bind((host, port))
        except OSError as error:
            return error.errno == errno.EADDRINUSE
    return False


def _door(base: SplitResult, code: str, qr: bool) -> Door:
    link = f"{base.geturl()}#room={code}"
    picture = segno.make_qr(link, error="m").svg_data_uri(light="#fff", omitsize=True) if qr else None
    return Door(base=base.geturl(), link=link, qr=picture)
