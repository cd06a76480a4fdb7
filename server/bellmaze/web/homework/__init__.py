"""Students' own agents, watched live."""

from pydantic import BaseModel

from bellmaze.web.homework.frames import Progress
from bellmaze.web.homework.relay import router as router


class Wire(BaseModel):
    """All that these routes send to the page, besides the playground's own replies."""

    progress: Progress
