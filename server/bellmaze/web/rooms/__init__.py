"""Live rooms: a presenter, and the students who follow."""

from pydantic import BaseModel

from bellmaze.web.rooms.messages import News, Reach, Ticket
from bellmaze.web.rooms.routes import router

__all__ = ["Wire", "router"]


class Wire(BaseModel):
    """All that these routes send to the page."""

    ticket: Ticket
    reach: Reach
    news: News
