"""Excel workbooks, as the CSV text of each sheet."""

import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pipeline.core.errors import FileError
from pipeline.ingest.readers.cells import MAX_CELLS, MAX_COLUMNS
from pipeline.ingest.readers.text import MAX_FILE_BYTES

XLS_MARK = bytes.fromhex("d0cf11e0a1b11ae1")
ZIP_MARK = b"PK\x03\x04"
LIMITS = {
    "unpacked_bytes": 4 * MAX_FILE_BYTES,
    "text_bytes": MAX_FILE_BYTES,
    "memory_bytes": 2**30,
    "sheets": 100,
    "cells": MAX_CELLS,
    "columns": MAX_COLUMNS,
}
MAX_SECONDS = 60


def is_workbook(content: bytes) -> bool:
    """Any office document counts, so that one of another kind is refused as such."""
    if content.startswith(ZIP_MARK):
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
            names = zipfile.ZipFile(io.BytesIO(content)).namelist()
            return "[Content_Types].xml" in names or "mimetype" in names
    return content.startswith(XLS_MARK)


# Telling a file's kind and reading it both need its sheets.
@lru_cache(maxsize=1)
def sheets(content: bytes, file: str) -> dict[str, str]:
    """Each visible sheet that has cells, by name. A line's number is its row's.

    The library runs in a process of its own, because a small file can make it ask for more memory
    than there is, which ends the process.
    """
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), json.dumps(LIMITS)]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise FileError(file, f"not read within the limit of {MAX_SECONDS} seconds") from None
    if done.returncode:
        memory = f"the limit of {LIMITS['memory_bytes'] // 2**30} GB of memory"
        cause = f"the workbook is damaged, or needs more than {memory}. Save the sheet as CSV."
        raise FileError(file, cause)
    reply: dict[str, str] | str = json.loads(done.stdout)
    if isinstance(reply, str):
        raise FileError(file, reply)
    return reply
