"""The service's settings. Each is a flag of `eigenname serve` and an EIGENNAME_* variable."""

from dataclasses import dataclass, field
from typing import Any

import click

from eigenname.cpus import usable_cpus

_POSITIVE = click.IntRange(min=1)


def _setting(default: object, kind: click.ParamType[Any], description: str) -> Any:
    return field(default=default, metadata={"type": kind, "help": description})


@dataclass(frozen=True)
class Settings:
    host: str = _setting("127.0.0.1", click.STRING, "The address to listen on.")
    port: int = _setting(5001, click.IntRange(1, 65535), "The port to listen on.")
    workers: int = _setting(usable_cpus(), _POSITIVE, "Processes; one for each usable CPU.")
    model: tuple[str, ...] = _setting(
        (), click.STRING, "Serve only these names or folders. The first is the default."
    )
    names: str | None = _setting(
        None, click.Path(exists=True, dir_okay=False), "A CSV of name,label: names to find always."
    )
    max_body: int = _setting(32 << 20, _POSITIVE, "The most bytes in a request.")
    # microNER took 5,000 sentences of 100 tokens under each of its two keys.
    max_tokens: int = _setting(1_000_000, _POSITIVE, "The most tokens in a request.")
    max_queue: int = _setting(128, _POSITIVE, "Requests that a worker holds before it answers 503.")
    timeout: int = _setting(60, _POSITIVE, "Seconds for a client to send a body or take a reply.")
    api_key: str | None = _setting(
        None, click.STRING, "Ask for this key wherever a model runs. Prefer the variable."
    )
    cors_origin: tuple[str, ...] = _setting(
        (), click.STRING, "Let pages from these origins call the service; * lets all."
    )
