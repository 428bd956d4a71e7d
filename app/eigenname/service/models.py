"""The models that a service has loaded."""

from collections.abc import Mapping, Sequence
from reprlib import repr as short_repr

from werkzeug.exceptions import BadRequest

from eigenname.errors import ModelError
from eigenname.names.list_file import checked_names
from eigenname.names.lists import NameList
from eigenname.network.folder import is_shipped, shipped
from eigenname.options import AUTO, Options
from eigenname.tagging.tagger import AUTO_MODELS, Tagger
from eigenname.text.pieces import Piece


class Models:
    def __init__(self, wanted: Sequence[str], list_file: str | None = None) -> None:
        """`auto` brings the two models that it chooses from."""
        self._lists = [NameList(checked_names(list_file))] if list_file else []
        names = list(dict.fromkeys(wanted or [AUTO, *shipped()]))
        if AUTO in names and is_shipped(AUTO):
            names = list(dict.fromkeys([*names, *AUTO_MODELS.values()]))
        self.taggers: dict[str, Tagger] = {}
        encoders: dict[object, Tagger] = {}
        for model in (name for name in names if name != AUTO):
            key = shipped()[model] if is_shipped(model) else model
            if key not in encoders:
                encoders[key] = Tagger.load(model, threads=1)
            for name in [model] if is_shipped(model) else encoders[key].siblings:
                if name in self.taggers or (name == AUTO and AUTO in names):
                    raise ModelError(f"Two of the models to serve are called {name!r}.")
                self.taggers[name] = encoders[key].sibling(name)
        for tagger in encoders.values():  # one more kernel, which no request should wait for
            list(tagger.stream_pieces([Piece(0, ".")], Options(watched=frozenset())))
        self.default = AUTO if names[0] == AUTO else next(iter(self.taggers))
        if AUTO in names:
            opened = {name: tagger.models[0] for name, tagger in self.taggers.items()}
            self.taggers = {AUTO: Tagger.choosing(opened, threads=1)} | self.taggers
        self.taggers = {name: each.with_lists(self._lists) for name, each in self.taggers.items()}

    def get(self, model: str | list[str] | None, names: Mapping[str, str] | None = None) -> Tagger:
        """A request's `names` go before the server's own, in a tagger for that request alone."""
        if isinstance(model, list):
            parts = list(dict.fromkeys(map(self._named, dict.fromkeys(model))))
            tagger = Tagger.combining(parts).with_lists(self._lists)
        else:
            tagger = self._named(self.default if model is None else model)
        return (
            tagger.with_lists([NameList(checked_names(names)), *self._lists]) if names else tagger
        )

    def _named(self, name: str) -> Tagger:
        """Only ever a key: a name from a request never reaches the file system."""
        tagger = self.taggers.get(name) or self.taggers.get(name.removesuffix(".h5"))
        if tagger is None:
            raise BadRequest(
                f"model: there is no {short_repr(name)}. Choose from {', '.join(self.taggers)}."
            )
        return tagger
