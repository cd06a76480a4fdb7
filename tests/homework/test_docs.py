"""The examples of docs/homework.md and docs/api.md."""

import doctest
import re
import shlex

import httpx2

import bellmaze
from tests.test_project import ROOT, blocks, run_fresh

HOMEWORK, API = ROOT / "docs/homework.md", ROOT / "docs/api.md"


def test_the_first_example_watches_and_grades(server, tmp_path):
    source = blocks(HOMEWORK, "python")[0]
    unattended = source.replace("watch(env, q=Q)", f"watch(env, q=Q, server={server.url!r}, browser=False)")
    assert unattended != source
    assert run_fresh(unattended, tmp_path).startswith("Not yet: the Q table is within 0.01 in 0 of 27 states")


def test_the_report_is_the_one_shown():
    shown = doctest.DocTestParser().get_doctest(
        blocks(HOMEWORK, "pycon")[0], {"bellmaze": bellmaze}, "", "", 0
    )
    assert doctest.DocTestRunner().run(shown) == (0, 1)


def test_the_curl_commands(server):
    replies = []
    for line in blocks(API, "sh")[0].splitlines():
        _, address, _, body = shlex.split(line)
        content = "0,0,1\n1,0,0\n" if body == "@maze.csv" else body
        url = address.replace("localhost:8000/", server.url)
        replies.append(httpx2.post(url, content=content, timeout=60, trust_env=False).json())
    solved, trained, converted = replies
    assert (round(solved["start_value"], 6), trained["episodes"]) == (6.2, 500)
    assert [re.sub("[^#]", ".", row) for row in converted["rows"]] == ["..#", "#.."]


def test_the_socket_example(server, tmp_path):
    printed = run_fresh(
        blocks(API, "python")[0].replace("localhost:8000", f"127.0.0.1:{server.port}"), tmp_path
    )
    run = bellmaze.Run(bellmaze.load({"rows": ["S.G"]}), "sarsa").advance(100)
    assert printed.strip() == run.explain()["text"]
