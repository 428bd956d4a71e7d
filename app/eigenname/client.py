"""Calls an eigenname server, with the methods of a `Tagger`."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import msgspec
import requests
from requests.adapters import HTTPAdapter, Retry

from eigenname.batching import batched
from eigenname.entities import Entities, Entity, main_language, shifted
from eigenname.errors import ServiceError
from eigenname.inputs import listed_sentences, listed_texts
from eigenname.names.list_file import Names, checked_names
from eigenname.options import TOKENS_A_LIST, Options
from eigenname.text.pieces import Piece, pieces_of
from eigenname.text.sentences import Segmenter

_BYTES_AT_ONCE = 1 << 21  # far below the default limits: a retry then repeats little
_ENVELOPE_BYTES = 500


class Client:
    """Splits large inputs to fit the server's limits, and retries when it is busy or gone."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:5001",
        *,
        model: str | Sequence[str] | None = None,
        names: Names | None = None,
        api_key: str | None = None,
        retries: int = 6,
        timeout: float = 120.0,
    ) -> None:
        """Nothing is sent before the first call.

        Args:
            url: The server's address.
            model: A model's name, or a list of them. By default, the server's choice.
            names: As for `Tagger.load`. They are sent with each request.
            api_key: If the server asks for one.
            retries: How often to try again after 429, 503 or a dropped connection.
            timeout: Seconds to wait for a reply.
        """
        self._names = None if names is None else checked_names(names)
        self._envelope_bytes = _ENVELOPE_BYTES + len(json.dumps(self._names))
        self.url = url.rstrip("/")
        self._model, self._retries, self._timeout = model, retries, timeout
        self._session = requests.Session()
        if api_key:
            self._session.auth = ("", api_key)
        # Every call only reads, so a POST is safe to repeat.
        retry = Retry(
            retries,
            allowed_methods=None,
            status_forcelist=(429, 503),
            backoff_factor=0.25,
            raise_on_status=False,
        )
        self._session.mount(self.url, HTTPAdapter(max_retries=retry))

    def tag_tokens(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """For each of the `sentences`, which are lists of tokens, a label for each token."""
        results = self._results("tokens", listed_sentences(sentences), len, Options())
        return [result["labels"] for result in results]

    def tag_texts(
        self, texts: Iterable[str], *, min_score: float = 0.0, labels: Iterable[str] | None = None
    ) -> list[Entities]:
        """For each text, the list of its entities, which also has the text's `language`.

        Args:
            texts: Strings of any length. They never affect each other.
            min_score: Leaves out entities with a lower score.
            labels: Keeps only these classes.
        """
        options = Options.of(min_score, labels)
        split = [
            [part for piece in pieces_of(text) for part in self._fitted(piece)]
            for text in listed_texts(texts)
        ]
        sent = [piece.text for pieces in split for piece in pieces]
        results = self._results("texts", sent, self._most_tokens, options)
        return [_joined(list(zip(pieces, results, strict=False))) for pieces in split]

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _server(self) -> Any:
        return self._call("GET", "/v1/models")

    def _most_tokens(self, text: str) -> int:
        """No text has more tokens than characters. They are counted only where that is too many."""
        if len(text) <= self._server["limits"]["max_tokens"]:
            return len(text)
        return max(len(Segmenter.of(code).tokeniser.tokenise(text).words) for code in ("de", "en"))

    def _share[Item](self, item: Item, tokens: Callable[[Item], int]) -> float:
        """How much of one request an item takes, by whichever limit is nearer."""
        limits = self._server["limits"]
        room = max(min(limits["max_body"] - self._envelope_bytes, _BYTES_AT_ONCE), 1)
        share: float = max(
            (len(json.dumps(item)) + 2) / room,
            max(tokens(item), TOKENS_A_LIST) / limits["max_tokens"],
        )
        return share

    def _fitted(self, piece: Piece) -> Iterator[Piece]:
        """The piece or, for a server with very low limits, its halves between sentences."""
        offset, text = piece
        if self._share(text, self._most_tokens) > 1:
            tokens, bounds = Segmenter.of("de").segment(text)
            if len(bounds) > 2:
                middle = tokens.starts[bounds[len(bounds) // 2]]
                yield from self._fitted(Piece(offset, text[:middle]))
                yield from self._fitted(Piece(offset + middle, text[middle:]))
                return
        yield piece

    def _results[Item](
        self, key: str, items: Sequence[Item], tokens: Callable[[Item], int], options: Options
    ) -> Iterator[Any]:
        labels = None if options.labels is None else sorted(options.labels)
        asked = {
            "model": self._model,
            "names": self._names,
            "min_score": options.min_score,
            "labels": labels,
        }
        body = {name: value for name, value in asked.items() if value is not None}
        for batch in batched(items, lambda item: self._share(item, tokens), 1):
            yield from self._call("POST", "/v1/entities", body | {key: batch})["results"]

    def _call(self, method: str, path: str, body: object = None) -> Any:
        url = self.url + path
        try:
            reply = self._send(method, url, body)
            content = reply.json()
        except requests.JSONDecodeError as error:
            raise ServiceError(f"{url} answered {reply.status_code}, and not in JSON.") from error
        except requests.RequestException as error:
            raise ServiceError(f"Could not reach {url}: {error}") from error
        if not reply.ok:
            reason = content.get("errors", content) if isinstance(content, dict) else content
            raise ServiceError(f"{url} answered {reply.status_code}: {reason}")
        return content

    def _send(self, method: str, url: str, body: object) -> requests.Response:
        # urllib3 retries until a reply's headers have come, but not a body that breaks off.
        for _ in range(self._retries):
            with suppress(requests.exceptions.ChunkedEncodingError):
                return self._session.request(method, url, json=body, timeout=self._timeout)
        return self._session.request(method, url, json=body, timeout=self._timeout)


def _joined(results: Sequence[tuple[Piece, Any]]) -> Entities:
    """The result for a whole text, from the server's for each piece."""
    entities = (
        shifted(entity, piece.offset.__add__)
        for piece, result in results
        for entity in msgspec.convert(result["entities"], list[Entity])
    )
    return Entities(entities, main_language((r["language"], len(p.text)) for p, r in results))
