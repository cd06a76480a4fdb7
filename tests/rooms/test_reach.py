import socket
from types import SimpleNamespace

import psutil
import pytest
import segno

from bellmaze.errors import InputError
from bellmaze.web.rooms import reach as module
from bellmaze.web.rooms.reach import reach
from bellmaze.web.settings import Settings

CODE = "12345678"
INTERFACES = {
    "lo": "127.0.0.1",
    "docker0": "172.17.0.1",
    "eth1": "169.254.3.4",
    "off": "10.9.9.9",
    "wlan0": "192.168.1.20",
}


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in INTERFACES.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "off") for name in addresses}
    )
    return addresses


def find(page, listening="0.0.0.0", arrival="127.0.0.1", public=None):
    return reach(CODE, page, public=public, listening=listening, arrival=(arrival, 8000))


@pytest.mark.parametrize(
    "host", ["localhost", "127.0.0.1", "127.8.0.1", "[::1]", "0.0.0.0", "maze.localhost"]
)
def test_a_server_on_loopback_shows_no_qr_code(host):
    found = find(f"http://{host}:8000/", listening="127.0.0.1")
    assert found.obstacle == "loopback"
    assert [(door.link, door.qr) for door in found.doors] == [(f"http://{host}:8000/#room={CODE}", None)]


@pytest.mark.parametrize("listening", ["0.0.0.0", "::"])
def test_localhost_gives_way_to_the_machines_addresses_with_the_real_network_first(listening):
    doors = find("http://localhost:8000/", listening).doors
    assert [door.base for door in doors] == ["http://192.168.1.20:8000/", "http://172.17.0.1:8000/"]
    assert doors[0].qr == segno.make_qr(f"http://192.168.1.20:8000/#room={CODE}", error="m").svg_data_uri(
        light="#fff", omitsize=True
    )


def test_an_address_that_names_the_machine_is_kept_with_its_path_and_without_its_password():
    (door,) = find("https://me:secret@example.edu/rl/?x=1#e=abc", listening="127.0.0.1").doors
    assert door.link == f"https://example.edu/rl/#room={CODE}"
    assert door.qr


def test_a_proxy_on_localhost_is_used_only_if_it_listens_on_the_network(monkeypatch):
    monkeypatch.setattr(module, "_is_taken", lambda host, port: (host, port) == ("192.168.1.20", 8080))
    assert [door.base for door in find("http://localhost:8080/rl/").doors] == ["http://192.168.1.20:8080/rl/"]
    assert find("http://localhost:9090/rl/").doors[0].base == "http://192.168.1.20:8000/"
    assert find("http://localhost:9090/rl/", listening="127.0.0.1").obstacle == "loopback"


def test_a_listener_shows_without_being_called():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        assert module._is_taken(*address)
    assert not module._is_taken(*address)


def test_a_container_does_not_offer_its_own_address_but_takes_a_given_one():
    assert find("http://localhost:8000/", arrival="172.17.0.2").obstacle == "forwarded"
    assert find("http://localhost:8000/", arrival="172.17.0.2", public="http://10.0.0.5/").doors[0].qr


@pytest.mark.parametrize(
    "name", ["vEthernet (WSL)", "VirtualBox Host-Only Network", "VMware Network Adapter VMnet1"]
)
def test_the_virtual_networks_of_windows_come_last(laptop, name):
    laptop[name] = [SimpleNamespace(family=socket.AF_INET, address="10.0.0.1")]
    assert find("http://localhost:8000/").doors[0].base == "http://192.168.1.20:8000/"


def test_a_machine_on_no_network_says_so(laptop):
    del laptop["wlan0"], laptop["docker0"]
    assert find("http://localhost:8000/").obstacle == "no-network"


@pytest.mark.parametrize("page", ["", "javascript:alert(1)", "http://", "http://localhost:x/", "http://[/"])
def test_what_is_no_page_is_refused(page):
    with pytest.raises(InputError, match="page"):
        find(page)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("REDIS_URL", "http://:hunter2@localhost"),
        ("PUBLIC_URL", "example.edu"),
        ("ROOM_IDLE", "soon"),
        ("ROOM_IDLE", "0"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"BELLMAZE_{name}", value)
    with pytest.raises(InputError, match=f"^BELLMAZE_{name}: ") as refusal:
        Settings.from_environment()
    assert "hunter2" not in str(refusal.value)
