"""Running a scene: what goes on the board, its text with the numbers filled in, and its answer."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel

from bellmaze.chains.arguments import slot_of
from bellmaze.errors import InputError
from bellmaze.lessons.card import MAX_WORDS, Question, Truth
from bellmaze.lessons.document import Panel, Quiz, Reveal, Scene
from bellmaze.lessons.moment import Moment
from bellmaze.lessons.placeholders import as_text, fill, fill_unchanged, read
from bellmaze.lessons.readings import Actions, Cells, Percent, PolicyValue
from bellmaze.runs.experiment import Experiment
from bellmaze.runs.view import View


class Shot(BaseModel):
    """What to put on the board. The experiment may stand earlier than `step`, and is then played up to it."""

    experiment: str  # as JSON
    begin: int
    step: int
    update: int | None
    panel: Panel


class Staged(BaseModel):
    text: str
    text_while_playing: str  # without the numbers that the board has not reached yet
    shot: Shot
    spotlight: int | None
    question: Question | None = None
    truth: Truth | None = None
    revealed: Shot | None = None


def stage(scene: Scene) -> Staged:
    with _errors_in("experiment"):
        moment = Moment(scene.recipe())
        moment.advance(rounds=scene.rounds)
    with _errors_in("text"):
        text = _filled_text(scene.text, moment)
    shot = _shot(moment, scene.panel, scene.play_from)
    early_text = text
    if shot.begin < shot.step:
        early_text = fill_unchanged(scene.text, moment.earlier(shot.begin), moment)
    quiz = scene.question
    if quiz is None:
        return Staged(
            text=text, text_while_playing=early_text, shot=shot, spotlight=_spotlight(scene, moment)
        )
    if quiz.reveal is None:
        revealed = shot
        shot = _unsolved(moment)
    else:
        with _errors_in("question.reveal"):
            revealed = _reveal(moment, quiz.reveal, scene.panel)
    with _errors_in("question"):
        question, truth = _ask(quiz, moment)
    spotlight = _spotlight(scene, moment)
    return Staged(
        text=text,
        text_while_playing=early_text,
        shot=shot,
        spotlight=spotlight,
        question=question,
        truth=truth,
        revealed=revealed,
    )


@contextmanager
def _errors_in(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _filled_text(text: str, moment: Moment) -> str:
    if len(filled := fill(text, moment)) > MAX_WORDS:
        raise InputError(f"with its placeholders filled, it is longer than {MAX_WORDS:,} characters")
    return filled


def _spotlight(scene: Scene, moment: Moment) -> int | None:
    with _errors_in("spotlight"):
        return slot_of(moment.model, fill(scene.spotlight, moment)) if scene.spotlight else None


def _shot(moment: Moment, panel: Panel, play_from: int | None) -> Shot:
    step = moment.timeline.step
    begin = step if play_from is None else min(play_from, step)
    update = moment.update if begin == step else None
    fields = {"step": begin, "update": update, "reached": step, "checksum": None, "view": moment.view}
    experiment = moment.timeline.recipe.model_copy(update=fields).model_dump_json()
    return Shot(experiment=experiment, begin=begin, step=step, update=moment.update, panel=panel)


def _unsolved(moment: Moment) -> Shot:
    """The world as it stands, with nothing that was learned or solved."""
    world = moment.timeline.stage.world.to_dict()
    seen = moment.view
    if layout := moment.timeline.stage.layout:
        world = world | {"rows": world["changes"][layout - 1]["rows"], "changes": []}
    view = View(numbers=False, arrows=False, camera=seen.camera, chains=seen.chains)
    experiment = (
        Experiment(world=world, view=view).with_methods(moment.timeline.stage.methods).model_dump_json()
    )
    return Shot(experiment=experiment, begin=0, step=0, update=None, panel="none")


def _reveal(moment: Moment, reveal: Reveal, panel: Panel) -> Shot:
    """Advances to the answer. A part of the view, such as `fog`, keeps the fields that are not named."""
    asked_at = moment.timeline.step
    view = moment.view.model_dump()
    for name, change in reveal.view.items():
        nested = isinstance(change, dict) and isinstance(view.get(name), dict)
        view[name] = view[name] | change if nested else change
    moment.view = View.read(view)
    for move in reveal.moves:
        moment.timeline.drive(move)
        moment.budget.charge()
    moment.advance(reveal.steps, reveal.rounds)
    if moment.timeline.step > asked_at or reveal.update is not None:
        moment.update = reveal.update
    return _shot(moment, reveal.panel or panel, asked_at)


def _ask(quiz: Quiz, moment: Moment) -> tuple[Question, Truth]:
    reading = read(quiz.answer, moment)
    text = _filled_text(quiz.text, moment)
    words = {"answer": as_text(reading, moment), "text": _filled_text(quiz.why, moment)}
    if isinstance(reading, Actions):
        question = Question(kind="action", text=text, actions=reading.offered)
        return question, Truth.read(words | {"actions": reading.names})
    if isinstance(reading, Cells):
        return Question(kind="cell", text=text), Truth.read(words | {"slots": reading.slots})
    if not abs(reading) < 1e300:
        raise InputError(f"{quiz.answer} has no finite value here, so nobody could type it")
    tolerance = _tolerance(reading) if quiz.tolerance is None else quiz.tolerance
    question = Question(kind="number", text=text, percent=isinstance(reading, Percent))
    return question, Truth.read(words | {"number": reading, "tolerance": tolerance})


def _tolerance(answer: float) -> float:
    """One decimal is enough, or two significant digits below 1, or a whole percent.

    A sampled value is right anywhere within its margin.
    """
    if isinstance(answer, Percent):
        return 0.5
    digit = -1 if abs(answer) >= 1 else math.floor(math.log10(abs(answer) or 0.1)) - 1
    sampling = answer.evaluation.sampling if isinstance(answer, PolicyValue) else None
    margin = sampling.margin if sampling and math.isfinite(sampling.margin) else 0
    return max(0.5001 * 10.0**digit, margin)
