"""Stops `make` where a dependency has no wheel, before pip fails to build one.

It must run on old versions of Python too.
"""

import platform
import sys

SUPPORTED = """\
eigenname's dependencies have wheels for Python 3.14 on:
  Linux with glibc 2.28 or newer, on x86-64 or Arm64
  macOS 14 or newer, on Apple silicon
Name that Python with `make PYTHON=/path/to/python3.14`, or run `docker compose up`."""

_OLDEST = {("Linux", "x86_64"): (2, 28), ("Linux", "aarch64"): (2, 28), ("Darwin", "arm64"): (14,)}


def is_supported(system: str, machine: str, release: str, python: str) -> bool:
    """`release` is the version of glibc or of macOS."""
    version = tuple(int(part) for part in release.split(".")[:2] if part.isdigit())
    oldest = _OLDEST.get((system, machine))
    return oldest is not None and version >= oldest and python.startswith("3.14.")


if __name__ == "__main__":
    system, machine, (library, release) = platform.system(), platform.machine(), platform.libc_ver()
    release = release if library == "glibc" else platform.mac_ver()[0]
    if not is_supported(system, machine, release, platform.python_version()):
        sys.exit(f"This is Python {platform.python_version()} on {system}, {machine}.\n{SUPPORTED}")
