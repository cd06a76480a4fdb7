def compare() -> None:
    """Study methods over many seeds."""
