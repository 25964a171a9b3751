"""What a web page holds: its embedded JSON and its visible text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import unescape
from itertools import islice, repeat
from typing import Any, Self

from selectolax.lexbor import LexborHTMLParser

from pipeline.core.errors import FileError
from pipeline.ingest.readers.text import decode

MAX_PAGE_BYTES = 20 * 2**20
# The parser's time grows with the square of each of these two.
MAX_TAGS = 40_000
MAX_ATTRIBUTES = 1000
MAX_JSON_VALUES = 500_000
ATTRIBUTE = r"""[\s/]*+[^\s/<>=]++(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>]*))?+"""
CROWDED_TAG = re.compile(rf"<[a-zA-Z](?:{ATTRIBUTE}){{{MAX_ATTRIBUTES + 2}}}")
# The parser copies each of these that is left open into every later paragraph, which can fill
# the memory. So they are renamed to a tag that it does not copy.
FORMATTING = re.compile(
    r"(</?)(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])", re.IGNORECASE
)
NOT_TEXT = [
    "script",
    "style",
    "noscript",
    "template",
    "iframe",
    "noembed",
    "noframes",
    "plaintext",
    "xmp",
]
MARKUP = re.compile(r'<!--.*?-->|</?([^\s>]+)(?:="[^"]*"|[^>])*+>', re.DOTALL)
ASSIGNMENT = re.compile(r"\s*(?:(?:var |let |const )?[\w.$]+\s*=\s*)?")


@dataclass(frozen=True)
class Page:
    data: list[Any]
    # The `datetime` of each <time>.
    times: list[str | None]
    # The visible text in pieces, with and without breaks at <span>, which is a cell or a word.
    texts: tuple[list[str], list[str]]

    @classmethod
    def read(cls, content: bytes, file: str) -> Self:
        if len(content) > MAX_PAGE_BYTES or content.count(b"<") > MAX_TAGS:
            limit = f"{MAX_PAGE_BYTES // 2**20} MB and {MAX_TAGS:,} tags"
            raise FileError(file, f"a page may hold {limit}")
        source = decode(content, file)
        if CROWDED_TAG.search(source):
            raise FileError(file, f"a tag may hold {MAX_ATTRIBUTES:,} attributes")
        tree = LexborHTMLParser(FORMATTING.sub(r"\1mark", source))
        data = list(_embedded_json(tree))
        if list(islice(nested(data), MAX_JSON_VALUES, MAX_JSON_VALUES + 1)):
            raise FileError(file, f"a page may hold {MAX_JSON_VALUES:,} JSON values")
        times = [node.attributes["datetime"] for node in tree.css("time[datetime]")]
        tree.strip_tags(NOT_TEXT)
        body = (tree.body and tree.body.html) or ""
        return cls(data, times, (_text_pieces(body, "mark"), _text_pieces(body, "mark", "span")))


def nested(value: Any, depth: int = 100) -> Iterator[Any]:
    """A JSON value and everything inside it down to that depth, in order."""
    pending = [(value, depth)]
    while pending:
        value, depth = pending.pop()
        yield value
        if depth and isinstance(value, dict | list):
            inside = value.values() if isinstance(value, dict) else value
            pending += zip(reversed(inside), repeat(depth - 1))


def objects_with(value: Any, *keys: str) -> Iterator[dict[str, Any]]:
    return (
        one for one in nested(value) if isinstance(one, dict) and all(key in one for key in keys)
    )


def _embedded_json(tree: LexborHTMLParser) -> Iterator[Any]:
    """Each script that is JSON or assigns it, even as a string of JSON."""
    for script in tree.css("script"):
        with suppress(ValueError, RecursionError):
            value, _ = json.JSONDecoder().raw_decode(ASSIGNMENT.sub("", script.text(), count=1))
            yield json.loads(value) if isinstance(value, str) else value


def _text_pieces(body: str, *inline_tags: str) -> list[str]:
    """`body` is as the parser writes it, with each value quoted and no < in the text."""
    marked = MARKUP.sub(lambda tag: "" if tag[1] in (None, *inline_tags) else "<", body)
    return [text for piece in marked.split("<") if (text := " ".join(unescape(piece).split()))]
