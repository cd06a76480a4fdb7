"""The one error that bad input raises, and the wording of validation failures."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator


class InputError(ValueError):
    """Bad input. The message names the cause and the place."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """An error for a name that does not exist, pointing to the nearest one that does."""
    names = list(known)
    nearest = get_close_matches(str(name)[:80].lower(), names, n=1, cutoff=0.5)
    listed = ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {listed}."
    return InputError(f"unknown {kind} {str(name)[:80]!r}. {hint}")


class Document(BaseModel):
    """Base of everything that users write: finite numbers only, and no misspelt field goes unnoticed."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_fields(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            for name in data:
                if name not in cls.model_fields:
                    raise unknown("field", name, cls.model_fields)
        return data

    @classmethod
    def read(cls, data: object) -> Self:
        return validate(cls, data)


ModelT = TypeVar("ModelT", bound=BaseModel)


def validate(schema: type[ModelT], data: object) -> ModelT:
    """`data` as `schema`, or an `InputError` about its first fault."""
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        raise describe(error) from None


def describe(error: ValidationError) -> InputError:
    fault = error.errors(include_url=False)[0]
    # Angle brackets tag the branches of a union, which are no place in the user's document.
    parts = [part for part in fault["loc"] if not str(part).startswith("<")]
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in parts).lstrip(".")
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
    elif fault["type"] == "missing":
        cause = "is missing"
    elif fault["type"] == "too_long":
        cause = f"should have at most {fault['ctx']['max_length']:,} items"
    elif fault["type"] == "model_type":
        cause = f"should be an object with named fields, not {fault['input']!r:.60}"
    else:
        cause = fault["msg"].removeprefix("Input ").replace(" after validation", "")
        if isinstance(fault["input"], str | int | float | None):
            cause += f", not {fault['input']!r:.60}"
    return InputError(f"{place}: {cause}" if place else cause)
