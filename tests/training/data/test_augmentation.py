import time
from random import Random

import pytest

from eigenname.spans import Span
from eigenname.text.sentences import Segmenter
from eigenname_training.data.augmentation import fragment, recased
from eigenname_training.data.batches import batches_of
from eigenname_training.data.composer import Composer
from eigenname_training.data.conventions import relabelled, retokenised, trimmed
from eigenname_training.data.examples import Example
from eigenname_training.data.names import Names
from eigenname_training.recipe import Augmentation, read_teacher_recipe
from tests.support import ROOT


def test_a_new_name_brings_its_inner_entities_and_moves_the_rest():
    club, city = Span(1, 3, "ORG"), Span(2, 3, "LOC")
    names = Names([Example(["Bei", "Real", "Madrid"], ([club], [city], [club]))])
    gold = Example(
        ["BMW", "baut", "deutsche"], ([Span(0, 1, "ORG"), Span(2, 3, "LOCderiv")], [], None)
    )
    assert names.replaced(gold, Random(0))[:2] == (
        ["Real", "Madrid", "baut", "deutsche"],
        ([(0, 2, "ORG"), (3, 4, "LOCderiv")], [(1, 2, "LOC")], None),
    )


def test_recasing_keeps_the_labels():
    example = Example(["Sie", "mag", "Ulm"], ([Span(2, 3, "LOC")],))
    shares = Augmentation(caseless=0.3, miscased=0.4)
    results = [recased(example, shares, Random(seed)) for seed in range(60)]
    assert {" ".join(result.tokens) for result in results} == {
        "Sie mag Ulm",
        "sie mag ulm",
        "Sie mag ulm",
        "Sie mag ULM",
    }
    assert all(result.spans == example.spans for result in results)


def test_batches_hold_every_sentence_once_and_one_length_each():
    examples = [Example(["x"] * length, ()) for length in [3, 5, 500] * 40]
    batches = batches_of(examples, 50)
    assert sorted(index for batch in batches for index in batch) == list(range(120))
    assert all(len({index % 3 for index in batch}) == 1 for batch in batches)


def test_a_fragment_never_cuts_an_entity():
    example = Example("Er sah Real Madrid siegen".split(), ([Span(2, 4, "ORG")], None))
    fragments = [fragment(example, Random(seed)) for seed in range(50)]
    assert {len(each.tokens) for each in fragments} >= {1, 2, 3, 4}
    for tokens, (spans, unlabelled), *_ in fragments:
        names = [["Real", "Madrid"]] if {"Real", "Madrid"} & set(tokens) else []
        assert ([tokens[start:end] for start, end, _ in spans], unlabelled) == (names, None)


def test_a_corpus_is_brought_into_line_with_the_model():
    spans = [Span(0, 2, "PER"), Span(2, 3, "LOC"), Span(3, 4, "MISC")]
    example = retokenised(
        Example(["Ida", "'s", "#Ulm", "$"], (spans,)), Segmenter.of("en").tokeniser
    )
    assert trimmed(example, ["'s", "#", "$"])[:2] == (
        ["Ida", "'s", "#", "Ulm", "$"],
        ([(0, 1, "PER"), (3, 4, "LOC")],),
    )


@pytest.mark.parametrize("language", ["de", "en"])
def test_templates_give_labelled_lines_that_follow_the_seed(language):
    recipe = read_teacher_recipe(ROOT / f"training/recipes/{language}-teacher.toml")
    spans = [Span(4, 5, "LOC"), Span(5, 6, "ORG")]
    source = Example("the table der Tisch Ulm BMW".split(), (spans,) * len(recipe.head_names()))
    composer = Composer(recipe, [source])
    first = [line for seed in range(300) for line in composer.lines(Random(seed))]
    time.sleep(1)  # composed dates and times must not move with the clock
    assert first == [line for seed in range(300) for line in composer.lines(Random(seed))]
    assert not {"{", "[", "|"} & {token for line in first for token in line.tokens}
    assert {span.label for line in first for span in line.spans[0]} == {"PER", "LOC", "ORG"}


def test_relabelling_changes_only_whole_names_of_the_first_head():
    inner = [Span(3, 4, "ORG")]
    example = Example(
        "Iran meets Air Iran".split(), ([Span(0, 1, "ORG"), Span(2, 4, "ORG")], inner)
    )
    assert relabelled(example, {"Iran": "LOC"}).spans == ([(0, 1, "LOC"), (2, 4, "ORG")], inner)
