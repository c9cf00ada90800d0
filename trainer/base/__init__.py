"""Errors and files: what every other room needs."""
