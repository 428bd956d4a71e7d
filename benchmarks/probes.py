"""Timings that each run in a fresh process on one core, with the model loaded beforehand."""

import os
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import median
from typing import Any

SPACY_BATCH_SIZES = (64, 256, 1024)


def fresh[Result](probe: Callable[..., Result], *arguments: Any) -> Result:
    one_core = partial(os.sched_setaffinity, 0, [max(os.sched_getaffinity(0))])
    with ProcessPoolExecutor(1, get_context("spawn"), one_core) as pool:
        return pool.submit(probe, *arguments).result()


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def _ours(model: str) -> Callable[[list[Any]], object]:
    from eigenname import Tagger

    tagger = Tagger.load(model, threads=1)
    return lambda items: (tagger.tag_texts if isinstance(items[0], str) else tagger.tag_tokens)(
        items
    )


def _spacy(model: str, batch_size: int) -> Callable[[list[Any]], object]:
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(model, enable=["ner"])
    nlp("Eigenname")

    def tag(items: list[Any]) -> object:
        docs = (item if isinstance(item, str) else Doc(nlp.vocab, item) for item in items)
        return [doc.ents for doc in nlp.pipe(docs, batch_size=batch_size)]

    return tag


def passes(model: str, items: list[Any], count: int = 1) -> list[float]:
    """Over texts or lists of tokens. The first pass is cold, and later ones are warm."""
    tag = _ours(model)
    return [seconds(tag, items) for _ in range(count)]


def spacy_pass(model: str, items: list[Any], batch_size: int) -> float:
    return seconds(_spacy(model, batch_size), items)


def median_call(model: str, sentences: list[list[str]]) -> float:
    tag = _spacy(model, 1) if "_core_" in model else _ours(model)
    return median(seconds(tag, [tokens]) for tokens in sentences)


def spacy_load(model: str) -> float:
    import spacy

    return seconds(partial(spacy.load, model, enable=["ner"]))


def all_heads(sentences: list[list[str]]) -> float:
    from eigenname import Tagger

    tagger = Tagger.load("germeval", threads=1)
    return seconds(tagger.tag_tokens_with, tagger.siblings, sentences)


def breakdown(sentences: list[list[str]]) -> dict[str, float]:
    """Where a cold pass goes, and the floor: its recurrent products alone, in full batches."""
    from eigenname import Tagger

    tagger = Tagger.load("germeval", threads=1)
    network, spent = tagger.models[0].network, defaultdict[str, float](float)
    product = network._lstm.product
    steps = [product.rows] * (sum(map(len, sentences)) // product.rows)
    floor = seconds(list, map(product.run, steps))

    def watch(owner: object, name: str, key: str) -> None:
        inner = getattr(owner, name)

        def timed(*arguments: Any) -> object:
            started = time.perf_counter()
            result = inner(*arguments)
            spent[key] += time.perf_counter() - started
            return result

        setattr(owner, name, timed)

    watch(network._words, "embed", "words")
    watch(network.embedder, "embed", "new")
    watch(network._lstm, "states", "recurrence")
    watch(product, "run", "products")
    total = seconds(tagger.tag_tokens, sentences)
    return {
        "Looking words up": spent["words"] - spent["new"],
        "Embedding new words": spent["new"],
        "Recurrent products": spent["products"],
        "Gates": spent["recurrence"] - spent["products"],
        "Head, Viterbi and Python lists": total - spent["words"] - spent["recurrence"],
        "Floor": floor,
    }
