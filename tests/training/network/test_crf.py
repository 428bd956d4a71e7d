import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigenname.decoding.crf import viterbi
from eigenname_training.network.crf import CRF
from tests.brute_force import LABELS, probabilities, random_crf
from tests.support import ROOT

RECORDED = json.loads((ROOT / "tests/data/tf2crf.json").read_text())["cases"]


def layer(chain):
    crf = CRF(len(LABELS))
    crf.chain.assign(chain)
    return crf


def loss(crf, emissions, labels):
    return soft_loss(crf, emissions, np.eye(len(LABELS))[np.int32(labels)])


def soft_loss(crf, emissions, soft_labels):
    return np.asarray(crf(emissions, np.float32(soft_labels), np.ones(emissions.shape[1], bool)))


@settings(max_examples=25)
@given(st.builds(random_crf, st.integers(0, 10**6), st.integers(1, 4)))
def test_the_loss_equals_that_by_enumeration(crf):
    emissions, transitions = crf
    paths = probabilities(*crf)
    losses = loss(layer(transitions), np.stack([emissions] * len(paths)), list(paths))
    assert losses == pytest.approx(-np.log(list(paths.values())), abs=1e-4)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 4))
def test_the_loss_of_soft_labels_is_the_mean_loss_of_the_teachers_paths(seed, length):
    emissions, transitions = random_crf(seed, length)
    opinions, _ = random_crf(seed + 1, length)
    taught = probabilities(opinions, np.float32(layer(np.zeros((6, 6))).transitions()))
    learnt = probabilities(emissions, transitions)
    soft_labels = sum(share * np.eye(len(LABELS))[list(path)] for path, share in taught.items())
    expected = -sum(share * np.log(learnt[path]) for path, share in taught.items())
    found = soft_loss(layer(transitions), emissions[None], soft_labels[None])
    assert found[0] == pytest.approx(expected, abs=1e-4)


def test_invalid_bio_is_impossible_whatever_the_weights():
    crf = layer(np.full((6, 6), 3.0))
    emissions = np.tile(np.float32([0, 0, 200, 0, 0]), (1, 2, 1))  # all for I-A
    assert 0 <= loss(crf, emissions, [[1, 2]])[0] < 150  # if [2, 2] counted, it would be 200
    assert viterbi(emissions[0], np.int32([0, 2]), np.asarray(crf.transitions())).tolist() == [1, 2]


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: str(len(case["labels"])))
def test_loss_and_best_path_equal_those_of_tf2crf(case):
    crf, emissions = layer(np.pad(case["chain"], (0, 1))), np.float32(case["emissions"])
    assert loss(crf, emissions[None], [case["labels"]])[0] == pytest.approx(case["loss"], 1e-5)
    offsets = np.int32([0, len(emissions)])
    assert viterbi(emissions, offsets, np.asarray(crf.transitions())).tolist() == case["best"]
