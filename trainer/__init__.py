"""Logs, learning, evaluation and the integer reference."""
