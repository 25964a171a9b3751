"""What is in a sheet besides its table: repeated columns, remarks and rows of errors.

A publisher's file cannot be mended by the user, so it is `forgiven` more than their own is.
"""

import re
from collections.abc import Collection

from pipeline.core.errors import FileError
from pipeline.ingest.readers.cells import Block

# What a broken formula leaves, such as #REF! or #N/A.
ERRORS = re.compile(r"(?:\s*#(?:[A-Z/0]+[!?]|N/A))+\s*")
NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?")
NO_HEADING = "is under no heading"


def drop_error_rows(block: Block) -> list[str]:
    bad = {line for line, row in block.rows.items() if ERRORS.fullmatch("".join(row))}
    block.rows = {line: row for line, row in block.rows.items() if line not in bad}
    return [f"line {line} holds only a formula's error, so it was left out" for line in sorted(bad)]


def drop_remarks(block: Block, file: str, vital: Collection[str], *, forgiven: bool) -> list[str]:
    """Cut each row off at the last heading, unless a stray separator pushed its cells past it."""
    width = max(index for index, key in enumerate(block.keys, 1) if key)
    remarks = {line: row[width:] for line, row in block.rows.items() if any(row[width:])}
    if not remarks:
        return []
    last_cells = (_cell(row, width - 1) for line, row in block.rows.items() if line not in remarks)
    usual = set(map(_is_word, filter(None, last_cells))) or {False}
    notes = []
    for line, remark in remarks.items():
        row = block.rows.pop(line)
        # A shifted row spills its last column's value, and puts another column's in its place.
        is_in_place = not row[width - 1] or _is_word(row[width - 1]) in usual
        is_apart = not remark[0] or (_is_word(remark[0]) and block.keys[width - 1] not in vital)
        is_remark = is_in_place and is_apart and any(map(_is_word, remark))
        if len(row) > len(block.keys) and not (forgiven and is_remark):
            cause = f"more cells than the header's {width}. Put quotes around text with commas"
            raise FileError(file, cause, line)
        if any(row[:width]):
            block.rows[line] = row[:width]
        text = " ".join(filter(None, remark))[:60]
        notes.append(f"line {line}: '{text}' {NO_HEADING}, so it was left out")
    block.rows = dict(sorted(block.rows.items()))
    return notes


def merge_repeats(block: Block, file: str, vital: Collection[str], *, forgiven: bool) -> list[str]:
    """Read a repeated column once. Where its copies differ, neither can be believed."""
    notes = []
    for key in dict.fromkeys(key for key in block.keys if key and block.keys.count(key) > 1):
        places = [index for index, name in enumerate(block.keys) if name == key]
        rows = block.rows
        filled = [at for at in places if any(_cell(row, at) for row in rows.values())] or places
        differing = [line for line in rows if len({_cell(rows[line], at) for at in filled}) > 1]
        if differing and (key in vital or not forgiven):
            cause = f"two columns are named {key}, and they differ here. Rename or delete one."
            raise FileError(file, cause, differing[0])
        for at in set(places) - {filled[0]}:
            block.keys[at] = ""
        for line in differing:
            rows[line][filled[0]] = ""
        if differing:
            outcome = f"Where they differ, as on line {differing[0]}, both were left out"
        else:
            outcome = "They were read as one"
        notes.append(f"two columns are named {key}. {outcome}")
    return notes


def _cell(row: list[str], index: int) -> str:
    return row[index] if index < len(row) else ""


def _is_word(cell: str) -> bool:
    return bool(cell) and not NUMBER.fullmatch(cell)
