"""The HTTP API, and students' own agents watched live."""

from fastapi import APIRouter
from pydantic import BaseModel

from bellmaze.web.homework import relay, routes
from bellmaze.web.homework.frames import Progress

router = APIRouter()
router.include_router(routes.router)
router.include_router(relay.router)


class Wire(BaseModel):
    """All that these routes send to the page, besides the playground's own replies."""

    progress: Progress
