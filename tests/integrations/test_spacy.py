import spacy

from tests.support import TEXT

ENTITIES = [
    ("Angela Merkel", "PER"),
    ("Köln", "LOC"),
    ("Toni Kroos", "PER"),
    ("Real Madrid", "ORG"),
]


def labelled(spans):
    return [(span.text, span.label_) for span in spans]


def pipeline(language="de"):
    nlp = spacy.blank(language)
    nlp.add_pipe("eigenname")  # found through the entry point
    return nlp


def test_sets_entities_and_a_span_group_with_the_nested_ones():
    doc = pipeline()(TEXT)
    assert labelled(doc.ents) == ENTITIES
    assert labelled(doc.spans["eigenname"]) == [*ENTITIES, ("Madrid", "LOC")]
    assert len(doc.spans["eigenname"].attrs["scores"]) == 5


def test_an_english_pipeline_gets_the_english_model():
    assert labelled(pipeline("en")("The German team won.").ents) == [("German", "MISC")]


def test_earlier_entities_stay():
    nlp = pipeline()
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "VIP", "pattern": "Merkel"}])
    assert labelled(nlp(TEXT).ents) == [("Merkel", "VIP"), *ENTITIES[1:]]


def test_survives_saving_and_two_processes(tmp_path):
    pipeline().to_disk(tmp_path)
    docs = list(spacy.load(tmp_path).pipe([TEXT, ""] * 10, n_process=2, batch_size=3))
    assert [labelled(doc.ents) for doc in docs] == [ENTITIES, []] * 10
    assert len(docs[-2].spans["eigenname"]) == 5
