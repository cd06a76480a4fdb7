"""The chains page's part of a frame."""
