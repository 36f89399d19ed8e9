"""Errors that a user can act on. Their message names the cause and is shown with no traceback."""


class SitrepError(Exception):
    """Something the user has to put right. Trying again unchanged does not help."""


class InputError(SitrepError):
    """A file, table or setting that cannot be understood."""


class DamagedError(SitrepError):
    """A stored file is missing, or differs from what was written."""
