"""`bellmaze lessons`."""

from bellmaze.cli.options import AsJson, print_json


def lessons(as_json: AsJson = False) -> None:
    """List the guided lessons."""
    from bellmaze.cli import pictures
    from bellmaze.lessons.document import course

    if as_json:
        documents = {name: lesson.model_dump(exclude_unset=True) for name, lesson in course().items()}
        return print_json([{"name": name, **document} for name, document in documents.items()])
    return pictures.show_list(
        [
            (name, f"{lesson.title} ({len(lesson.scenes)} scenes)\n{lesson.about}")
            for name, lesson in course().items()
        ]
    )
