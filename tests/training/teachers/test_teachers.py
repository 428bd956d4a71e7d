import json
from math import log

import pytest

from eigenname import EigennameError, InputError, ModelError
from eigenname_training.data.silver import read_silver
from eigenname_training.data.texts import read_texts
from eigenname_training.recipe import read_teacher_recipe
from tests.support import FRAMES, PEOPLE, PLACES, eigenname, long_text, module, write_columns

torch, transformers = module("torch"), module("transformers")

from eigenname_training.teachers import fine_tuning, labelling  # noqa: E402
from eigenname_training.teachers.ensemble import ensemble_labels  # noqa: E402
from eigenname_training.teachers.teacher import Teacher  # noqa: E402

WORDS = sorted({word for phrase in FRAMES + PEOPLE + PLACES for word in phrase.split()} - {"Bonn"})
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "Bo", "##nn", *WORDS]


def saved_bert(folder, labels=None, bias=None):
    """With `labels`, a classifier that gives every word the scores in `bias`."""
    vocabulary = {piece: index for index, piece in enumerate(PIECES)}
    transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1}
    config = transformers.BertConfig(vocab_size=len(PIECES), num_attention_heads=2, **sizes)
    torch.manual_seed(0)
    if labels:
        config.id2label = dict(enumerate(labels))
        model = transformers.BertForTokenClassification(config)
        model.classifier.weight.data.zero_()
        model.classifier.bias.data = torch.tensor(bias, dtype=torch.float32)
    else:
        model = transformers.BertModel(config)
        model.embeddings.word_embeddings.weight.data *= (
            20  # as if pretrained, since they stay fixed
        )
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    """Saved as gbert-base is, without its type."""
    folder = tmp_path_factory.mktemp("bert")
    saved_bert(folder)
    config = json.loads((folder / "config.json").read_text())
    del config["model_type"]
    (folder / "config.json").write_text(json.dumps(config))
    return folder


@pytest.fixture(scope="module")
def teacher(toy, bert, tmp_path_factory):
    out = tmp_path_factory.mktemp("teacher") / "teacher"
    schedule = ["--epochs", 12, "--learning-rate", 0.01, "--batch-size", 8]
    result = eigenname(
        "teach", toy / "recipe.toml", "--data", toy, "--encoder", bert, "--out", out, *schedule
    )
    assert "%|" not in result.stderr  # no progress bar in a log
    assert list(out.parent.iterdir()) == [out]
    return out


def test_a_teacher_labels_documents_as_tag_texts_divides_them(teacher, tmp_path):
    tested = "Wer kennt Lena und wer kennt sie eigentlich nicht ?"
    write_columns(tmp_path / "test.conll", [[(word, "O") for word in tested.split()]])
    texts = [
        "In **Bonn** arbeitet Anna Vogel.\n- Greta",
        f"{tested} In Bonn arbeitet Anna Vogel.",
        "x " * 81,
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    output = ["--avoid", "test.conll", "--out", "silver.jsonl.xz"]
    counts = eigenname("label", "a.jsonl", "--teacher", teacher, *output, cwd=tmp_path).stdout
    assert [example[:2] for example in read_silver(tmp_path / "silver.jsonl.xz", ["toy"])] == [
        (("In", "Bonn", "arbeitet", "Anna", "Vogel", "."), (((1, 2, "LOC"), (3, 5, "PER")),)),
        (("Greta",), (((0, 1, "PER"),),)),
    ]
    assert "2 labelled, 1 like those to avoid, 1 repeated, 1 too long" in counts


def test_a_file_to_avoid_may_have_nested_spans(teacher, tmp_path):
    text = "Anna Vogel arbeitet seit Jahren an der Universität Bonn."
    spans = [[39, 55, "ORG"], [51, 55, "LOC"]]
    (tmp_path / "dev.jsonl").write_text(json.dumps({"text": text, "spans": spans}))
    (tmp_path / "a.txt").write_text(f"{text} Greta wohnt in Ulm.")
    output = ["--avoid", "dev.jsonl", "--out", "silver.jsonl"]
    counts = eigenname("label", "a.txt", "--teacher", teacher, *output, cwd=tmp_path).stdout
    assert "1 labelled, 1 like those to avoid" in counts


def test_silver_data_is_labelled_anew_with_its_tokens_unchanged(teacher, tmp_path):
    tokens = ["In", "Bonn", "arbeitet", "Anna", "Vogel", ".", "?!"]
    (tmp_path / "old.jsonl").write_text(json.dumps({"tokens": tokens, "toy": [[0, 1, "PER"]]}))
    eigenname("label", "old.jsonl", "--teacher", teacher, "--out", "new.jsonl", cwd=tmp_path)
    line = json.loads((tmp_path / "new.jsonl").read_text())
    assert (line["tokens"], line["toy"][:2]) == (tokens, [[1, 2, "LOC"], [3, 5, "PER"]])


def test_a_text_goes_before_tokens_and_a_line_with_neither_is_named(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Ulm", "tokens": 1}\n{"body": "Ulm"}')
    texts = read_texts(str(tmp_path / "a.jsonl"))
    assert next(texts) == (1, "Ulm")
    with pytest.raises(InputError, match=r"a\.jsonl:2: .* `text`"):
        next(texts)


def test_an_ensemble_of_hugging_face_models_agrees_on_what_neither_prefers(tmp_path):
    first = saved_bert(tmp_path / "a", ["O", "B-PER", "B-LOC", "B-ORG"], [0, 5, -5, 4])
    second = saved_bert(tmp_path / "b", ["S-LOC", "S-ORG", "S-PER", "O"], [5, 4, -5, 0])
    teachers = [Teacher.load(source, head="mine") for source in (first, second)]
    labels = [
        ensemble_labels(chosen, [[["Ulm"]]]).spans["mine"][0][0].label
        for chosen in (teachers[:1], teachers[1:], teachers)
    ]
    assert labels == ["PER", "LOC", "ORG"]


def test_labelling_keeps_the_labels_that_the_teacher_thought_possible(tmp_path):
    shares = [0.05, 0.645, 0.3, 0.005]
    unsure = saved_bert(tmp_path / "a", ["O", "B-LOC", "B-ORG", "B-PER"], list(map(log, shares)))
    (tmp_path / "a.txt").write_text("Ulm")
    options = {"head": "mine", "avoid": [], "encoding": "utf-8"}
    labelling.label_files([str(tmp_path / "a.txt")], [unsure], tmp_path / "out.jsonl", **options)
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {
        "tokens": ["Ulm"],
        "mine": [[0, 1, "LOC"]],
        "mine:rivals": [[0, "O", 0.05], [0, "B-ORG", 0.3]],
    }


@pytest.mark.parametrize(
    ("labels", "bias"),
    [
        pytest.param(["O", "I-PER"], [0, 9], id="IO"),
        pytest.param(["O", "I-PER", "B-PER"], [0, 9, -3], id="IOB1"),
        pytest.param(["O", "I-PER", "E-PER"], [0, 9, 9], id="IOE"),
    ],
)
def test_a_teacher_may_begin_its_entities_with_an_inside_label(labels, bias, tmp_path):
    teacher = Teacher.load(saved_bert(tmp_path, labels, bias), head="mine")
    spans, rivals = ensemble_labels([teacher], [[["Anna", "Vogel"], ["Greta"]]])
    assert spans == {"mine": [[(0, 2, "PER")], [(0, 1, "PER")]]}
    assert rivals == {"mine": [[], []]}


def test_a_model_that_finds_no_entities_is_no_teacher(bert):
    with pytest.raises(ModelError, match="is no teacher"):
        Teacher.load(str(bert), head="mine")


def test_a_teacher_that_diverges_is_not_saved(toy, bert, tmp_path):
    recipe = read_teacher_recipe(toy / "recipe.toml")
    schedule = fine_tuning.Schedule(1, 1e30, 8, None, 1)
    with pytest.raises(EigennameError, match="diverged"):
        fine_tuning.fine_tune(recipe, str(bert), schedule, root=toy, out=tmp_path / "teacher")
    assert not (tmp_path / "teacher").exists()


def test_an_interrupted_teacher_resumes_to_the_same_weights(toy, bert, tmp_path, monkeypatch):
    def teach(name):
        recipe, schedule = (
            read_teacher_recipe(toy / "recipe.toml"),
            fine_tuning.Schedule(2, 0.01, 8, None, 1),
        )
        fine_tuning.fine_tune(recipe, str(bert), schedule, root=toy, out=tmp_path / name)
        return (tmp_path / name / "model.safetensors").read_bytes()

    def save_and_stop(checkpoint, *place, save=fine_tuning._Checkpoint.save):
        save(checkpoint, *place)
        saves.append(place)
        if place == (1, 3) and saves.count(place) == 1:
            raise KeyboardInterrupt

    whole, saves = teach("whole"), []
    monkeypatch.setattr(fine_tuning, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    monkeypatch.setattr(fine_tuning._Checkpoint, "save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        teach("stopped")
    assert teach("stopped") == whole
    assert saves.count((1, 2)) == 1


def test_interrupted_labelling_does_not_label_a_batch_again(teacher, tmp_path, monkeypatch):
    def label(name):
        files = [str(tmp_path / "a.jsonl")]
        labelling.label_files(
            files, [str(teacher)], tmp_path / name, head="", avoid=[], encoding="utf-8"
        )
        return (tmp_path / name).read_text()

    def stop_at_the_third(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return ensemble_labels(*arguments)

    lines = (json.dumps({"text": long_text(3, seed)}) for seed in range(5))
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    monkeypatch.setattr(labelling, "_TOKENS_AT_ONCE", {"cpu": 1, "cuda": 1})
    whole, calls = label("whole.jsonl"), []
    monkeypatch.setattr(labelling, "ensemble_labels", stop_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        label("stopped.jsonl")
    assert not (tmp_path / "stopped.jsonl").exists()
    assert (label("stopped.jsonl"), len(calls)) == (whole, 5 + 1)
