"""Logs in memory, and the one reader and writer of their files."""
