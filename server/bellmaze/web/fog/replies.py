from pydantic import BaseModel


class Fog(BaseModel):
    pass
