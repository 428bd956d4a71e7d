"""Writes tagged items for people: in a terminal's colours, or as a page."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain

import click

from eigenname.documents.tagged import Tagged
from eigenname.documents.writers import Writer
from eigenname.entities import both_levels
from eigenname.highlighting import Colours, Html, heading, legend, page_head
from eigenname.reading.items import TextPiece


class Terminal(Writer):
    def __init__(self, *, with_places: bool) -> None:
        self._with_places = with_places

    def render(self, tagged: Tagged) -> str:
        (offset, text), entities = tagged.in_characters()
        style, place = Colours(), tagged.item.place
        shown = style.highlight(text.replace("\f", "\n"), entities, offset)
        if not isinstance(tagged.item, TextPiece):
            shown += "\n"
        if not offset and (self._with_places or place.part or place.column):
            return f"\n{click.style(style.plain(str(place)), underline=True)}\n{shown}"
        return shown

    def written(self, rendered: Iterable[str]) -> Iterable[str]:
        return chain(rendered, "\n")


class Page(Writer):
    def __init__(self, title: str) -> None:
        self._title = title

    def render(self, tagged: Tagged) -> tuple[str, set[str]]:
        """Its HTML, and the classes in it."""
        (offset, text), entities = tagged.in_characters()
        place, html = tagged.item.place, Html().highlight(text, entities, offset)
        if page := place.page_at(offset):
            first, *others = html.split("\f")
            numbers = range(page + 1, len(place.page_starts) + 1)
            html = first + "".join(
                map('<hr data-page="{}">{}'.format, numbers, others, strict=False)
            )
        start = "" if offset or not text else heading(str(place))
        classes = {entity.label for entity in both_levels(entities)}
        return f'{start}<span lang="{tagged.language}">{html}</span>', classes

    def written(self, rendered: Iterable[tuple[str, set[str]]]) -> Iterator[str]:
        yield page_head(self._title)
        yield f'<div class="standalone"><h1>{escape(self._title)}</h1><main class="tagged">'
        classes: set[str] = set()
        for html, own in rendered:
            classes |= own
            yield html
        yield f"</main>{legend(classes)}</div>\n"  # the style sheet puts it above the text
