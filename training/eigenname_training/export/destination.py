"""Makes sure that a model folder is whole or absent, and never replaces one unasked."""

import os
import shutil
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from eigenname.errors import InputError
from eigenname.network.folder import ARRAY_FILES, MANIFEST

CARD, CURVE = "README.md", "learning-curve.png"
_MODEL_FILES = {MANIFEST, *ARRAY_FILES, CARD, CURVE}


def check_free(out: Path, *, force: bool) -> None:
    names = {path.name for path in out.iterdir()} if out.exists() else set()
    if names and (MANIFEST not in names or names - _MODEL_FILES):
        raise InputError(f"{out} holds files that are not a model's. Choose another --out.")
    if names and not force:
        raise InputError(f"{out} holds a model already. Choose another --out, or pass --force.")
    parent = next(parent for parent in out.resolve().parents if parent.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise InputError(f"Cannot write into {parent}.")


@contextmanager
def building(out: Path) -> Generator[Path]:
    """A folder to fill, which then takes the place of `out`."""
    out = out.resolve()
    new, old = (out.with_name(f".{out.name}.{age}-{os.getpid()}") for age in ("new", "old"))
    new.mkdir(parents=True)
    try:
        yield new
        if out.exists():
            out.rename(old)
        new.rename(out)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(new, ignore_errors=True)
