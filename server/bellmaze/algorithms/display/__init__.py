"""Showing an algorithm at work: explanations, heat maps and exhibits."""

from typing import TypeVar

T = TypeVar("T")


def display_of(algorithm: T) -> T:
    """What explains an algorithm's updates and draws its insides."""
    return algorithm
