"""Errors whose messages are written for users."""

import sys
from collections.abc import Generator
from contextlib import contextmanager


class EigennameError(Exception):
    """Something that the caller can put right. The message says what."""


class InputError(EigennameError, ValueError):
    """A file, text or option is malformed."""


class IncompleteError(InputError):
    """Bad parts of the input were reported and left out, and all the rest was done."""


class ModelError(EigennameError):
    """A model is unknown, damaged or in a newer format."""


class ServiceError(EigennameError):
    """A server could not be reached, or refused a request."""


@contextmanager
def needing(extra: str, subject: str = "This") -> Generator[None]:
    """Around the imports of a feature that is behind an extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise EigennameError(
            f"{subject} needs {error.name}. Add the extra to this installation: "
            f"{sys.executable} -m pip install 'eigenname[{extra}]'"
        ) from error
