"""Writes a trained network as a model folder."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain, islice
from pathlib import Path

import msgspec
import numpy as np

from eigenname import folder
from eigenname.arrays import Array, Bytes
from eigenname.embedder import Embedder
from eigenname.training.quantisation import product, quantise_vectors, to_bytes
from eigenname.training.recipe import Recipe
from eigenname.training.run import Run
from eigenname.vocabulary import join
from eigenname.words import normalise

# These are about two thirds of the distinct words in a hundred thousand tokens of news.
_FREQUENT_WORDS = 80_000


def export(run: Run, path: Path) -> None:
    weights = {name: weight.numpy() for name, weight in run.network.stored_weights().items()}
    codes, codebooks = run.vectors.quantised or _quantised(run)
    serving = _serving_arrays(weights) | {"codebooks": codebooks}
    for index, decoder in enumerate(run.network.decoders):
        serving[f"transitions_{index}"] = np.asarray(decoder.transitions())
    frequent = _frequent_words(run)
    embedder = Embedder(run.vectors.vocabulary, codes, serving, window=run.shape.window)
    serving["frequent_x"], _ = embedder.embed(frequent, np.zeros(len(frequent), bool))
    serving["frequent_words"] = np.frombuffer(join(frequent).encode(), np.uint8)
    np.save(path / folder.VOCABULARY, run.vectors.vocabulary.entries)
    np.save(path / folder.VECTORS, codes)
    np.savez(path / folder.SERVING, allow_pickle=False, **serving)
    np.savez(path / folder.WEIGHTS, allow_pickle=False, **weights)
    heads = {name: _head(run.recipe, name, classes) for name, classes in run.data.heads.items()}
    checksums = {name: folder.checksum(path / name) for name in folder.ARRAY_FILES}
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


def _serving_arrays(weights: Mapping[str, Array]) -> dict[str, Array]:
    embeddings = weights["characters.embeddings"]
    reach = np.abs(embeddings).max(axis=0)
    # Convolving embeddings is adding up one table row for each tap.
    filters = embeddings @ weights["filters.kernel"]
    filters[0] += weights["filters.bias"]
    arrays: dict[str, Array] = {"characters": to_bytes(embeddings / reach), "filters": filters}
    for level, input_scale in (("character", reach[:, None]), ("sentence", 1.0)):
        directions = [f"{level}_forward", f"{level}_backward"]
        arrays |= product(f"{level}_lstm", [_lstm(weights, d, input_scale) for d in directions])
    emitters = sorted({key.partition(".")[0] for key in weights if key.startswith("emitter")})
    for name in ["affixes", "spelling", "attention", "gate", *emitters]:
        arrays |= product(name, [(weights[f"{name}.kernel"], weights[f"{name}.bias"])])
    return arrays


def _lstm(
    weights: Mapping[str, Array], name: str, input_scale: Array | float
) -> tuple[Array, Array]:
    """One kernel for [input, state], halved for the sigmoid gates: input, forget and output."""
    recurrent = weights[f"{name}.recurrent_kernel"]
    halves = np.repeat([0.5, 0.5, 1.0, 0.5], len(recurrent))
    kernel = np.concatenate([weights[f"{name}.kernel"] * input_scale, recurrent])
    return kernel * halves, weights[f"{name}.bias"] * halves
