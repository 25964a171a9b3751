"""Results that are kept in files from one run to the next, until their inputs change."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import joblib

from pipeline.storage.fingerprints import fingerprint

Result = TypeVar("Result")


class Kept(NamedTuple):
    """With no folder, nothing is kept."""

    folder: Path | None

    def once(self, name: str, part: str, work: Callable[..., Result], *inputs: object) -> Result:
        """The result of `work(*inputs)`."""
        if self.folder is None:
            return work(*inputs)
        path = self.folder / f"{fingerprint(name, part)}.pickle"
        # A pickle would not do, since equal values can pickle differently in another process.
        given = joblib.hash(inputs).encode()
        # The hash is written last, so a file that was cut short counts as changed.
        if path.exists() and (content := path.read_bytes()).endswith(given):
            result: Result = pickle.loads(content)
        else:
            result = work(*inputs)
            path.write_bytes(pickle.dumps(result) + given)
        return result
