"""A transformer with one linear head for each label set, on each word's first subword."""

import hashlib
import re
import sys
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from transformers import (
    AutoConfig,
    AutoModelForTokenClassification,
    AutoTokenizer,
    BertConfig,
    PretrainedConfig,
)
from transformers.utils.logging import disable_progress_bar

from eigenname.decoding.bio import bio_labels
from eigenname.decoding.crf import FORBIDDEN
from eigenname.errors import ModelError
from eigenname.spans import OUTSIDE
from eigenname_training.teachers.quantising import quantise
from eigenname_training.teachers.schemes import as_bio

_LABEL = re.compile(r"O|[BIESLU]-\S+")
_SUBWORDS_A_WORD = 8  # the rest of a web address or a key says nothing about its class


class Subwords(NamedTuple):
    """A sentence, as the transformer spells it."""

    ids: list[int]  # with a closing separator
    firsts: list[int]  # where each word begins in `ids`


Passage = Sequence[Subwords]  # consecutive sentences, which are each other's context


class Teacher:
    def __init__(self, source: str, config: PretrainedConfig) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        # cuDNN's attention plans anew for each shape, and can turn the weights into NaN.
        torch.backends.cuda.enable_cudnn_sdp(False)
        with _loading(source):
            self.model = AutoModelForTokenClassification.from_pretrained(
                source, config=config, ignore_mismatched_sizes=True
            )
            self.tokenizer = AutoTokenizer.from_pretrained(
                source, config=config, add_prefix_space=True
            )
        self.model.to(self.device)
        self.language: str | None = config.eigenname["language"]
        self.heads: dict[str, list[str]] = dict(config.eigenname["heads"])
        # One that learnt from single sentences would be misled by their neighbours.
        self.reads_context: bool = config.eigenname.get("context", False)
        # RoBERTa reserves two positions, and the opening token takes one.
        self.most_subwords: int = config.max_position_embeddings - 3
        self._to_bio: torch.Tensor | None = None
        self._has_bfloat16 = self.device == "cuda" or any(
            torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")
        )

    @classmethod
    def untrained(cls, source: str, language: str, heads: Mapping[str, Sequence[str]]) -> Self:
        config = _config(source)
        # The heads lie side by side in the one classifier, so the folder is a standard one.
        labels = [f"{name}:{label}" for name in heads for label in bio_labels(heads[name])]
        config.id2label = dict(enumerate(labels))
        config.label2id = {label: index for index, label in enumerate(labels)}
        config.eigenname = {"language": language, "heads": list(heads.items()), "context": True}
        return cls(source, config)

    @classmethod
    def load(cls, source: str, *, head: str) -> Self:
        """Open a folder that `teach` wrote, or any Hugging Face token-classification model.

        Such a model gets one head called `head`.
        """
        config = _config(source)
        if hasattr(config, "eigenname"):
            return cls(source, config)
        labels = [config.id2label[index] for index in range(config.num_labels)]
        if OUTSIDE not in labels or not all(_LABEL.fullmatch(label) for label in labels):
            raise ModelError(
                f"{source} is no teacher: its labels are not like O, B-PER and I-PER. "
                "Fine-tune it with `eigenname teach`."
            )
        classes = sorted({label[2:] for label in labels if label != OUTSIDE})
        config.eigenname = {"language": None, "heads": [(head, classes)]}
        teacher = cls(source, config)
        # [its labels, ours]: 0 where one stands for the other.
        ours = bio_labels(classes)
        same = [[own == as_bio(label) for own in ours] for label in labels]
        teacher._to_bio = torch.tensor(same, device=teacher.device).log().clamp(min=FORBIDDEN)
        return teacher

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def fingerprint(self) -> str:
        """Changes with the heads, and whenever the model is trained."""
        output = list(self.model.parameters())[-2].detach().float().cpu().numpy()
        return f"{self.heads} {hashlib.sha256(output.tobytes()).hexdigest()}"

    def fits(self, tokens: Sequence[str]) -> bool:
        is_short = len(tokens) * _SUBWORDS_A_WORD < self.most_subwords
        return is_short or len(self.subwords([tokens])[0].ids) <= self.most_subwords

    def subwords(self, sentences: Sequence[Sequence[str]]) -> list[Subwords]:
        words = list(dict.fromkeys(chain.from_iterable(sentences)))
        spelt = self.tokenizer(words, add_special_tokens=False, verbose=False)["input_ids"]
        spellings = dict(zip(words, spelt, strict=True))
        result = []
        for tokens in sentences:
            sentence = Subwords([], [])
            for token in tokens:
                sentence.firsts.append(len(sentence.ids))
                ids = spellings[token] or [self.tokenizer.unk_token_id]
                sentence.ids.extend(ids[:_SUBWORDS_A_WORD])
            sentence.ids.append(self.tokenizer.sep_token_id)
            result.append(sentence)
        return result

    def log_probabilities(self, passages: Sequence[Passage]) -> list[torch.Tensor]:
        """For each head, [words of all passages, labels]."""
        inputs, rows, places = [], [], []
        for row, passage in enumerate(passages):
            ids = [self.tokenizer.cls_token_id]
            for sentence in passage:
                places += [len(ids) + first for first in sentence.firsts]
                rows += [row] * len(sentence.firsts)
                ids += sentence.ids
            inputs.append(ids)
        batch = self.tokenizer.pad({"input_ids": inputs}, return_tensors="pt", verbose=False)
        with torch.autocast(self.device, torch.bfloat16, enabled=self._has_bfloat16):
            logits = self.model(**batch.to(self.device)).logits[rows, places].float()
        if self._to_bio is not None:
            logits = (logits[:, :, None] + self._to_bio).logsumexp(1)
        sizes = [len(bio_labels(classes)) for classes in self.heads.values()]
        return [head.log_softmax(-1) for head in logits.split(sizes, -1)]

    def quantise(self) -> None:
        """Use 16 bits on a GPU and 8 on a CPU, for labelling. It can then no longer be trained."""
        if self.device == "cuda":
            self.model.bfloat16()
        else:
            self._has_bfloat16 = False
            quantise(self.model.base_model)


def _config(source: str) -> Any:
    with _loading(source):
        stated, _ = PretrainedConfig.get_config_dict(source)
        # Early BERT models, such as deepset's, name their architecture but not their type.
        if "model_type" not in stated and stated.get("architectures", [""])[0].startswith("Bert"):
            return BertConfig.from_dict(stated)
        return AutoConfig.from_pretrained(source)


@contextmanager
def _loading(source: str) -> Generator[None]:
    if not sys.stderr.isatty():
        disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise ModelError(f"Cannot load {source}: {error}") from error
