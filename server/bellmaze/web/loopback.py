"""The names and addresses by which a computer reaches itself."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    try:
        # A server on `::` sees an IPv4 client as ::ffff:127.0.0.1.
        return ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
