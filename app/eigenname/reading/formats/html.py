"""A web page's visible text, with an empty line between its blocks."""

import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from eigenname.errors import InputError
from eigenname.files import DEFAULT_ENCODING, codec_for, decoding
from eigenname.reading.file import File
from eigenname.reading.items import TextPiece, text_pieces
from eigenname.text.markup import INLINE_TAG

_UNSEEN = {"script", "style", "template", "noscript", "-comment"}
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SEPARATORS = {"br": "\n", "td": "\t", "th": "\t", "img": " ", "sub": "", "sup": ""}
_SPACE = re.compile(r"[ \t\r\n\f]+")

# The parser looks through all open elements at each tag, so its time grows with their square.
_DEEPEST = 20_000
_TAG = re.compile(rb"<(/?)([a-z][\w:-]*+)(?:\s[^<>]*+)?(?<!/)>")
_NEEDS_NO_END = re.compile(rb"area|br|col|d[dt]|hr|img|input|li|link|meta|option|p|t[dhr]|wbr")


def read(file: File) -> Iterator[TextPiece]:
    return text_pieces(file.place, visible_text(file, file.whole(), file.encoding))


def visible_text(file: File, content: bytes, encoding: str) -> str:
    """With the default `encoding`, a page's own counts, as in a browser."""
    if not content.startswith((b"\xff\xfe", b"\xfe\xff")):
        file.check_text(content[:4096])
    _check_depth(file, content)
    with decoding(str(file), encoding):
        html = content if encoding == DEFAULT_ENCODING else content.decode(codec_for(encoding))
        text = _text(LexborHTMLParser(html, encoding=True).root)
        if "\ufffd" in text:  # the parser's mark for bad bytes, which are an error here
            content.decode(encoding)
    return text


def _check_depth(file: File, content: bytes) -> None:
    if content.count(b"<") <= _DEEPEST:
        return
    still_open, depth = Counter[bytes](), 0
    for tag in _TAG.finditer(content.lower().replace(b"\0", b"")):  # so that UTF-16's tags show
        is_end, name = tag.groups()
        if still_open[name] if is_end else not _NEEDS_NO_END.fullmatch(name):
            change = -1 if is_end else 1
            still_open[name] += change
            if (depth := depth + change) > _DEEPEST:
                raise InputError(f"{file} has more than {_DEEPEST:,} HTML tags open at once.")


def _text(root: LexborNode | None) -> str:
    parts: list[str] = []
    # A node, with whether it keeps its white space; or what follows one.
    pending: list[tuple[LexborNode, bool] | str] = [(root, False)] if root else []
    while pending:
        if isinstance(step := pending.pop(), str):
            parts.append(step)
            continue
        node, is_verbatim = step
        if (tag := node.tag or "-comment") == "-text":
            text = node.text_content or ""
            parts.append(text if is_verbatim else _SPACE.sub(" ", text))
        elif tag not in _UNSEEN and not _is_hidden(node):
            edge = "" if INLINE_TAG.fullmatch(tag) else "\n\n"
            parts.append("" if tag in _SEPARATORS else edge)
            pending.append(_SEPARATORS.get(tag, edge))
            children = list(node.iter(include_text=True))
            pending += ((child, is_verbatim or tag == "pre") for child in reversed(children))
    lines = (re.sub("  +", " ", line).strip() for line in "".join(parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    return "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
