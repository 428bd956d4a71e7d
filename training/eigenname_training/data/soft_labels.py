"""Turns spans and their rivals into the probabilities that the network is to learn."""

from collections.abc import Mapping, Sequence

import numpy as np

from eigenname.arrays import Floats
from eigenname.decoding.bio import bio_labels
from eigenname_training.data.examples import Example, label_ids


def soft_labels(batch: Sequence[Example], heads: Mapping[str, Sequence[str]]) -> Floats:
    """[batch, time, the labels of all heads], and zero for a head that has no labels."""
    ids = np.stack([label_ids(example, heads) for example in batch])
    by_head = []
    for head, labels in enumerate(map(bio_labels, heads.values())):
        is_chosen = ids[:, :, head, None] == np.arange(len(labels))
        rivals = np.zeros(is_chosen.shape, np.float32)
        for row, example in enumerate(batch):
            for token, label, probability in example.rivals[head] if example.rivals else ():
                if label in labels:  # a head has no class that only rivals have
                    rivals[row, token, labels.index(label)] = probability
        doubt = rivals.sum(axis=2, keepdims=True)
        by_head.append(_valid((rivals + is_chosen * (1 - doubt).clip(min=0)) / doubt.clip(min=1)))
    return np.concatenate(by_head, axis=2)


def _valid(probabilities: Floats) -> Floats:
    """Rounding can make an I- likelier than its class was a token before. The excess is a B-."""
    begin, inside = probabilities[:, :, 1::2], probabilities[:, :, 2::2]
    class_before = np.pad((begin + inside)[:, :-1], [(0, 0), (1, 0), (0, 0)])
    excess = (inside - class_before).clip(min=0)
    begin += excess
    inside -= excess
    return probabilities
