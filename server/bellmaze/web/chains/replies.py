from pydantic import BaseModel


class Chains(BaseModel):
    pass
