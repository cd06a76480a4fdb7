"""Damaged files, links and designs are refused in words, or else they work."""

import base64
import json
import re
import zlib
from itertools import islice

import pytest

import bellmaze
from bellmaze import InputError
from bellmaze.formats import FORMATS, read
from bellmaze.runs.timeline import complete
from bellmaze.web.frames import Framer
from bellmaze.web.session import Session
from bellmaze.web.studies.connection import _accept, _progress
from tests.fuzz import inputs
from tests.fuzz.test_sessions import show

pytestmark = pytest.mark.filterwarnings("error")

FILES = [
    "3 3\n0 0 1\n1 0 1\n1 0 0\nstart 0 0\ngoal 2 2",
    "maze = [[1, 0, 0],\n [1, 1, 0]]",
    '{"maze": [[0, 1], [0, 0]], "start": [0, 0], "goal": [1, 1]}',
    "SFF\nFHF\nFFG",
    "%%%%\n%P.%\n%%%%",
    "+--+--+\n|S    |\n+  +--+\n|    G|\n+--+--+",
    "type octile\nheight 2\nwidth 3\nmap\n..@\nT..",
    "discount: 0.9\nvalues: reward\nstates: l r\nactions: 2\nobservations: x y\nstart: 0.5 0.5\n"
    "T: 0\nidentity\nT: 1 : *\nuniform\nO: *\n0.8 0.2\n0.2 0.8\nR: * : l : * : * -1",
]
WORDS = [
    "",
    "\n",
    " ",
    ":",
    "*",
    ",",
    "[",
    "{",
    '"',
    "-1",
    "0",
    "1e999",
    "nan",
    "9" * 5000,
    "²",
    "\ud800",
    "S",
]


def strict(document):
    return json.dumps(document, allow_nan=False, ensure_ascii=False).encode()


@inputs.fuzz(500)
def test_a_damaged_file_is_refused_or_gives_a_sound_world(rng):
    text = rng.choice([*FILES, json.dumps(inputs.damaged(rng, inputs.world(rng)))])
    words = re.findall(r"[\w.]+|\W", text)
    for _ in range(rng.randrange(3)):
        words[rng.randrange(len(words))] = rng.choice([*WORDS, *words])
    try:
        world = read("".join(words), format=rng.choice([*FORMATS, *[None] * 20]))
    except InputError as refusal:
        assert strict(str(refusal))
    else:
        assert read(strict(world.to_dict())).to_dict() == world.to_dict()


@inputs.fuzz(200)
def test_a_damaged_experiment_is_refused_or_can_be_shown(rng):
    document = inputs.damaged(rng, inputs.experiment(rng))
    try:
        session = Session(json.dumps(document))
    except InputError as refusal:
        assert strict(str(refusal))
    else:
        show(Framer(session))


@inputs.fuzz(50)
def test_a_link_with_one_wrong_character_is_refused_or_unharmed(rng):
    text = json.dumps({"world": {"rows": ["S.G"]}, "step": 9})
    packed = list(base64.urlsafe_b64encode(zlib.compress(text.encode())).decode())
    packed[rng.randrange(len(packed))] = rng.choice([*WORDS, *packed, "%", "%ff"])
    try:
        run = bellmaze.restore("#e=" + "".join(packed))
    except InputError as refusal:
        assert "damaged" in str(refusal)
    else:
        assert run.to_dict() == bellmaze.restore(json.loads(text)).to_dict()


@inputs.fuzz(100)
def test_a_study_is_refused_or_reports(rng):
    design = inputs.design(rng)
    order = {
        "world": inputs.world(rng),
        "design": inputs.damaged(rng, design) if rng.random() < 0.3 else design,
    }
    try:
        study, accepted = _accept(json.dumps(order))
        _progress(study, last=False, compiling=False)
        complete(islice(study.worker(), 300))
    except InputError as refusal:
        assert strict(str(refusal))
    else:
        compile(json.loads(accepted)["python"], "study", "exec")
        assert "NaN" not in _progress(study, last=True, compiling=False)
        assert strict(study.to_dict()) and study.summary()
