"""What a web page holds: its embedded JSON and its visible text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from pipeline.errors import FileError
from pipeline.sources.text import decode

MAX_PAGE_BYTES = 20 * 2**20
# The parser's time grows with the square of the depth, and so of this.
MAX_TAGS = 60_000
ASSIGNMENT = re.compile(r"\s*(?:(?:var |let |const )?[\w.$]+\s*=\s*)?")


def parse_page(content: bytes, file: str) -> LexborHTMLParser:
    if len(content) > MAX_PAGE_BYTES or content.count(b"<") > MAX_TAGS:
        raise FileError(file, f"a page may hold {MAX_PAGE_BYTES // 2**20} MB and {MAX_TAGS:,} tags")
    return LexborHTMLParser(decode(content, file))


def embedded_json(page: LexborHTMLParser) -> list[Any]:
    """Each script that is JSON or assigns it, even as a string of JSON."""
    found = []
    for script in page.css("script"):
        with suppress(ValueError, RecursionError):
            value, _ = json.JSONDecoder().raw_decode(ASSIGNMENT.sub("", script.text(), count=1))
            found.append(json.loads(value) if isinstance(value, str) else value)
    return found


def nested(value: Any) -> Iterator[Any]:
    """A JSON value and everything inside it, in order."""
    pending = [value]
    while pending:
        yield (value := pending.pop())
        if isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)


def objects_with(value: Any, *keys: str) -> Iterator[dict[str, Any]]:
    return (
        one for one in nested(value) if isinstance(one, dict) and all(key in one for key in keys)
    )


def text_blocks(page: LexborHTMLParser, inline_tags: list[str]) -> list[str]:
    """The visible text, in pieces that only these tags do not break."""
    page = page.clone()
    page.strip_tags(["script", "style", "noscript", "template"])
    page.unwrap_tags(inline_tags)
    if page.body is None:
        return []
    page.body.merge_text_nodes()
    pieces = page.body.text(separator="\x1f").split("\x1f")
    return [text for piece in pieces if (text := " ".join(piece.split()))]
