"""What tests share, other than fixtures."""

import importlib
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from benchmarks.service import EIGENNAME

ROOT = Path(__file__).parent.parent
TINY = ROOT / "tests/data/tiny"  # see tiny_model.py
TEXT = "Angela Merkel besucht Köln. Toni Kroos spielte für Real Madrid."
TOKENS, LABELS = ["Micha", "wohnt", "in", "Berlin"], ["B-PER", "O", "O", "B-LOC"]

PEOPLE = ["Anna Vogel", "Jonas", "Mira Stein", "Olaf Kranz", "Greta", "Timo Haas", "Lena"]
PLACES = ["Bonn", "Ulm", "Bad Tölz", "Graz", "Jena", "Sankt Gallen", "Kiel"]
FRAMES = ["P wohnt in L .", "In L arbeitet P .", "P fährt heute nach L .", "Wer kennt P ?"]


def missing(what):
    """CI has every program and the corpora, so there a gap is a failure."""
    if os.environ.get("CI"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}", allow_module_level=True)


def program(name):
    return shutil.which(name) or missing(name)


def module(name):
    return importlib.import_module(name) if importlib.util.find_spec(name) else missing(name)


def eigenname(*arguments, status=0, **options):
    """Run the real command."""
    command = [*EIGENNAME, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def install_python(prefix, *options):
    """conda-forge's, since no stable Debian has this version."""
    create = [program("micromamba"), "create", "--yes", "--quiet", "--channel=conda-forge"]
    subprocess.run([*create, "--prefix", prefix, *options, "python=3.14"], check=True)


def found(entities):
    return [(entity.text, entity.label) for entity in entities]


def toy_sentences(count, seed=0, person="PER", place="LOC"):
    """Sentences of (token, label) that a tiny network learns in seconds."""
    draw = random.Random(seed)
    for _ in range(count):
        sentence = []
        for word in draw.choice(FRAMES).split():
            names, label = {"P": (PEOPLE, person), "L": (PLACES, place)}.get(word, ([word], None))
            for index, token in enumerate(draw.choice(names).split()):
                sentence.append((token, f"{'I' if index else 'B'}-{label}" if label else "O"))
        yield sentence


def write_columns(path, sentences):
    blocks = ("".join("\t".join(row) + "\n" for row in sentence) for sentence in sentences)
    path.write_text("\n".join(blocks), "utf-8")
    return path


def long_text(sentences, seed=0):
    return " ".join(
        " ".join(token for token, _ in sentence[:-1]) + sentence[-1][0]
        for sentence in toy_sentences(sentences, seed)
    )
