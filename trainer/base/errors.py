"""Failures that a user can act on. The command line prints them as one line."""


class FirebayesError(Exception):
    """The base of every error whose message is meant for the user."""

    exit_status = 1


class InputError(FirebayesError, ValueError):
    """A file, an option or a setting is wrong."""

    exit_status = 2


class CheckFailed(FirebayesError):
    """The target, the build or a result did not pass a check."""


class ToolMissing(FirebayesError):
    """A tool or a data set cannot be had. The message says how to get it."""
