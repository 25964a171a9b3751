"""Bytes to text and JSON, within stated limits."""

import io
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import charset_normalizer
from polars.exceptions import ComputeError

from pipeline.core.errors import FileError

MAX_FILE_BYTES = 50 * 2**20
MAX_JSON_BYTES = 20 * 2**20
MAX_LINES = 1_000_000
MAX_LINE_CHARACTERS = 100_000


def check_size(size: int, file: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise FileError(file, f"larger than the limit of {limit // 2**20} MB")


def decode(content: bytes, file: str) -> str:
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "cp1252", "utf_16"], threshold=math.inf
    )
    # The library's own ranking can take a short UTF-8 file for Windows-1252.
    best = max(readings, key=lambda reading: reading.multi_byte_usage, default=None)
    if best is None:
        raise FileError(file, "not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(best)


def split_lines(text: str, file: str) -> Iterator[str]:
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise FileError(file, f"more than the limit of {MAX_LINES:,} lines. Split it.")
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            cause = f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise FileError(file, cause, number)
        yield line


def parse_json(content: bytes | str, file: str) -> Any:
    check_size(len(content), file, MAX_JSON_BYTES)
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
    except ComputeError:
        raise FileError(file, f"not laid out like {what}: a value is of the wrong type") from None
