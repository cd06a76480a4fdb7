from bellmaze.web.chains.replies import Chains
from bellmaze.web.session import Session


class ChainsLens:
    def __init__(self, session: Session) -> None:
        self.session = session

    def look(self) -> Chains | None:
        return None
