"""The configurations of docs/deployment.md and compose.yaml, in real Caddy and real nginx."""

import os
import re
import shutil
from contextlib import ExitStack

import httpx2
import pytest
import yaml

from tests.browser.driving import Server
from tests.browser.programs import free_port, listening
from tests.test_project import ROOT, blocks

MANUAL = ROOT / "docs/deployment.md"
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server { listen 127.0.0.1:%d; %s }
}
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = Server(BELLMAZE_LIBRARY=str(tmp_path_factory.mktemp("library")))
    yield running
    running.stop()


class Proxies(ExitStack):
    """Each method starts a proxy in front of a port, and gives the proxy's own port."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def nginx(self, behind, rewrite_host=False):
        (locations,) = blocks(MANUAL, "nginx")
        locations = locations.replace("8000", str(behind))
        if rewrite_host:
            locations = swap(locations, "Host $host", "X-Forwarded-Host $http_host")
        return self.start_nginx(locations)

    def start_nginx(self, locations):
        port, file = free_port(), self.folder / "nginx.conf"
        file.write_text(NGINX % (port, locations))
        return self.start("nginx", port, "-e", "stderr", "-p", self.folder, "-c", file)

    def caddy(self, behind):
        port, (site,) = free_port(), blocks(MANUAL, "caddyfile")
        site = swap(site.replace("8000", str(behind)), "example.edu {", f":{port} {{\nbind 127.0.0.1")
        return self.start_caddy("{\nadmin off\n}\n" + site, port)

    def compose(self, behind):
        port = free_port()
        text = yaml.safe_load((ROOT / "compose.yaml").read_bytes())["configs"]["caddyfile"]["content"]
        text = swap(text, ":8000 {", f":{port} {{\nbind 127.0.0.1")
        return self.start_caddy(swap(text, "dynamic a bellmaze 8000", f"dynamic a 127.0.0.1 {behind}"), port)

    def start_caddy(self, text, port):
        file = self.folder / "Caddyfile"
        file.write_text(text)
        return self.start("caddy", port, "run", "--config", file)

    def start(self, name, port, *arguments):
        program = shutil.which(name) or shutil.which(name, path="/usr/sbin")
        assert program, f"these tests need {name} on PATH"
        homes = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(self.folder))
        self.enter_context(listening([program, *arguments], port, env=os.environ | homes))
        return port


def swap(text, old, new):
    assert old in text
    return text.replace(old, new)


SET_UPS = {
    "Caddy": lambda proxies, port: (proxies.caddy(port), "/bellmaze"),
    "nginx": lambda proxies, port: (proxies.nginx(port), "/bellmaze"),
    "nginx, X-Forwarded-Host": lambda proxies, port: (proxies.nginx(port, rewrite_host=True), "/bellmaze"),
    "compose": lambda proxies, port: (proxies.compose(port), ""),
    "nginx, compose": lambda proxies, port: (proxies.nginx(proxies.compose(port)), "/bellmaze"),
    "nginx, X-Forwarded-Host, compose": lambda proxies, port: (
        proxies.nginx(proxies.compose(port), rewrite_host=True),
        "/bellmaze",
    ),
}


@pytest.mark.parametrize("set_up", SET_UPS)
def test_the_page_works_through_the_proxy_and_nobody_else_gets_in(set_up, server, visit, tmp_path):
    with Proxies(tmp_path) as proxies:
        port, path = SET_UPS[set_up](proxies, server.port)
        app = visit(f"http://classroom.test:{port}{path}").press("Step").expect_step(1)
        assert re.match(f"http://classroom.test:{port}{path}/", app.page.url)
        # More than the megabyte that nginx takes by default.
        post = "fetch('api/read', {method: 'POST', body: 'S.G' + '\\n'.repeat(2e6)}).then((r) => r.json())"
        assert app.page.evaluate(post)

        with httpx2.Client(base_url=f"http://127.0.0.1:{port}{path}/api/", trust_env=False) as client:
            assert client.get("library").json() == {"cards": None}
            assert client.post("read", content="S.G").status_code == 200
            assert (
                client.post("read", content="S.G", headers={"origin": "http://other.test"}).status_code == 403
            )
