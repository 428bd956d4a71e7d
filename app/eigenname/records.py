"""Reads JSON records."""

import json
from typing import Any

import msgspec

from eigenname.errors import InputError


def parse_json(content: str, place: str) -> Any:
    """Python's own parser, which unlike faster ones takes every string, lone surrogates too."""
    try:
        return json.loads(content)
    except ValueError as error:
        raise InputError(f"{place} is not JSON: {error}.") from error
    except RecursionError as error:
        raise InputError(f"{place} is nested too deeply.") from error


def as_type[Type](value: object, wanted: type[Type], place: str) -> Type:
    try:
        return msgspec.convert(value, wanted, strict=False)  # 3.0 and "3" are 3
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{place}: {error}.") from error
