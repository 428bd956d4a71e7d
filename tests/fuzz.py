"""What must hold for any bytes. The tests feed these with Hypothesis, and this script with atheris:

pip install atheris && python -m tests.fuzz requests -max_total_time=60    # or: readers
"""

import sys
import tempfile
from functools import cache
from pathlib import Path

ROUTES = ["/api", "/v1/entities", "/", "/label-studio/germeval/predict"]
SEEDS = {
    "requests": [
        b'\0{"meta":{"model":"conll.h5"},"data":{"sentences":["In Ulm."],"tokens":[["a"]]}}',
        b'\1{"texts":["\\ud83c\\udf89 Ulm"],"min_score":0.5,"labels":["LOC"],"offsets":"utf-16"}',
        b'\2{"inputs":"In Ulm","parameters":{"aggregation_strategy":"none"}}',
        b'\3{"tasks":[{"data":{"t":"In Ulm"}}],"label_config":"<View><Text name=\'t\' value=\'$t\''
        b"/><Labels name='l' toName='t'><Label value='LOC'/></Labels></View>\"}",
    ],
    "readers": [
        b"\0# a = b\n1\tUlm\tB-LOC\tO\n\n-DOCSTART- O\n",
        b'\1{"text":"In Ulm","label":[[3,6,"LOC"]]}',
        b'\1[{"data":{"t":"Ulm"},"annotations":[{"result":[{"type":"labels","value":'
        b'{"start":0,"end":3,"labels":["LOC"],"text":"Ulm"}}]}]}]',
    ],
}


@cache
def _client():
    from eigenname.service.application import create_app
    from eigenname.service.settings import Settings

    return create_app(Settings(model=("germeval", "conll"))).test_client()


def post_any(route, body):
    reply = _client().post(route, data=body, content_type="application/json")
    assert reply.status_code == 200 or (reply.status_code == 400 and reply.json["errors"])
    assert reply.data.isascii()


def read_any(path, content):
    from eigenname import InputError
    from eigenname.corpora.corpus import read_corpus

    path.write_bytes(content)
    try:
        corpus = read_corpus(path, language="de")
        spans = corpus.spans()
    except InputError as error:
        message = str(error)
    else:
        message = path.name
        for tokens, sentence in zip(corpus.sentences, spans, strict=True):
            assert tokens
            assert all(0 <= start < end <= len(tokens) for start, end, _ in sentence)
    assert path.name in message


def main(target, *options):
    import atheris

    # Numba cannot compile instrumented functions, so the kernels are imported first.

    with atheris.instrument_imports(include=["eigenname", "marshmallow"]):
        import eigenname.service.application  # noqa: F401

    def one(data):
        if data and target == "requests":
            post_any(ROUTES[data[0] % len(ROUTES)], data[1:])
        elif data:
            read_any(Path(folder, ["a.conll", "a.jsonl"][data[0] % 2]), data[1:])

    folder, seeds = tempfile.mkdtemp(), tempfile.mkdtemp()
    for index, seed in enumerate(SEEDS[target]):
        Path(seeds, str(index)).write_bytes(seed)
    atheris.Setup([sys.argv[0], seeds, "-seed=1", *options], one)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
