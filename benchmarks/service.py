"""Starts a real server on the loopback interface, for benchmarks and tests."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests

EIGENNAME = [sys.executable, "-m", "eigenname"]


@dataclass
class Service:
    port: int
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def workers(self) -> list[psutil.Process]:
        return list(psutil.Process(self.process.pid).children())

    def megabytes(self) -> float:
        """The PSS of master and workers, as if no other process shared their libraries."""
        shares, whole = Counter[str](), Counter[str]()
        for process in [psutil.Process(self.process.pid), *self.workers()]:
            for mapping in process.memory_maps():
                shares[mapping.path] += mapping.pss
                whole[mapping.path] = max(whole[mapping.path], mapping.rss)
        return (shares | whole).total() / 1e6

    def is_up(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(f"The server ended:\n{self.log.read_text()}")
        with suppress(requests.RequestException):
            return requests.get(f"{self.url}/health", timeout=5).ok
        return False


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_until(condition: Callable[[], object], seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} seconds.")
        time.sleep(0.02)


@contextmanager
def running(
    *options: str, env: Mapping[str, str] | None = None, command: list[str] = EIGENNAME
) -> Generator[Service]:
    port = free_port()
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        process = subprocess.Popen(
            [*command, "serve", "--port", str(port), *options],
            stdout=log,
            stderr=log,
            env={**os.environ, **(env or {})},
        )
        try:
            service = Service(port, process, Path(log.name))
            wait_until(service.is_up)
            yield service
        finally:
            process.send_signal(signal.SIGINT)  # SIGTERM would wait for idle connections
            process.wait()
