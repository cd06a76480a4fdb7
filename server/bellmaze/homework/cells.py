"""The live page as the output of a notebook's cell."""

import sys
from dataclasses import dataclass
from html import escape
from importlib import import_module
from urllib.parse import urlsplit

from bellmaze.homework.hosting import Address
from bellmaze.homework.proxies import has_jupyter_proxy

HEIGHT = 680
BORDER = "border:1px solid #dde1e9;border-radius:8px"
NEEDS_PROXY = "If Jupyter cannot find this page, ask the hub's administrator to install jupyter-server-proxy."


@dataclass(frozen=True)
class LivePage:
    url: str
    height: float
    note: str = ""

    def _repr_html_(self) -> str:
        size = f'width="100%" height="{self.height:.0f}" style="{BORDER}"'
        frame = f'<iframe src="{escape(self.url)}" title="bellmaze" {size} allow="clipboard-write"></iframe>'
        return f"{frame}<p>{escape(self.note)}</p>" if self.note else frame


class ColabPage(LivePage):
    """Only Colab's own script in the browser can turn a port into an address."""

    def _ipython_display_(self) -> None:
        url = urlsplit(self.url)
        import_module("google.colab.output").serve_kernel_port_as_iframe(
            url.port, path=f"{url.path}#{url.fragment}", height=f"{self.height:.0f}"
        )


def live_page(address: Address, fragment: str, height: float = HEIGHT) -> LivePage:
    url = f"{address.page}#{fragment}"
    if address.proxy == "colab":
        return ColabPage(url, height)
    return LivePage(url, height, NEEDS_PROXY if address.proxy and not has_jupyter_proxy() else "")


def display(page: LivePage) -> bool:
    """Puts it under the cell that is running. False if there is none, as in a hub's terminal."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        return False
    import_module("IPython.display").display(page)
    return True
