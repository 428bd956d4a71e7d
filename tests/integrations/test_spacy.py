import pytest
import spacy
from spacy.training import Example

from eigenname import InputError
from tests.support import TEXT, TINY

ENTITIES = [
    ("Angela Merkel", "PER"),
    ("Köln", "LOC"),
    ("Toni Kroos", "PER"),
    ("Real Madrid", "ORG"),
]


def labelled(spans):
    return [(span.text, span.label_) for span in spans]


def pipeline(language="de", model=TINY):
    nlp = spacy.blank(language)
    nlp.add_pipe(
        "eigenname", config={"model": model and str(model)}
    )  # found through the entry point
    return nlp


def test_sets_entities_and_a_span_group_with_the_nested_ones():
    doc = pipeline()(TEXT)
    assert labelled(doc.ents) == ENTITIES
    assert labelled(doc.spans["eigenname"]) == [*ENTITIES, ("Madrid", "LOC")]
    assert len(doc.spans["eigenname"].attrs["scores"]) == 5


def test_an_english_pipeline_gets_the_english_model():
    assert labelled(pipeline("en", None)("The German team won.").ents) == [("German", "MISC")]


def test_earlier_entities_stay():
    nlp = pipeline()
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "VIP", "pattern": "Merkel"}])
    assert labelled(nlp(TEXT).ents) == [("Merkel", "VIP"), *ENTITIES[1:]]


def test_survives_saving_and_two_processes(tmp_path):
    pipeline().to_disk(tmp_path)
    docs = list(spacy.load(tmp_path).pipe([TEXT, ""] * 10, n_process=2, batch_size=3))
    assert [labelled(doc.ents) for doc in docs] == [ENTITIES, []] * 10
    assert len(docs[-2].spans["eigenname"]) == 5


def test_a_blocked_token_gets_no_entity_and_stays_blocked():
    nlp = pipeline()
    doc = nlp.make_doc(TEXT)
    doc.set_ents([], blocked=[doc[1:2]], default="missing")
    doc = nlp(doc)
    assert labelled(doc.ents) == ENTITIES[1:]
    assert (doc[1].ent_iob_, doc[2].ent_iob_) == ("B", "O")


def test_evaluate_scores_the_entities():
    nlp = pipeline()
    example = Example.from_dict(nlp.make_doc(TEXT), {"entities": [(0, 13, "PER")]})
    assert nlp.evaluate([example])["ents_f"] == 0.4


def test_a_name_list_is_saved_with_the_pipeline(tmp_path):
    nlp = spacy.blank("de")
    names = {"Velora e.V.": "CLUB", "Roth & Co": "FIRM", "Köln": "O"}
    nlp.add_pipe("eigenname", config={"model": str(TINY), "names": names})
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)("Micha besucht Köln. Wer kennt Velora e.V. und Roth & Co?")
    assert [span.label_ for span in doc.ents] == ["PER", "CLUB", "FIRM"]
    nlp.replace_pipe("eigenname", "eigenname", config={"model": str(TINY), "names": {"#U": "X"}})
    with pytest.raises(InputError, match="as a CSV file"):
        nlp.to_disk(tmp_path)
