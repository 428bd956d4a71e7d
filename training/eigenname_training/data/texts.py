"""Reads unlabelled documents from JSON Lines."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from eigenname.files import DEFAULT_ENCODING, open_text
from eigenname.records import as_type, parse_json


class Record(Struct):
    """A text, or else one sentence that is divided already, as in silver data."""

    text: str | None = None
    tokens: Annotated[list[str], Meta(min_length=1)] | None = None

    def __post_init__(self) -> None:
        if self.text is None and self.tokens is None:
            raise ValueError("It has neither `text` nor `tokens`")


def read_records(name: str, encoding: str = DEFAULT_ENCODING) -> Iterator[tuple[int, Record]]:
    """Each record, with the number of its line."""
    with open_text(name, encoding) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                place = f"{name}:{number}"
                yield number, as_type(parse_json(line, place), Record, place)
