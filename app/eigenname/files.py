"""Opens users' files, for reading."""

import gzip
import lzma
import sys
import zlib
from collections.abc import Generator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from pathlib import PurePath
from typing import IO, Any, TextIO

from eigenname.errors import InputError

STANDARD_STREAM = "-"
DEFAULT_ENCODING = "utf-8"
BYTE_ORDER_MARK = "\ufeff"

_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}


def is_compressed(name: str) -> bool:
    return name[-3:].lower() in _UNPACKERS


def suffix_of(name: str) -> str:
    """In lower case, and of what is inside: ".csv" for "Table.CSV.gz"."""
    return PurePath(name[:-3] if is_compressed(name) else name).suffix.lower()


@contextmanager
def open_text(
    path: str, encoding: str = DEFAULT_ENCODING, *, newline: str | None = None
) -> Generator[TextIO]:
    """Open a file, perhaps compressed, or standard input. Failures while reading name it too."""
    with open_bytes(path) as packed, unpacked(packed, path) as file, decoding(path, encoding):
        yield TextIOWrapper(file, codec_for(encoding), newline=newline)


def open_bytes(path: str) -> BufferedReader:
    piped = path == STANDARD_STREAM
    try:
        return open(sys.stdin.fileno() if piped else path, "rb", closefd=not piped)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


@contextmanager
def unpacked(file: IO[bytes], name: str) -> Generator[Any]:
    try:
        yield _UNPACKERS[name[-3:].lower()](file) if is_compressed(name) else file
    except (lzma.LZMAError, zlib.error, gzip.BadGzipFile, EOFError) as error:
        raise InputError(f"{name}: {error}") from error


def codec_for(encoding: str) -> str:
    """For UTF-8, the codec that skips a byte order mark."""
    try:
        "".encode(encoding)
    except LookupError as error:
        raise InputError(f"There is no text encoding called {encoding!r}.") from error
    return "utf-8-sig" if encoding.lower() in ("utf-8", "utf8") else encoding


@contextmanager
def decoding(name: str, encoding: str) -> Generator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"{'Standard input' if name == STANDARD_STREAM else name} is not {encoding.upper()} "
            "text. Name its encoding with --encoding, such as cp1252 or utf-16."
        ) from error
