"""Runs a grid of recipes over seeds, and sets their scores beside published ones."""

import hashlib
import shutil
from functools import lru_cache
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import keras
import msgspec
from tabulate import tabulate
from tqdm import tqdm

from eigenname.evaluation.scoring import overall
from eigenname.network.architecture import Size
from eigenname.network.folder import locate
from eigenname.outputs import replacing
from eigenname.records import as_type
from eigenname_training.data.loading import load_data, load_tests, pooled
from eigenname_training.data.vectors import load_vectors, vectors_of
from eigenname_training.export.plots import plot_study
from eigenname_training.loop.checkpoint import Epoch, best_epoch
from eigenname_training.loop.run import train
from eigenname_training.network.backend import use_threads
from eigenname_training.recipe import Recipe, Table, read_toml

_cached_vectors = lru_cache(maxsize=1)(load_vectors)


class Row(Table, frozen=True):
    name: str
    published: float | None = None
    seeds: Size = 1
    recipe: dict[str, Any] = {}  # what differs from the study's recipe


class Study(Table, frozen=True):
    title: str
    recipe: dict[str, Any]
    rows: list[Row]

    def recipes(self, row: Row) -> list[Recipe]:
        merged = _merged(self.recipe, row.recipe)
        seeds = range(1, row.seeds + 1)
        return [as_type(merged | {"seed": seed}, Recipe, f"Row {row.name}") for seed in seeds]


class Result(msgspec.Struct):
    """One finished run, as its file records it."""

    row: str
    seed: int
    f1: float  # on the test set
    stages: list[list[Epoch]]

    @property
    def dev_f1(self) -> float:
        return self.stages[-1][best_epoch(self.stages[-1])].dev


def run_study(file: Path, *, root: Path, out: Path, threads: int) -> str:
    """Returns the table. Finished runs are skipped, and an interrupted one is resumed."""
    study = read_toml(file, Study)
    grid = {row.name: study.recipes(row) for row in study.rows}
    use_threads(threads)
    out.mkdir(parents=True, exist_ok=True)
    results = {
        name: [_result(name, recipe, root, out) for recipe in recipes]
        for name, recipes in grid.items()
    }
    measured = {name: [run.f1 for run in runs] for name, runs in results.items()}
    published = [row.published for row in study.rows]
    plot_study(study.title, measured, published, out / f"{file.stem}.png")
    rows = [
        {
            "System": name,
            "Seeds": len(scores),
            "Dev F1": fmean(run.dev_f1 for run in results[name]),
            "Test F1": fmean(scores),
            "Deviation": stdev(scores) if len(scores) > 1 else None,
            "Published": theirs,
        }
        for (name, scores), theirs in zip(measured.items(), published, strict=True)
    ]
    return tabulate(rows, "keys", "github", ".2f")


def _result(name: str, recipe: Recipe, root: Path, out: Path) -> Result:
    data, tests = load_data(recipe, root), pooled(load_tests(recipe, root))
    if recipe.parent:
        parent = locate(recipe.parent)[0]
        vectors, origin = vectors_of(parent), parent.manifest.checksums
    elif recipe.network.unknown_words == "subwords":
        # A composed vector depends only on its word's letters, so nothing of the test leaks.
        words = (t for part in (data.gold, data.dev, tests) for e in part for t in e.tokens)
        vectors, origin = load_vectors(recipe.vectors or "", compose=words), {}
    else:
        vectors, origin = _cached_vectors(recipe.vectors or ""), {}
    inputs = [recipe, data, tests, vectors.fingerprint(), origin]
    key = hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:12]
    result, checkpoints = out / f"{key}.json", out / key
    if not result.exists():
        tqdm.write(f"{name}, seed {recipe.seed}")
        keras.utils.clear_session()
        run = train(recipe, data, vectors, checkpoints)
        f1 = overall(run.predictor.scores(tests).values()).f1
        with replacing(result) as path:
            path.write_bytes(msgspec.json.encode(Result(name, recipe.seed, f1, run.stages)))
        shutil.rmtree(checkpoints)
    return msgspec.json.decode(result.read_bytes(), type=Result)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in changes.items()
    }
