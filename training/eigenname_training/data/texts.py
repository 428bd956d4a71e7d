"""Reads unlabelled documents from JSON Lines."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from eigenname.files import DEFAULT_ENCODING, open_text
from eigenname.records import as_type, parse_json


class _Text(Struct):
    text: str


class _Sentence(Struct):
    tokens: Annotated[list[str], Meta(min_length=1)]


def read_texts(
    name: str, encoding: str = DEFAULT_ENCODING
) -> Iterator[tuple[int, str | list[str]]]:
    """The number of each line, and its `text`, or else its `tokens`, as silver data has them."""
    with open_text(name, encoding) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                place = f"{name}:{number}"
                match parse_json(line, place):
                    case {"tokens": _} as record if "text" not in record:
                        yield number, as_type(record, _Sentence, place).tokens
                    case record:
                        yield number, as_type(record, _Text, place).text
