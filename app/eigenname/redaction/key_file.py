"""Keeps a key in a file that only its owner can read, and that never loses an entry."""

import fcntl
import json
import os
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from eigenname.errors import InputError
from eigenname.files import open_text
from eigenname.records import parse_json
from eigenname.redaction.key import Key, checked_key


def read_key(path: Path) -> dict[str, str]:
    with open_text(str(path)) as file:
        content = file.read()
    return checked_key(parse_json(content, str(path)) if content.strip() else {}, str(path))


def check_key_file(path: Path) -> None:
    """So that a run does not fail only at its end."""
    if path.is_file():
        read_key(path)
    elif path.exists() or not path.resolve().parent.is_dir():
        raise InputError(f"Cannot keep a key in {path}. Name a file in a folder that exists.")


@contextmanager
def updating(path: Path) -> Generator[Key]:
    """Other runs wait meanwhile, so that no two give one placeholder to different names."""
    path = path.resolve()
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)  # not the file, which is replaced
        key = Key(read_key(path) if path.exists() else {})
        yield key
        _save(key.entries, path)
        os.fsync(folder)
    finally:
        os.close(folder)


def _save(entries: dict[str, str], path: Path) -> None:
    content = json.dumps(entries, ensure_ascii=False, indent=1) + "\n"
    with NamedTemporaryFile(dir=path.parent, prefix=".key-", delete=False) as file:  # mode 600
        try:
            file.write(content.encode(errors="backslashreplace"))
            file.flush()
            os.fsync(file.fileno())
            os.replace(file.name, path)
        finally:
            Path(file.name).unlink(missing_ok=True)
