"""Studies over a socket."""

from functools import cache

from fastapi import APIRouter, WebSocket
from pydantic import BaseModel

from bellmaze.studies.figures import FIGURES
from bellmaze.studies.measures import MEASURES
from bellmaze.web.studies.connection import serve_study
from bellmaze.web.studies.messages import Accepted, Catalog, FigureCard, MeasureCard, Progress, Refused

router = APIRouter()


class Wire(BaseModel):
    """All that these routes send to the page."""

    shelf: Catalog
    news: Accepted | Progress | Refused


@router.get("/studies")
@cache
def get_catalog() -> Catalog:
    """The book's figures, and what a study can measure."""
    return Catalog(
        figures=[
            FigureCard.model_validate(figure._asdict() | {"name": name, "design": figure.design()})
            for name, figure in FIGURES.items()
        ],
        measures=[MeasureCard(name=name, title=m.title, units=list(m.units)) for name, m in MEASURES.items()],
    )


@router.websocket("/studies/socket")
async def study_socket(socket: WebSocket) -> None:
    await socket.accept()
    await serve_study(socket)
