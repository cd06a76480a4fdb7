"""Lessons for the page."""

from fastapi import APIRouter
from pydantic import BaseModel

from bellmaze.lessons.card import Card

router = APIRouter()


class Wire(BaseModel):
    """All that these routes send to the page."""

    card: Card
