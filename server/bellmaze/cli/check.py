def check() -> None:
    """Grade a table against the exact answer."""
