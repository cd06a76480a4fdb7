"""Prints the JSON Schema of the protocol, from which the page's types are generated."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from bellmaze.web import homework, lessons, rooms, studies
from bellmaze.web.catalog import Catalog
from bellmaze.web.commands import Command
from bellmaze.web.reading import Import
from bellmaze.web.replies import Reply


class Wire(BaseModel):
    """All that the server sends."""

    reply: Reply
    catalog: Catalog
    imported: Import


class _ForTypeScript(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        return self.mode == "serialization" or super().field_is_required(field, total)

    def any_schema(self, schema: Any) -> dict[str, Any]:
        return {"tsType": "any"}

    def tuple_schema(self, schema: Any) -> dict[str, Any]:
        described = super().tuple_schema(schema)
        return described | {"items": described.pop("prefixItems")}


if __name__ == "__main__":
    sent: dict[str, type[BaseModel]] = {
        "Wire": Wire,
        "Homework": homework.Wire,
        "Lessons": lessons.Wire,
        "Rooms": rooms.Wire,
        "Studies": studies.Wire,
    }
    schemas = {
        name: model.model_json_schema(mode="serialization", schema_generator=_ForTypeScript)
        for name, model in sent.items()
    }
    print(json.dumps(schemas | {"Ask": Command.model_json_schema(schema_generator=_ForTypeScript)}))
