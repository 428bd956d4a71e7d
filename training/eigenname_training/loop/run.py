"""Trains a recipe's stages in turn, resuming what is unfinished."""

import gc
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import keras
import msgspec
import numpy as np

from eigenname.decoding.bio import bio_labels
from eigenname.network.architecture import Architecture
from eigenname.network.folder import WEIGHTS, ModelFolder
from eigenname_training.data.augmentation import Augmenter
from eigenname_training.data.batches import BatchBuilder
from eigenname_training.data.loading import Data
from eigenname_training.data.rehearsal import Parent
from eigenname_training.data.vectors import Vectors
from eigenname_training.loop.checkpoint import Epoch
from eigenname_training.loop.trainer import Trainer
from eigenname_training.network.network import Network
from eigenname_training.network.predictor import Predictor
from eigenname_training.recipe import Recipe


@dataclass
class Run:
    recipe: Recipe
    data: Data
    vectors: Vectors
    shape: Architecture
    network: Network
    predictor: Predictor
    stages: list[list[Epoch]]


def train(recipe: Recipe, data: Data, vectors: Vectors, checkpoints: Path) -> Run:
    if data.silver:
        gc.freeze()  # or each full collection walks through a million sentences
    keras.utils.set_random_seed(recipe.seed)
    parent = Parent(recipe.parent, data.heads) if recipe.parent else None
    shape = parent.folder.manifest.architecture if parent else recipe.network
    network = Network(shape, data.heads, projected=parent is not None)
    batch_builder = BatchBuilder(vectors, data.heads, shape)
    trainer = Trainer(network, batch_builder, data, Augmenter(recipe, data.gold, data.silver))
    if parent:
        restore(network, parent.folder, heads=False)
        _inherit_classes(network, data.heads, parent)
    # A checkpoint is named for all that led to it. So a changed recipe or file never resumes
    # from a stale one, and a changed last stage reuses the stages before it.
    origin = (parent.folder.manifest.checksums, parent.origins) if parent else None
    lineage = hashlib.sha256(msgspec.json.encode([recipe.seed, shape, origin, data.heads]))
    for example in chain(data.gold, data.dev, data.silver, data.rehearsal):
        lineage.update(msgspec.json.encode(example))
    lineage.update(vectors.fingerprint().encode())
    lineage.update(msgspec.json.encode([(v.name, tuple(v.shape)) for v in network.variables]))
    stages = []
    for number, stage in enumerate(recipe.stages, 1):
        lineage.update(msgspec.json.encode([stage, data.hard if stage.hard else None]))
        file = checkpoints / f"stage-{number}-{lineage.hexdigest()[:12]}.npz"
        stages.append(trainer.run(stage, seed=f"{recipe.seed}/{number}", checkpoint_file=file))
    return Run(recipe, data, vectors, shape, network, trainer.predictor, stages)


def restore(network: Network, folder: ModelFolder, *, heads: bool) -> None:
    """Load a model folder's weights into a built network: the encoder, and perhaps the heads."""
    weights = folder.archive(WEIGHTS)
    for name, variable in network.stored_weights().items():
        if heads or not name.startswith(("emitter", "decoder")):
            variable.assign(weights[name])


def _inherit_classes(network: Network, heads: Mapping[str, Sequence[str]], parent: Parent) -> None:
    """Start O and each kept class from the parent's emissions and transitions."""
    weights, variables = parent.folder.archive(WEIGHTS), network.stored_weights()
    parent_heads = parent.folder.manifest.heads
    for index, (name, classes) in enumerate(heads.items()):
        if not parent.kept[name]:
            continue
        origin = list(parent_heads).index(parent.origins[name])
        ours, theirs = (
            [*map(bio_labels(each).index, bio_labels(parent.kept[name])), -1]  # and the edge
            for each in (classes, parent_heads[parent.origins[name]].classes)
        )
        parts: list[tuple[str, str, Any, Any]] = [
            ("emitter", "kernel", np.s_[:, ours[:-1]], np.s_[:, theirs[:-1]]),
            ("emitter", "bias", ours[:-1], theirs[:-1]),
            ("decoder", "chain", np.ix_(ours, ours), np.ix_(theirs, theirs)),
        ]
        for layer, weight, own, given in parts:
            variable = variables[f"{layer}_{index}.{weight}"]
            values = variable.numpy()
            values[own] = weights[f"{layer}_{origin}.{weight}"][given]
            variable.assign(values)
