"""Bytes to text and JSON, within stated limits."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import charset_normalizer

from pipeline.errors import FileError

MAX_FILE_BYTES = 200 * 2**20
MAX_LINE_CHARACTERS = 100_000


def check_size(size: int, file: str) -> None:
    if size > MAX_FILE_BYTES:
        raise FileError(file, f"larger than the limit of {MAX_FILE_BYTES // 2**20} MB. Split it.")


def decode(content: bytes, file: str) -> str:
    best = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "cp1252", "utf_16"], threshold=1.0, language_threshold=1.0
    ).best()
    if best is None:
        raise FileError(file, "not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(best)


def parse_json(content: bytes | str, file: str) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise FileError(
            file, f"the JSON is cut off or broken ({error.msg})", error.lineno
        ) from None
    except (ValueError, RecursionError) as error:
        raise FileError(file, f"the JSON cannot be read ({error})") from None


@contextmanager
def expected_layout(file: str, what: str) -> Iterator[None]:
    """Turn a surprise in a publisher's JSON into a message."""
    try:
        yield
    except KeyError as error:
        raise FileError(file, f"not laid out like {what}: it has no {error}") from None
    except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
        raise FileError(file, f"not laid out like {what}: {error}") from None
