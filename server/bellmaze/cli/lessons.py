def lessons() -> None:
    """List the guided lessons."""
