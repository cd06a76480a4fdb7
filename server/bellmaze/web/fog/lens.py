from bellmaze.web.fog.replies import Fog
from bellmaze.web.session import Session


class FogLens:
    def __init__(self, session: Session) -> None:
        self.session = session

    def look(self) -> Fog | None:
        return None
