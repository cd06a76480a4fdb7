"""What the chains page shows."""

from bellmaze.errors import Document


class ChainsView(Document):
    pass
