"""Writes users' files, so that a failed run costs them nothing that they had."""

import os
import shutil
import stat
import sys
from collections.abc import Generator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from eigenname.errors import EigennameError, IncompleteError, InputError
from eigenname.files import DEFAULT_ENCODING, STANDARD_STREAM

_DESCRIPTORS = ("/dev/fd/", "/proc/")


def refuse_to_overwrite(output: str, inputs: Sequence[str]) -> None:
    """Compares files and not names, so links and a shell's `>> input` are caught too."""
    written = _identity(1 if output == STANDARD_STREAM else output)
    for path in inputs:
        if written and _identity(0 if path == STANDARD_STREAM else path) == written:
            raise InputError(f"The output would overwrite the input {path}. Choose another.")


@contextmanager
def open_output(
    output: str, encoding: str = DEFAULT_ENCODING, *, is_private: bool = False
) -> Generator[TextIO]:
    """Standard output, or a file by the rules of `replacing`."""
    piped = output == STANDARD_STREAM
    with ExitStack() as stack:
        target = (
            sys.stdout.fileno()
            if piped
            else stack.enter_context(replacing(Path(output), is_private=is_private))
        )
        # A lone surrogate can come from a JSON escape, and is written as one.
        with open(target, "a", -1, encoding, "backslashreplace", "", not piped) as file:
            yield file


@contextmanager
def replacing(path: Path, *, is_private: bool = False) -> Generator[Path]:
    """A file to append to, which takes the place of `path` only if all goes well.

    After an error, an earlier file stays, and the message says where the partial result is.
    """
    if _is_stream(path):
        yield path
        return
    shown, path = path, path.resolve()
    existed = path.exists()
    if existed and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise InputError(f"Cannot write {shown}: it is read-only.")
    partial = path.with_name(f"{path.stem[:100]}.partial-{os.getpid()}{path.suffix}")
    if path.is_dir():
        raise InputError(f"Cannot write {shown}: it is a folder.")
    try:
        partial.touch(0o600 if existed or is_private else 0o666, exist_ok=False)
    except OSError as error:
        raise InputError(f"Cannot write {shown}: {error.strerror}") from error
    try:
        yield partial
    except EigennameError as error:
        if isinstance(error, IncompleteError) and not existed:
            partial.replace(path)
            raise
        notes = [f"{shown} is unchanged."] if existed else []
        if partial.stat().st_size:
            notes.append(f"The partial result is in {partial}.")
        else:
            partial.unlink()
        raise type(error)(" ".join([str(error), *notes])) from error
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
    (Path.replace if is_private else _put_in_place)(partial, path)


def _put_in_place(partial: Path, path: Path) -> None:
    """By renaming, if the new file can be all that the old one was. Else by copying into it."""
    with suppress(OSError):
        if path.exists():
            old = path.stat()
            os.chown(partial, old.st_uid, old.st_gid)
            shutil.copystat(path, partial)
            partial.touch()
        if not path.exists() or old.st_nlink == 1:
            partial.replace(path)
            return
    try:
        shutil.copyfile(partial, path)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. The result is in {partial}."
        ) from error
    partial.unlink()


def _is_stream(path: Path) -> bool:
    """A pipe, a device, or a file that the shell has opened for this process."""
    if not path.exists() or path.is_dir():
        return False
    identity = _identity(path)
    is_descriptor = os.path.abspath(path).startswith(_DESCRIPTORS)
    return identity is None or is_descriptor or identity in (_identity(1), _identity(2))


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    """Of a regular file, by its path or descriptor."""
    with suppress(OSError):
        status = os.stat(file)
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
    return None
