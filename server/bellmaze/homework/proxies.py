"""The port proxies of hosted notebooks, through which a browser reaches a server beside the kernel."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec


def in_colab() -> bool:
    return "google.colab" in sys.modules  # its kernel has imported that


def has_jupyter_proxy() -> bool:
    """As far as this process can tell. Jupyter's server may run in another environment."""
    return find_spec("jupyter_server_proxy") is not None


def jupyter_base() -> str | None:
    """The path of the Jupyter server whose proxy leads to this computer, such as /user/ada/."""
    if prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
        return prefix.removesuffix("/") + "/"
    if (parent := os.environ.get("JPY_PARENT_PID")) and has_jupyter_proxy():
        for server in import_module("jupyter_server.serverapp").list_running_servers():
            if str(server["pid"]) == parent:
                return str(server["base_url"])
    return None
