"""Which user of this computer has opened a connection, as Linux lists it in /proc/net. See proc_net(5)."""

import os
import struct
from collections.abc import Iterator
from ipaddress import ip_address
from pathlib import Path

Endpoint = tuple[str, int]  # an address and a port

TABLES = [Path("/proc/net/tcp"), Path("/proc/net/tcp6")]
LOCAL, REMOTE, USER, INODE = 1, 2, 7, 9  # columns of a table


def may_be_another_users(client: Endpoint, server: Endpoint) -> bool:
    """False if this process's user holds the client's socket, or if the system lists no sockets at all.

    A socket that is closed has no owner, so nobody gets in by hanging up straight after a request.
    """
    sockets = list(_sockets())
    if not sockets:
        return False
    local = _spellings(client)
    remote = _spellings(server)
    owners = {
        int(socket[USER])
        for socket in sockets
        if socket[LOCAL] in local and socket[REMOTE] in remote and socket[INODE] != "0"
    }
    return owners != {os.geteuid()}


def _sockets() -> Iterator[list[str]]:
    for table in TABLES:
        if os.access(table, os.R_OK):
            _heading, *lines = table.read_text("ascii").split("\n")
            yield from (line.split() for line in lines if line)


def _spellings(endpoint: Endpoint) -> set[str]:
    """How the tables write it. An IPv4 address is in the IPv6 table if its socket is of that family."""
    host = endpoint[0].removeprefix("::ffff:")
    hosts = [host] if ":" in host else [host, f"::ffff:{host}"]
    return {f"{_hexadecimal(host)}:{endpoint[1]:04X}" for host in hosts}


def _hexadecimal(host: str) -> str:
    """An address as 32-bit words, each in the processor's byte order."""
    return "".join(f"{word:08X}" for (word,) in struct.iter_unpack("=I", ip_address(host).packed))
