"""The examples and tables of docs/teaching.md and docs/deployment.md."""

import re

from bellmaze.lessons.document import Lesson, course, parse
from bellmaze.lessons.placeholders import arguments_of
from bellmaze.lessons.readings import VOCABULARY
from bellmaze.lessons.staging import stage
from bellmaze.web.settings import PREFIX, Settings
from tests.test_project import ROOT, blocks

TEACHING = ROOT / "docs/teaching.md"


def rows(pattern, page=TEACHING):
    return re.findall(pattern, page.read_text("utf-8").replace("\\*", "*"), re.MULTILINE)


def test_the_example_lesson_runs():
    staged = stage(parse(Lesson, blocks(TEACHING, "json")[0]).scenes[0])
    assert (staged.text, staged.truth.number) == ("After 1 sweep, the cell beside the goal is worth 10.", 8)


def test_the_course_is_listed_as_it_is():
    listed = rows(r"^\| \d+ \| `(.+)` \| (.+) \| (\d+) \|$")
    assert listed == [(name, lesson.title, str(len(lesson.scenes))) for name, lesson in course().items()]


def test_the_placeholders_are_listed_as_they_are():
    assert rows(r"^\| `\{(.+)\}` \| (.+) \|$") == [
        (" ".join([name, *map(str.upper, arguments_of(name))]), read.__doc__)
        for name, read in VOCABULARY.items()
    ]


def test_the_settings_are_listed_as_they_are():
    listed = rows(rf"^\| `{PREFIX}(\w+)`", ROOT / "docs/deployment.md")
    assert set(map(str.lower, listed)) == set(Settings.model_fields)
