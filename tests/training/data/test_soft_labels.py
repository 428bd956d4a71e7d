import numpy as np
import pytest

from eigenname import InputError
from eigenname.spans import Span
from eigenname_training.data.examples import Example, Rival, excerpt
from eigenname_training.data.silver import read_silver, silver_line
from eigenname_training.data.soft_labels import soft_labels

HEADS = {"outer": ["LOC", "ORG"], "inner": ["LOC"]}
CITY = [Span(0, 2, "LOC")]


def learnt(*rivals):
    """For "New York": the outer head's O, B-LOC, I-LOC, B-ORG and I-ORG."""
    example = Example(["New", "York"], (CITY, None), rivals=([Rival(*r) for r in rivals], []))
    labels = soft_labels([example], HEADS)[0]
    assert not labels[:, 5:].any()
    return labels[:, :5]


def test_a_spans_label_keeps_what_its_rivals_leave():
    found = learnt((0, "B-ORG", 0.3), (1, "I-ORG", 0.3), (1, "O", 0.1))
    assert np.allclose(found, [[0, 0.7, 0, 0.3, 0], [0.1, 0, 0.6, 0, 0.3]])


def test_a_rival_of_an_unknown_class_changes_nothing():
    assert learnt((0, "B-LAW", 0.3)).tolist() == [[0, 1, 0, 0, 0], [0, 0, 1, 0, 0]]


def test_soft_labels_are_valid_bio_and_sum_to_one_whatever_the_rivals():
    found = learnt((0, "O", 0.6), (0, "I-ORG", 0.6))
    assert np.allclose(found, [[0.5, 0, 0, 0.5, 0], [0, 1, 0, 0, 0]])


def test_an_excerpt_has_no_rivals_at_the_places_of_the_whole():
    example = Example(["in", "Ulm"], ([], []), rivals=([Rival(0, "B-LOC", 0.4)], []))
    assert soft_labels([excerpt(example, 1, 2)], HEADS)[0, 0, 0] == 1


def test_silver_data_is_read_as_it_was_written(tmp_path):
    rivals = [Rival(1, "O", 0.25)]
    lines = [silver_line(["New", "York"], {"outer": (CITY, each)}) for each in (rivals, [])]
    (tmp_path / "a.jsonl").write_text("".join(lines))
    unsure, sure = read_silver(tmp_path / "a.jsonl", list(HEADS))
    assert sure == Example(("New", "York"), (tuple(CITY), None))
    assert unsure == sure._replace(rivals=(tuple(rivals), ()))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ('"outer": [[0, 2, "LOC"]]', "a span beyond"),
        ('"outer": [], "outer:rivals": [[1, "O", 0.5]]', "a rival beyond"),
        ('"outer:rivals": [[0, "O", 0.5]]', "a head without spans"),
        ('"outer": [], "outer:rivals": [[0, "O", 50]]', "<= 1"),
    ],
)
def test_a_faulty_line_of_silver_data_is_named(fields, cause, tmp_path):
    (tmp_path / "a.jsonl").write_text(f'\n{{"tokens": ["Ulm"], {fields}}}')
    with pytest.raises(InputError, match=rf"a\.jsonl:2: .*{cause}"):
        list(read_silver(tmp_path / "a.jsonl", list(HEADS)))
