"""The FastAPI app: the page, its catalog, and one socket for each open experiment."""
