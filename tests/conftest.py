import os

import pytest

from bellmaze.web import rehearsal

# The servers that tests start inherit this, and so leave the real library alone.
os.environ["BELLMAZE_LIBRARY"] = "off"
# Chromium's second name for loopback, in the browser tests.
os.environ["BELLMAZE_HOSTS"] = "classroom.test"


@pytest.fixture(scope="session", autouse=True)
def short_rehearsal():
    """A server in this process rehearses only the first visit, or it would run into what tests patch."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rehearsal, "the_rest", list)
        yield
