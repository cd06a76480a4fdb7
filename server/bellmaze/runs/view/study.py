"""What the study page shows."""

from bellmaze.errors import Document


class StudyView(Document):
    pass
