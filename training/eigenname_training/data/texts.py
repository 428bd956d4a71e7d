"""Reads unlabelled documents: JSON Lines with a `text` in each line."""

from collections.abc import Iterator

import msgspec

from eigenname.files import DEFAULT_ENCODING, open_text
from eigenname.records import as_type, parse_json


class _Record(msgspec.Struct):
    text: str


def read_texts(name: str, encoding: str = DEFAULT_ENCODING) -> Iterator[tuple[int, str]]:
    """Each text, with the number of its line."""
    with open_text(name, encoding) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                place = f"{name}:{number}"
                yield number, as_type(parse_json(line, place), _Record, place).text
