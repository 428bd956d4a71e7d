import os
import re
import shutil
import subprocess

import numpy as np
import pytest
import requests
from msgspec.structs import replace

from benchmarks.service import EIGENNAME, running, wait_until
from eigenname import Tagger
from eigenname.network.folder import ModelFolder
from eigenname_training.data.loading import load_data
from eigenname_training.data.vectors import load_vectors
from eigenname_training.loop import trainer
from eigenname_training.loop.checkpoint import Checkpoint
from eigenname_training.loop.run import train
from eigenname_training.recipe import Augmentation, HardRecipe, read_recipe
from tests.support import eigenname, found, toy_sentences, write_columns


def command(toy, out, *options):
    return ["train", toy / "recipe.toml", "--data", toy, "--out", out, "--threads", "1", *options]


@pytest.fixture(scope="module")
def model(toy, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "toy"
    eigenname(*command(toy, out, "--test"))
    return out


def test_a_recipe_gives_a_model_that_has_learnt_its_data(model):
    tokens, labels = zip(*next(toy_sentences(1, seed=77)), strict=True)
    tagger = Tagger.load(model)
    assert tagger.tag_tokens([tokens]) == [list(labels)]
    assert tagger.models[0].head.scores["test"]["f1"] > 95
    assert [path.name for path in model.parent.iterdir()] == ["toy"]


def test_jax_learns_it_too_and_tensorflow_takes_its_checkpoint(toy, tmp_path):
    options = "--checkpoints", tmp_path / "checkpoints"
    on_jax = os.environ | {"KERAS_BACKEND": "jax", "JAX_LOG_COMPILES": "1"}
    assert "pure_loss" in eigenname(*command(toy, tmp_path / "a", *options), env=on_jax).stderr
    assert "Epoch" not in eigenname(*command(toy, tmp_path / "b", *options)).stdout
    for name in "ab":
        assert Tagger.load(tmp_path / name).models[0].head.scores["dev"]["f1"] > 95


def test_a_model_comes_with_its_card_and_curve(model):
    card = (model / "README.md").read_text("utf-8")
    assert all(part in card for part in ("Made up.", "model-labelled", "| LOC", "learning_rate"))
    assert (model / "learning-curve.png").read_bytes().startswith(b"\x89PNG")


def test_a_card_credits_the_hard_sentences_and_scores_those_held_out(toy, corpora, tmp_path):
    recipe = (toy / "recipe.toml").read_text().replace("epochs = 6", "epochs = 1\nhard = 1")
    hard = f'[hard]\ntexts = "{corpora.parent}/text"\nheads = ["toy"]\nterms = "From the web."'
    (tmp_path / "recipe.toml").write_text(recipe.replace("tokens = 100", "tokens = 2000") + hard)
    eigenname("train", tmp_path / "recipe.toml", "--data", toy, "--out", tmp_path / "m", "--test")
    card = (tmp_path / "m/README.md").read_text("utf-8")
    assert re.search(r"5,948 hard sentences: model-labelled.*\| From the web\.", card)
    assert re.search(r"Held-out hard sentences.*\| toy +\| +\d+\.\d\d \| +\|", card)


def test_a_killed_run_leaves_no_model_and_resumes_to_the_same_one(toy, model, tmp_path):
    out, checkpoints = tmp_path / "toy", tmp_path / "checkpoints"
    arguments = command(toy, out, "--checkpoints", checkpoints)
    with subprocess.Popen([*EIGENNAME, *arguments]) as process:
        wait_until(lambda: any(checkpoints.glob("stage-1-????????????.npz")))
        process.kill()
    assert not out.exists()
    assert "Epoch 1:" not in eigenname(*arguments).stdout
    assert ModelFolder(out).manifest.checksums == ModelFolder(model).manifest.checksums


def test_a_run_that_stops_within_an_epoch_resumes_to_the_same_weights(toy, tmp_path, monkeypatch):
    recipe = read_recipe(toy / "recipe.toml")
    recipe = replace(recipe, stages=[replace(recipe.stages[0], epochs=2)])
    arguments = recipe, load_data(recipe, toy), load_vectors(recipe.vectors)
    whole = train(*arguments, tmp_path / "whole")

    def save_and_stop(checkpoint, save=Checkpoint.save):
        save(checkpoint)
        if (len(checkpoint.progress.epochs), checkpoint.progress.batches) == (1, 3):
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    monkeypatch.setattr(Checkpoint, "save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        train(*arguments, tmp_path / "stopped")
    resumed = train(*arguments, tmp_path / "stopped")  # would stop again if it began the epoch anew
    assert [epoch.loss for epoch in resumed.stages[0]] == [epoch.loss for epoch in whole.stages[0]]
    assert all(
        map(np.array_equal, resumed.network.get_weights(), whole.network.get_weights(), strict=True)
    )


def test_other_vectors_replace_the_recipes_on_the_card(toy, tmp_path):
    shutil.copy(toy / "vectors.txt", tmp_path / "other.txt")
    (tmp_path / "recipe.toml").write_text(
        'vectors_terms = "Secret terms"' + (toy / "recipe.toml").read_text()
    )
    options = "--data", toy, "--out", "m", "--vectors", "other.txt"
    result = eigenname("train", "recipe.toml", *options, cwd=tmp_path)
    card = (tmp_path / "m/README.md").read_text()
    assert ("other.txt" in card, "vectors.txt" in card, "Secret terms" in card) == (
        True,
        False,
        False,
    )
    assert "batch/s" not in result.stderr  # no progress bar in a log


def test_nothing_is_overwritten_unasked(toy, model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "toy")
    assert "--force" in eigenname(*command(toy, copy), status=1).stderr
    (copy / "thesis.tex").touch()
    assert "not a model's" in eigenname(*command(toy, copy, "--force"), status=1).stderr


def test_own_labels_are_served_after_two_commands(tmp_path):
    own = write_columns(tmp_path / "my.conll", toy_sentences(150, person="friend", place="town"))
    eigenname(
        "train", "--train", own, "--from", "germeval", "--epochs", 4, "--out", tmp_path / "mine"
    )
    with running("--workers", "1", "--model", str(tmp_path / "mine")) as service:
        body = {"texts": ["Sabine wohnt in Hamburg."]}  # names that only the encoder knows
        reply = requests.post(f"{service.url}/v1/entities", json=body).json()
    assert reply["model"] == "mine"
    assert [entity["label"] for entity in reply["results"][0]["entities"]] == ["friend", "town"]


def test_a_class_that_the_parent_has_too_is_kept_beside_a_new_one(tmp_path):
    # Its only persons are initials, as in court decisions.
    rows = [
        [
            (f"{letter}.", "B-PER"),
            ("klagt", "O"),
            ("nach", "O"),
            ("§", "B-LAW"),
            (str(number), "I-LAW"),
            ("BGB", "I-LAW"),
        ]
        for letter in "ABCDE"
        for number in range(1, 13)
    ]
    own, out = write_columns(tmp_path / "law.conll", rows), tmp_path / "law"
    printed = eigenname(
        "train", "--train", own, "--from", "germeval", "--epochs", 2, "--out", out
    ).stdout
    assert "(columns): 60 sentences, 360 tokens. Entities: 60 LAW, 60 PER." in printed
    (entities,) = Tagger.load(out).tag_texts(
        ["Gestern traf Angela Merkel in Köln ein. F. klagt nach § 77 BGB"]
    )
    assert found(entities) == [("Angela Merkel", "PER"), ("F.", "PER"), ("§ 77 BGB", "LAW")]
    card = (out / "README.md").read_text("utf-8")
    agreement = re.search(r"\| law +\| PER +\| +6 \|.*\| +([\d.]+) \|", card)[1]
    assert float(agreement) > 90
    assert "German Wikipedia" in card


def test_from_scratch_replaces_a_model_when_forced(toy, model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "scratch")
    files = ["--train", toy / "train.conll", "--dev", toy / "dev.conll"]
    eigenname("train", *files, "--vectors", toy / "vectors.txt", "--out", copy, "--force")
    tagger = Tagger.load(copy)
    assert (tagger.name, tagger.models[0].head.scores["dev"]["f1"] > 90) == ("scratch", True)


def test_a_bad_dev_file_is_reported_before_any_training(toy, tmp_path):
    (tmp_path / "dev").write_text("Ulm\tB-LOC\nist\tB_LOC\n")
    files = ["--train", toy / "train.conll", "--dev", tmp_path / "dev"]
    result = eigenname("train", *files, "--from", "conll", "--out", tmp_path / "m", status=1)
    assert "dev:2: 'B_LOC' is not a label" in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cells = 24", 'cell = "coupled-peephole"', "cannot run cell = 'coupled-peephole'"),
        ("cells = 24", 'output = "softmax"', "cannot run output = 'softmax'"),
        ("cells = 24", "sentence_edges = true", "cannot run sentence_edges = True"),
        ("cells = 24", "projection = false", "cannot run projection = False"),
        ("cells = 24", "input_dropout = 0.25", "cannot run input_dropout = 0.25"),
        ("epochs", "epocs", "unknown field `epocs`"),
    ],
)
def test_a_recipe_that_cannot_give_a_model_is_refused_by_name(toy, tmp_path, old, new, message):
    (tmp_path / "recipe.toml").write_text((toy / "recipe.toml").read_text().replace(old, new))
    assert message in eigenname(*command(tmp_path, tmp_path / "m"), status=1).stderr


def test_a_corpus_is_relabelled_for_training_and_not_for_scoring(toy):
    def classes_of_ulm(examples):
        return {c for e in examples for a, b, c in e.spans[0] if list(e.tokens[a:b]) == ["Ulm"]}

    recipe = read_recipe(toy / "recipe.toml")
    corpus = replace(recipe.corpora[0], relabel={"ORG": ["Ulm"]})
    data = load_data(replace(recipe, corpora=[corpus]), toy)
    assert (classes_of_ulm(data.gold), classes_of_ulm(data.dev)) == ({"ORG"}, {"LOC"})


@pytest.mark.parametrize(("asked", "held"), [(3, 3), (2000, 8)])
def test_at_most_a_tenth_of_a_silver_file_is_held_out(toy, asked, held):
    recipe = read_recipe(toy / "recipe.toml")
    data = load_data(replace(recipe, silver=replace(recipe.silver, hold_out=asked)), toy)
    assert (len(data.held_out_silver), len(data.silver)) == (held, 80 - held)


def test_a_stage_weighs_each_silver_file_and_the_hard_sentences(toy, tmp_path):
    def tokens(**passes):
        stage = replace(recipe.stages[0], epochs=1, augmentation=Augmentation(), **passes)
        hard = HardRecipe("", ["toy"]) if stage.hard else None
        changed = replace(recipe, stages=[stage], hard=hard)
        return train(changed, data, load_vectors(recipe.vectors), tmp_path).stages[0][0].tokens

    recipe = read_recipe(toy / "recipe.toml")
    data = load_data(recipe, toy)
    gold, silver = (sum(len(each.tokens) for each in part) for part in (data.gold, data.silver))
    data.hard = data.gold[:1]
    assert tokens(silver={"silver.jsonl": 2}) == gold + 2 * silver
    assert tokens(silver={}, hard=3) == gold + 3 * len(data.hard[0].tokens)
