"""Turns a DataFrame's column of texts into a table of entities. Imports neither library itself."""

import sys
from collections.abc import Callable
from typing import Any

from eigenname.entities import Entities, with_inside
from eigenname.errors import InputError

_COLUMNS = {
    "text": str,
    "label": str,
    "start": int,
    "end": int,
    "score": float,
    "name": str,
    "inside": str,
    "language": str,
}


def entity_table(column: Any, tag: Callable[[list[str]], list[Entities]]) -> Any:
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(column, pandas.Series):
        column = column.dropna()
        rows = _rows(column.tolist(), column.index, tag)
        index = column.index[[row[0] for row in rows]]
        types = {name: "string" if kind is str else kind for name, kind in _COLUMNS.items()}
        return pandas.DataFrame([row[1:] for row in rows], index, list(_COLUMNS)).astype(types)
    if polars and isinstance(column, polars.Series):
        texts = ["" if text is None else text for text in column.to_list()]
        rows = _rows(texts, range(len(texts)), tag)
        return polars.DataFrame(rows, {"row": int} | _COLUMNS, orient="row")
    raise InputError(f"Expected one column of a DataFrame, not {type(column).__name__}.")


def _rows(
    texts: list[Any], index: Any, tag: Callable[[list[str]], list[Entities]]
) -> list[tuple[Any, ...]]:
    for label, text in zip(index, texts, strict=True):
        if not isinstance(text, str):
            raise InputError(f"Row {label} of the column is {type(text).__name__}, not str.")
    return [
        (row, e.text, e.label, e.start, e.end, e.score, e.name, inside, entities.language)
        for row, entities in enumerate(tag(texts))
        for e, inside in with_inside(entities)
    ]
