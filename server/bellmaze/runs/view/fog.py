"""What the fog page shows."""

from bellmaze.errors import Document


class FogView(Document):
    pass
