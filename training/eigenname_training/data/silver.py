"""Reads and writes silver data: JSON Lines of tokens, and each head's spans and rivals."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from eigenname.errors import InputError
from eigenname.files import open_text
from eigenname.spans import Span
from eigenname_training.data.examples import Example, Rival

_RIVALS = ":rivals"  # after a head's name


def silver_line(
    tokens: Sequence[str], heads: Mapping[str, tuple[Sequence[Span], Sequence[Rival]]]
) -> str:
    line: dict[str, object] = {"tokens": tokens}
    line |= {name: spans for name, (spans, _) in heads.items()}
    line |= {name + _RIVALS: rivals for name, (_, rivals) in heads.items() if rivals}
    return json.dumps(line, separators=(",", ":")) + "\n"


def read_silver(path: Path, heads: Sequence[str]) -> Iterator[Example]:
    """The file may be compressed with xz."""
    fields: list[Any] = [("tokens", list[str])]
    for index, name in enumerate(heads):
        fields += [
            (f"spans_{index}", tuple[Span, ...] | None, msgspec.field(default=None, name=name)),
            (f"rivals_{index}", tuple[Rival, ...], msgspec.field(default=(), name=name + _RIVALS)),
        ]
    decoder = msgspec.json.Decoder(msgspec.defstruct("Line", fields))
    with open_text(str(path)) as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    values = msgspec.structs.astuple(decoder.decode(line))
                    yield _example(values[0], values[1::2], values[2::2])
            except (msgspec.DecodeError, ValueError) as error:
                raise InputError(f"{path}:{number}: {error}") from error


def _example(
    tokens: list[str],
    spans: tuple[Sequence[Span] | None, ...],
    rivals: Sequence[Sequence[Rival]],
) -> Example:
    if not tokens or any(not 0 <= a < b <= len(tokens) for h in spans for a, b, _ in h or ()):
        raise ValueError("It has no tokens, or a span beyond them.")
    for own_spans, own_rivals in zip(spans, rivals, strict=True):
        if any(own_spans is None or not 0 <= rival.token < len(tokens) for rival in own_rivals):
            raise ValueError("It has a rival beyond its tokens, or for a head without spans.")
    # Interned, or twenty million tokens take over a gigabyte.
    return Example(tuple(map(sys.intern, tokens)), spans, rivals=rivals if any(rivals) else ())
