import json
import shutil
import tomllib
from pathlib import Path

import msgspec
import pytest
import tomli_w

from eigenname_training.data.loading import load_data
from eigenname_training.data.vectors import load_vectors
from eigenname_training.loop.run import train
from eigenname_training.recipe import Stage, read_recipe, read_toml
from eigenname_training.study import Study
from tests.support import ROOT, eigenname

STUDIES = [read_toml(path, Study) for path in sorted(ROOT.glob("training/studies/*.toml"))]
TINY = {"dimensions": 12, "filters": 4, "character_cells": 4, "cells": 16, "window": 8}
SYSTEMS = {
    msgspec.structs.replace(study.recipes(row)[0].network, **TINY, unknown_words="zero"): row.name
    for study in STUDIES
    for row in study.rows[::-1]
}


@pytest.mark.parametrize("shape", SYSTEMS, ids=SYSTEMS.values())
def test_each_system_of_the_papers_learns(toy, tmp_path, shape):
    stage = Stage(epochs=8, optimizer="nadam", learning_rate=0.1, batch_tokens=60, dropout=0.1)
    recipe = read_recipe(toy / "recipe.toml")
    recipe = msgspec.structs.replace(recipe, network=shape, silver=None, stages=[stage])
    data = load_data(recipe, toy)
    run = train(recipe, data, load_vectors(recipe.vectors), tmp_path)
    f1 = run.predictor.scores(data.dev)["toy"].f1
    assert f1 == max(epoch.dev for epoch in run.stages[0]) > 80


def test_a_study_prints_its_table_and_skips_runs_whose_inputs_are_unchanged(toy, tmp_path):
    rows = [{"name": "Small", "published": 12.34, "seeds": 2, "recipe": {"network": {"cells": 8}}}]
    recipe = tomllib.loads((toy / "recipe.toml").read_text())
    vectors = Path(shutil.copy(recipe["vectors"], tmp_path))
    recipe["vectors"] = str(vectors)
    (tmp_path / "s.toml").write_text(
        tomli_w.dumps({"title": "Toy", "recipe": recipe, "rows": rows})
    )
    first, again = (
        eigenname("study", "s.toml", "--data", toy, cwd=tmp_path).stdout for _ in range(2)
    )
    name, seeds, dev, f1, _, published = again.splitlines()[-1].strip("|").split("|")
    assert (name.strip(), int(seeds), float(published)) == ("Small", 2, 12.34)
    assert float(f1) > 80
    kept = [
        max(epoch["dev"] for epoch in json.loads(run.read_text())["stages"][-1])
        for run in tmp_path.glob("runs/s/*.json")
    ]
    assert float(dev) == pytest.approx(sum(kept) / 2, abs=0.006)
    assert first.endswith(again)
    assert "Epoch" not in again
    assert (tmp_path / "runs/s/s.png").exists()
    vectors.write_text(vectors.read_text().replace("1", "2"))
    assert "Epoch" in eigenname("study", "s.toml", "--data", toy, cwd=tmp_path).stdout
