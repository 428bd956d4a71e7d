"""Loads a local server with mixed and bad requests while killing workers, and checks each reply.

python -m benchmarks.soak --data DIR [--minutes 10]
"""

import json
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import msgspec
import requests

from benchmarks.service import Service, running
from benchmarks.shapes import SHAPES, body_of
from benchmarks.texts import Sentences, paragraphs, plentiful
from eigenname import Tagger

_CLIENTS = 4
_BAD = [
    b"",
    b"{",
    b"\xff\xff{",
    b"[" * 100_000,
    b'{"data": 1}',
    b'{"meta": {"model": "?"}, "data": {}}',
]


class Case(NamedTuple):
    route: str
    body: bytes
    status: int
    reply: object = None


def cases(data: Path, random: Random) -> list[Case]:
    made = [Case("/api", body, 400) for body in _BAD * 10] + [Case("/api", b" " * 40_000_000, 413)]
    for name in SHAPES:
        status = {"bad-tasks": 400}.get(name, 200)
        made.append(Case(*body_of(name, 20), status))
    made += [Case(*body_of("one-sentence", 1), 413), Case(*body_of("one-word", 4), 200)]
    for model, language in [("auto", "de"), ("conll", "de"), ("auto", "en")]:
        tagger, pool = Tagger.load(model), plentiful(data, language, 1_000_000)
        for size in [1] * 150 + [10] * 40 + [100] * 15 + [3000]:
            made += _both_routes(tagger, random.sample(pool, size))
    return made


def _both_routes(tagger: Tagger, sentences: Sentences) -> list[Case]:
    labelled = zip(sentences, tagger.tag_tokens(sentences), strict=True)
    pairs = [list(map(list, zip(tokens, labels, strict=True))) for tokens, labels in labelled]
    texts = paragraphs(sentences)
    results = [
        {"entities": msgspec.to_builtins(each), "language": each.language}
        for each in tagger.tag_texts(texts)
    ]
    old = {"meta": {"model": tagger.name}, "data": {"tokens": sentences}}
    new = {"model": tagger.name, "texts": texts}
    return [
        Case("/api", json.dumps(old).encode(), 200, {"tokens": pairs}),
        Case(
            "/v1/entities",
            json.dumps(new).encode(),
            200,
            {"model": tagger.name, "results": results},
        ),
    ]


def client(service: Service, work: list[Case], deadline: float, seed: int) -> Counter[str]:
    random, session, outcomes = Random(seed), requests.Session(), Counter[str]()
    # New connections, or all clients would soon stay with the worker that is never killed.
    session.headers.update({"Content-Type": "application/json", "Connection": "close"})
    while time.monotonic() < deadline:
        case = random.choice(work)
        try:
            reply = session.post(service.url + case.route, case.body, timeout=60)
        except requests.ConnectionError, requests.exceptions.ChunkedEncodingError:
            outcomes["dropped"] += 1
            continue
        is_right = reply.status_code == case.status and (
            not case.reply or case.reply == reply.json()
        )
        outcomes[f"{'right' if is_right else 'wrong'} {reply.status_code}"] += 1
        time.sleep(0.02)
    return outcomes


def nuisance(service: Service, deadline: float) -> None:
    """Stalls two of the largest uploads, and abandons eight large requests, again and again."""
    route, prose = body_of("prose", 2)
    head = f"POST {route} HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: "
    stalled, abandoned = b"33000000\r\n\r\n" + b" " * 32_999_999, b"%d\r\n\r\n" % len(prose) + prose
    while time.monotonic() < deadline:
        for rest, count, seconds in [(stalled, 2, 15), (abandoned, 8, 0.5)]:
            with suppress(OSError), ExitStack() as stack:
                for _ in range(count):
                    address = ("127.0.0.1", service.port)
                    stack.enter_context(socket.create_connection(address, 60)).sendall(
                        head.encode() + rest
                    )
                time.sleep(seconds)


@click.command(help=__doc__)
@click.option("--data", required=True, type=Path, help="Holds silver/.")
@click.option("--minutes", default=10, type=click.IntRange(1, 60))
def main(data: Path, minutes: int) -> None:
    work = cases(data, Random(0))
    with running("--workers", "2") as service, ThreadPoolExecutor(_CLIENTS + 1) as pool:
        deadline = time.monotonic() + 60 * minutes
        clients = [pool.submit(client, service, work, deadline, seed) for seed in range(_CLIENTS)]
        pool.submit(nuisance, service, deadline)
        memory = []
        for _ in range(minutes):
            time.sleep(30)
            # Always the younger one, so that a leak in the other would show.
            max(service.workers(), key=lambda worker: worker.create_time()).kill()
            time.sleep(29)
            memory.append(round(service.megabytes()))
        outcomes = sum((each.result() for each in clients), Counter[str]())
    click.echo(f"Replies: {dict(outcomes)}\nWorkers killed: {minutes}\nMB each minute: {memory}")
    if any(outcome.startswith("wrong") for outcome in outcomes):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
