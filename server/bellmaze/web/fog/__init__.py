"""The fog page's part of a frame."""
