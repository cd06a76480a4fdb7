import subprocess
import sys

BROKEN = """
from bellmaze.cli.serving import serve_playground
from bellmaze.web import app
app._load_engine = lambda *_: 1 / 0
serve_playground("127.0.0.1", 0, browser=False)
"""


def test_a_server_whose_engine_cannot_load_says_why_and_exits():
    ended = subprocess.run([sys.executable, "-c", BROKEN], capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    assert "ZeroDivisionError" in ended.stderr
    assert "Ready" not in ended.stdout
