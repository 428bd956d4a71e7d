"""Reads the labels of another model, in any scheme, as BIO."""

import numpy as np

from eigenname.arrays import Floats, Ints
from eigenname.decoding.crf import FORBIDDEN
from eigenname.spans import OUTSIDE


def as_bio(label: str) -> str:
    if label == OUTSIDE:
        return label
    return f"{'B' if label[0] in 'BSU' else 'I'}-{label[2:]}"


def with_beginnings(log_probabilities: Floats, offsets: Ints) -> Floats:
    """[tokens, labels], with a B- for each entity even from a model that begins them with I-.

    Only its output gives such a model away: IOB1 has the same labels as BIO.
    """
    probabilities = np.exp(log_probabilities)
    begin, inside = probabilities[:, 1::2], probabilities[:, 2::2]
    class_before = np.roll(begin + inside, 1, axis=0)
    class_before[offsets[:-1]] = 0
    unopened = inside * (1 - class_before.clip(max=1))
    if unopened.sum() <= begin.sum():
        return log_probabilities
    begin += unopened
    inside -= unopened
    with np.errstate(divide="ignore"):
        return np.log(probabilities).clip(min=FORBIDDEN)
