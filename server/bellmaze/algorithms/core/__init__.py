"""The pieces that all algorithms share. Nothing here is an algorithm itself."""
