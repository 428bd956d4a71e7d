"""Times eigenname beside spaCy, through every interface. Run it on an idle machine.

python -m benchmarks.speed --data DIR [GROUP...]
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from typing import Any

import click
import psutil

from benchmarks import probes
from benchmarks.probes import fresh
from benchmarks.service import EIGENNAME, Service, running
from benchmarks.texts import count, paragraphs, plentiful, unseen
from eigenname.batching import batched

Rows = Iterator[tuple[str, str]]
SMALL = {"de": "de_core_news_sm", "en": "en_core_web_sm"}
OURS = {"de": "germeval", "en": "conll-en"}


def cold(model: str, items: list[Any], runs: int = 3) -> float:
    return median(fresh(probes.passes, model, items)[0] for _ in range(runs))


def spacy_best(model: str, items: list[Any]) -> float:
    return min(fresh(probes.spacy_pass, model, items, size) for size in probes.SPACY_BATCH_SIZES)


def versus(tokens: int, ours: float, theirs: float) -> str:
    return f"{tokens / ours:,.0f} tokens/s, {theirs / ours:.1f}× spaCy's {tokens / theirs:,.0f}"


def tokens(data: Path) -> Rows:
    for language, model in OURS.items():
        sentences, tenfold = unseen(data, language), plentiful(data, language, 1_000_000)
        size, ours = count(sentences), cold(model, sentences, 5)
        small = spacy_best(SMALL[language], sentences)
        yield f"tag_tokens, {language}, against sm", versus(size, ours, small)
        yield "  warm", versus(size, fresh(probes.passes, model, sentences, 2)[1], small)
        yield "  ten times the size", f"{count(tenfold) / cold(model, tenfold, 1):,.0f} tokens/s"
        if language == "de":
            yield "  against lg", versus(size, ours, spacy_best("de_core_news_lg", sentences))
            heads = median(fresh(probes.all_heads, sentences) for _ in range(3))
            yield "  all four heads", f"{heads / ours:.2f}× the time of one"
            heads = fresh(probes.all_heads, tenfold) / cold(model, tenfold, 1)
            yield "  all four heads, ten times the size", f"{heads:.2f}× the time of one"


def texts(data: Path) -> Rows:
    sentences, tenfold = unseen(data, "de"), plentiful(data, "de", 1_000_000)
    raw = paragraphs(sentences)
    ours, theirs = cold("germeval", raw), spacy_best(SMALL["de"], raw)
    yield "tag_texts, against sm", versus(count(sentences), ours, theirs)
    rate = count(tenfold) / cold("germeval", paragraphs(tenfold), 1)
    yield "  ten times the size", f"{rate:,.0f} tokens/s"


def shapes(data: Path) -> Rows:
    many = plentiful(data, "de", 250_000)
    prose = " ".join(paragraphs(many))
    bare = prose.translate(dict.fromkeys(b".!?"))
    kinds = {"prose": prose, "no sentence ends": bare, "no spaces": bare.replace(" ", "")}
    for kind, text in kinds.items():
        short, long = (cold("germeval", [text[:size]]) for size in (100_000, 1_000_000))
        yield f"1 MB and 100 kB, {kind}", f"{1000 * long:.0f} ms, {long / short:.1f}× as long"
    long_one, short_ones = [[t for s in many[:400] for t in s][:5000]], many[400:900]
    apart = cold("germeval", long_one) + cold("germeval", short_ones)
    mixed = cold("germeval", short_ones[:250] + long_one + short_ones[250:])
    yield "5,000 tokens among short sentences", f"{mixed / apart:.2f}× the two apart"


def latency(data: Path) -> Rows:
    sentences = [s[:20] for s in unseen(data, "de") if len(s) >= 20][:1000]
    for size, calls in [(20, sentences), (200, [sum(sentences[i::100], []) for i in range(100)])]:  # noqa: RUF017
        ours, theirs = (fresh(probes.median_call, m, calls) for m in ("germeval", SMALL["de"]))
        result = f"{1000 * ours:.2f} ms, {theirs / ours:.1f}× as fast as sm's {1000 * theirs:.2f}"
        yield f"One {size}-token sentence a call", result
    code = "import eigenname; eigenname.Tagger.load().tag_texts(['In Ulm.']); print(flush=True)"

    def first_answer() -> float:
        started = time.perf_counter()
        with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            process.stdout.readline()
            return time.perf_counter() - started

    ours, theirs = (
        median(first_answer() for _ in range(5)),
        fresh(probes.spacy_load, "de_core_news_lg"),
    )
    yield "Process start to first answer", f"{ours:.2f} s; spacy.load of lg alone {theirs:.2f} s"


def profile(data: Path) -> Rows:
    parts = fresh(probes.breakdown, unseen(data, "de"))
    floor, total = parts.pop("Floor"), sum(parts.values())
    for name, spent in parts.items():
        yield name, f"{1000 * spent:.0f} ms, {spent / total:.0%}"
    recurrence = parts["Recurrent products"] + parts["Gates"]
    for name, limit in [("The recurrence alone", recurrence), ("Its products alone", floor)]:
        yield name, f"{100_000 / limit:,.0f} tokens/s, of which a pass reaches {limit / total:.0%}"


def post_all(service: Service, route: str, bodies: list[Any]) -> float:
    encoded, connection = list(map(json.dumps, bodies)), HTTPConnection("127.0.0.1", service.port)
    started = time.perf_counter()
    for body in encoded:
        connection.request("POST", route, body, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        if not reply.read() or reply.status != 200:
            raise RuntimeError(f"{route} answered {reply.status}.")
    return time.perf_counter() - started


def http(data: Path) -> Rows:
    sentences = unseen(data, "de")
    raw = paragraphs(sentences)
    routes: list[tuple[str, list[Any], int, Callable[[Any], object]]] = [
        ("/api", sentences, 1, lambda batch: {"data": {"tokens": batch}}),
        ("/v1/entities", raw, 5, lambda batch: {"texts": batch}),
    ]
    for route, items, sentences_each, body in routes:
        in_process = cold("germeval", items)
        for size in (100, 1000):
            bodies = list(map(body, batched(items, lambda _: 1, size // sentences_each)))
            with running("--workers", "1") as service:
                spent = post_all(service, route, bodies)
            result = (
                f"{count(sentences) / spent:,.0f} tokens/s, {in_process / spent:.0%} of in-process"
            )
            yield f"{route}, {size} sentences a request", result


def load(data: Path) -> Rows:
    if not shutil.which("wrk"):
        raise click.ClickException("Install wrk, or name other groups than load.")
    with tempfile.NamedTemporaryFile("w") as file, running("--workers", "2") as service:
        for sentence in plentiful(data, "de", 1_000_000):
            print(json.dumps({"data": {"tokens": [sentence]}}), file=file, flush=True)
        script = Path(__file__).with_name("varied.lua")
        command = f"wrk -t1 -c16 -d10s -s {script} {service.url}/api -- {file.name}"
        rate, p99, failed = map(float, subprocess.check_output(command.split()).split()[-3:])
    result = f"{rate:,.0f} requests/s, p99 {p99:.0f} ms at 16 connections, {failed:.0f} failed"
    yield "/api, one sentence a request, two workers", result


def memory(_: Path) -> Rows:
    draw = random.Random(0)

    def sentence() -> list[str]:
        return ["".join(draw.choices(ascii_lowercase, k=9)).title() for _ in range(20)]

    with running("--workers", "2") as service:
        readings = [service.megabytes()]
        for _million in range(2):
            for model in [*OURS.values()] * 25:  # on new connections, to reach both workers
                batches = ([sentence() for _ in range(100)] for _ in range(10))
                post_all(service, "/v1/entities", [{"model": model, "tokens": b} for b in batches])
            readings.append(service.megabytes())
    result = "{:.0f} MB; {:.0f} after a million distinct words, {:.0f} after two".format(*readings)
    yield "Server with all models and two workers (PSS)", result


def tag_file(path: str, workers: int) -> tuple[float, float]:
    """Seconds, and the peak PSS in MB."""
    command = [*EIGENNAME, "tag", path, "--workers", str(workers)]
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_full_info().pss for p in [process, *process.children()])
                )
                process.wait(1)
    if process.returncode:
        raise RuntimeError("eigenname tag failed.")
    return time.perf_counter() - started, peak / 1e6


def files(data: Path) -> Rows:
    text = "\n\n".join(paragraphs(plentiful(data, "de", 3_400_000))).encode()[:20_000_000]
    prose = text.decode(errors="ignore")
    in_process = cold("germeval", [prose], 1)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        print(prose, file=file, flush=True)
        runs = [(tag_file(file.name, 1)[0], *tag_file(file.name, 2)) for _ in range(5)]
        one, two, peak = map(median, zip(*runs, strict=True))
        yield "eigenname tag, 20 MB", f"{one:.1f} s, {in_process / one:.0%} of in-process"
        yield "  two workers", f"{two:.1f} s, {one / two:.2f}× as fast, peak {peak:.0f} MB"
        print(*[prose] * 9, file=file, flush=True)
        tenfold, peak = tag_file(file.name, 2)
        yield "  ten times the size", f"{tenfold / two:.1f}× as long, peak {peak:.0f} MB"


def command(groups: Sequence[Callable[[Path], Rows]]) -> click.Command:
    by_name = {group.__name__: group for group in groups}

    @click.command()
    @click.argument("chosen", metavar="[GROUP]...", nargs=-1, type=click.Choice(list(by_name)))
    @click.option("--data", required=True, type=Path, help="Holds corpora/ and silver/.")
    def main(chosen: tuple[str, ...], data: Path) -> None:
        for group in chosen or by_name:
            for name, result in by_name[group](data):
                click.echo(f"{name:46} {result}")

    return main


if __name__ == "__main__":
    # First the group that needs wrk, so that a run without it stops at once.
    command([load, tokens, texts, shapes, latency, profile, http, memory, files])()
