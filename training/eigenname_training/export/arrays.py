"""Writes a trained network as a model folder."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain, islice
from pathlib import Path

import msgspec
import numpy as np

from eigenname.arrays import Array, Bytes
from eigenname.network import folder
from eigenname.network.vocabulary import join
from eigenname.network.words import normalise
from eigenname_training.data.batches import batches_of
from eigenname_training.data.examples import Example
from eigenname_training.export.quantisation import Layer, product, quantise_vectors, to_bytes
from eigenname_training.loop.run import Run
from eigenname_training.network.backend import compiled
from eigenname_training.network.predictor import BATCH_TOKENS
from eigenname_training.recipe import Recipe

# These are about two thirds of the distinct words in a hundred thousand tokens of news.
_FREQUENT_WORDS = 80_000
_SAMPLE_SENTENCES = 2000


def export(run: Run, path: Path) -> None:
    weights = {name: weight.numpy() for name, weight in run.network.stored_weights().items()}
    codes, codebooks = run.vectors.quantised or _quantised(run)
    serving = _serving_arrays(weights, _samples(run)) | {"codebooks": codebooks}
    for index, decoder in enumerate(run.network.decoders):
        serving[f"transitions_{index}"] = np.asarray(decoder.transitions())
    frequent = _frequent_words(run)
    serving["frequent_x"] = _embedded(run, frequent)
    serving["frequent_words"] = np.frombuffer(join(frequent).encode(), np.uint8)
    np.save(path / folder.VOCABULARY, run.vectors.vocabulary.entries)
    np.save(path / folder.VECTORS, codes)
    np.savez(path / folder.SERVING, allow_pickle=False, **serving)
    np.savez(path / folder.WEIGHTS, allow_pickle=False, **weights)
    heads = {name: _head(run.recipe, name, classes) for name, classes in run.data.heads.items()}
    checksums = {name: folder.checksum((path / name).read_bytes()) for name in folder.ARRAY_FILES}
    manifest = folder.Manifest(folder.FORMAT, run.recipe.language, run.shape, heads, checksums)
    write_manifest(manifest, path)


def write_manifest(manifest: folder.Manifest, path: Path) -> None:
    (path / folder.MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def _head(recipe: Recipe, name: str, classes: list[str]) -> folder.Head:
    column = next(corpus.columns[name] for corpus in recipe.corpora if name in corpus.columns)
    return folder.Head(classes, recipe.head(name).nested, column or None, recipe.head(name).rename)


def _frequent_words(run: Run) -> list[str]:
    """Ranked by the silver text, but taken only from the vectors, so no training text is stored."""
    counts = Counter(chain.from_iterable(example.tokens for example in run.data.silver))
    ranked = sorted(dict.fromkeys(run.vectors.words), key=lambda word: -counts[word])
    return list(islice((w for w in ranked if w.isprintable() and normalise(w)), _FREQUENT_WORDS))


def _quantised(run: Run) -> tuple[Bytes, Bytes]:
    project = run.network.words.projection
    assert project is not None
    slices = np.array_split(run.vectors.table, len(run.vectors.table) // 20_000 + 1)
    return quantise_vectors(np.concatenate([np.asarray(project(rows)) for rows in slices]))


def _embedded(run: Run, words: list[str]) -> Bytes:
    """x from the float network, which spares most tokens the noise of quantised vectors."""
    parts = []
    for start in range(0, len(words), 10_000):
        # One sentence, which its last token keeps from being in one letter case.
        inputs = run.predictor.batch_builder.inputs(
            [Example([*words[start : start + 10_000], "Aa"], ())]
        )
        x = run.network.words(
            *(inputs[name] for name in ("vectors", "rows", "spellings", "casings"))
        )
        parts.append(to_bytes(np.asarray(x)[inputs["tokens"][0, :-1]]))
    return np.concatenate(parts)


def _samples(run: Run) -> dict[str, Array]:
    """Sample inputs for rounding the sentence layers, from training sentences."""
    examples = run.data.gold[:: len(run.data.gold) // _SAMPLE_SENTENCES + 1]
    encode = compiled(run.network.encode, run.network, BATCH_TOKENS)
    parts: dict[str, list[Array]] = defaultdict(list)
    for batch in batches_of(examples, BATCH_TOKENS):
        inputs = run.predictor.batch_builder.inputs([examples[i] for i in batch])
        x, forward, backward = encode(inputs)
        before = np.pad(forward, [(0, 0), (1, 0), (0, 0)])[:, :-1]
        after = np.pad(backward, [(0, 0), (0, 1), (0, 0)])[:, 1:]
        given = {"sentence_forward": (x, before), "sentence_backward": (x, after)}
        for name, halves in (given | {"emitters": (forward, backward)}).items():
            parts[name].extend(np.concatenate(halves, axis=2))
    return {name: np.concatenate(sentences) for name, sentences in parts.items()}


def _serving_arrays(weights: Mapping[str, Array], samples: Mapping[str, Array]) -> dict[str, Array]:
    def dense(name: str, sample: Array | None = None) -> dict[str, Array]:
        return product(name, Layer(weights[f"{name}.kernel"], weights[f"{name}.bias"], sample))

    def lstm(name: str, input_scale: Array | float) -> Layer:
        """One kernel for [input, state], halved for the sigmoid gates: input, forget and output."""
        recurrent = weights[f"{name}.recurrent_kernel"]
        halves = np.repeat([0.5, 0.5, 1.0, 0.5], len(recurrent))
        kernel = np.concatenate([weights[f"{name}.kernel"] * input_scale, recurrent])
        return Layer(kernel * halves, weights[f"{name}.bias"] * halves, samples.get(name))

    embeddings = weights["characters.embeddings"]
    reach = np.abs(embeddings).max(axis=0)
    # Convolving embeddings is adding up one table row for each tap.
    filters = embeddings @ weights["filters.kernel"]
    filters[0] += weights["filters.bias"]
    arrays: dict[str, Array] = {"characters": to_bytes(embeddings / reach), "filters": filters}
    for level, scale in (("character", reach[:, None]), ("sentence", 1.0)):
        directions = lstm(f"{level}_forward", scale), lstm(f"{level}_backward", scale)
        arrays |= product(f"{level}_lstm", *directions)
    for name in ("affixes", "spelling", "attention", "gate"):
        arrays |= dense(name)
    for name in sorted({key.partition(".")[0] for key in weights if key.startswith("emitter")}):
        arrays |= dense(name, samples["emitters"])
    return arrays
