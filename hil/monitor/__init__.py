"""Watching a running board: the live view, plain output, and recording."""
