"""A file that is still to be read: on disk, or inside a mail."""

import os
import re
import zipfile
from collections.abc import Collection, Generator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BufferedReader, BytesIO, TextIOWrapper
from typing import IO, TextIO

from eigenname.errors import InputError
from eigenname.files import (
    DEFAULT_ENCODING,
    STANDARD_STREAM,
    codec_for,
    decoding,
    is_compressed,
    open_bytes,
    unpacked,
)
from eigenname.reading.items import Place

# Text packs to a third or a tenth of its size, and a bomb to a thousandth.
_MOST_GROWTH = 100
_ALWAYS_UNPACKED = 32 << 20
_BLOCK = 1 << 20
_NOT_IN_TEXT = re.compile(rb"[\x00-\x06\x0e-\x19]")
_TEXT_WITH_DATA = {b"%PDF-": "a PDF. Give it the suffix .pdf", b"{\\rtf": "RTF. Save it as DOCX"}


@dataclass(frozen=True)
class File:
    place: Place
    name: str  # its path, or an attachment's name
    content: bytes | None = None  # if it is not on disk
    format: str | None = None  # in place of its suffix's
    encoding: str = DEFAULT_ENCODING
    field: str | None = None  # of each record or row, the one to read
    reserved: Collection[str] = ()  # the fields that the output adds to a record
    is_copied: bool = False  # then nothing is skipped, not even a byte order mark

    def __str__(self) -> str:
        return str(self.place)

    @property
    def size(self) -> int:
        """In bytes, or 0 if that is unknown."""
        with suppress(OSError):
            return os.path.getsize(self.name) if self.content is None else len(self.content)
        return 0

    @property
    def is_stream(self) -> bool:
        """A pipe can be read only once, and only by this process."""
        return self.content is None and (
            self.name == STANDARD_STREAM or not os.path.isfile(self.name)
        )

    def holding(self, part: str, name: str, content: bytes) -> File:
        place = self.place.inside(part)
        return File(place, name, content, None, self.encoding, self.field, self.reserved)

    @contextmanager
    def binary(self) -> Generator[BufferedReader]:
        if is_compressed(self.name) and not self.is_stream:
            with self._packed() as packed, unpacked(packed, self.name) as file:
                while file.read(_BLOCK):
                    self._check_growth(file.tell(), packed.tell())
        with self._packed() as packed, unpacked(packed, self.name) as file:
            yield file

    def whole(self) -> bytes:
        with self.binary() as file:
            return file.read()

    @contextmanager
    def text(self) -> Generator[TextIO]:
        """Line ends stay as they are, so that offsets are those of the file."""
        with self.binary() as file, decoding(str(self), self.encoding):
            self.check_text(file.peek(4096)[:4096])
            codec = self.encoding if self.is_copied else codec_for(self.encoding)
            yield TextIOWrapper(file, codec, newline="")

    def check_text(self, start: bytes) -> None:
        for signature, advice in _TEXT_WITH_DATA.items():
            if start.startswith(signature):
                raise InputError(f"{self} is {advice}.")
        if b"\0" in "a".encode(self.encoding):  # UTF-16 may hold any byte
            return
        if start.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise InputError(f"{self} begins like UTF-16. Read it with --encoding utf-16.")
        if b"\0\0\0" in start or len(_NOT_IN_TEXT.findall(start)) > max(len(start) // 50, 2):
            raise self.not_text()

    def not_text(self) -> InputError:
        return InputError(
            f"{self} is a binary file, of a kind that eigenname does not read. "
            "If it is text with NUL bytes, name its --encoding."
        )

    def office_archive(self) -> IO[bytes]:
        """A DOCX or XLSX file, which is safe to unpack."""
        content = self.whole()
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{self} is encrypted, or is in Office's old format.")
        members = zipfile.ZipFile(BytesIO(content)).infolist()
        # zipfile reads no more of a member than its stated size.
        for member in members:
            self._check_growth(member.file_size, member.compress_size)
        self._check_growth(sum(member.file_size for member in members), len(content))
        return BytesIO(content)

    def _packed(self) -> IO[bytes]:
        if self.content is None:
            return open_bytes(self.name)
        return BufferedReader(BytesIO(self.content))

    def _check_growth(self, size: int, packed_size: int) -> None:
        if size > max(_ALWAYS_UNPACKED, _MOST_GROWTH * packed_size):
            raise InputError(
                f"{self} unpacks to over {_ALWAYS_UNPACKED >> 20} MB and {_MOST_GROWTH} times its "
                "size, which is the limit."
            )
