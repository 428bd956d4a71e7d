"""What the readers make of a file."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eigenname.corpora.columns import ColumnSentence
from eigenname.text.pieces import Piece, pieces_of


class Place(NamedTuple):
    """Where a text is from."""

    file: str
    part: str | None = None  # a sheet, a mailbox's message, or an attachment
    row: int | None = None  # of a table, from 1; or a record's line, or its number in an array
    column: str | None = None
    page_starts: Sequence[int] = ()  # in a PDF's text

    def __str__(self) -> str:
        row = f"row {self.row}" if self.row else None
        return ", ".join(filter(None, [self.file, self.part, row, self.column]))

    def page_at(self, offset: int) -> int | None:
        """The page, from 1, that holds this place in the text."""
        return bisect_right(self.page_starts, offset) or None

    def inside(self, part: str) -> Place:
        return Place(self.file, f"{self.part}, {part}" if self.part else part)


class TextPiece(NamedTuple):
    """Positions count from the start of the whole text."""

    place: Place
    piece: Piece

    @property
    def size(self) -> int:
        return len(self.piece.text) + 1


def text_pieces(place: Place, text: str) -> Iterator[TextPiece]:
    return (TextPiece(place, piece) for piece in pieces_of(text))


class Row(NamedTuple):
    """A row of a table."""

    place: Place
    cells: list[str]
    headings: Sequence[str]
    chosen: Sequence[int]  # the columns to read
    source: str  # of a CSV file, the row just as it stands
    delimiter: str

    @property
    def size(self) -> int:
        return sum(map(len, self.cells)) + len(self.cells) + 1

    def heading(self, column: int) -> str:
        return self.headings[column].strip() if column < len(self.headings) else ""

    def pieces(self) -> Iterator[TextPiece]:
        """Of the chosen cells that hold a letter."""
        for index in self.chosen:
            if any(map(str.isalpha, self.cells[index])):
                place = self.place._replace(column=self.heading(index)[:100] or str(index + 1))
                yield from text_pieces(place, self.cells[index])


class Record(NamedTuple):
    """A JSON object. Positions count from the start of its text."""

    place: Place
    source: str  # as it stands, on one line
    text: str

    @property
    def size(self) -> int:
        return len(self.source) + 1


class TokenRecord(NamedTuple):
    """A JSON object with a sentence of tokens. Positions count tokens."""

    place: Place
    source: str
    tokens: list[str]

    @property
    def size(self) -> int:
        return len(self.source) + 1


class TokenSentence(NamedTuple):
    """A sentence of a column file. Positions count tokens."""

    place: Place
    columns: ColumnSentence
    tokens: list[str]
    token_lines: list[int]  # some rows, such as the words of a contraction, hold no token

    @property
    def size(self) -> int:
        return sum(len(cell) + 1 for row in self.columns.rows for cell in row.cells)


class JsonLine(NamedTuple):
    """A line of JSON just as it stands, for changing its strings and nothing else."""

    place: Place
    source: str
    # The start and end of each chosen string, and the key that it stands under, unless it is one.
    strings: list[tuple[int, int, str | None]]

    @property
    def size(self) -> int:
        return len(self.source)


class Problem(NamedTuple):
    """A file, or a part of one, that could not be read. Reading goes on after it."""

    message: str

    @property
    def size(self) -> int:
        return len(self.message)


Item = TextPiece | Row | Record | TokenRecord | TokenSentence | JsonLine | Problem


def with_rows_as_cells(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield from item.pieces() if isinstance(item, Row) else [item]
