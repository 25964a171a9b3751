"""Where Dagster and DuckDB work when they would misread the home's own path."""

import hashlib
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from pipeline.core.errors import XgbetError
from pipeline.core.home import Home

# Dagster reads its folder's path both as a glob and as a URL.
MISREAD = re.compile(r"[?*\[%]")


def dagster_folder(home: Home) -> Path:
    """`home.dagster`, through a link if need be."""
    if not MISREAD.search(str(home.dagster)):
        return home.dagster
    link = _outside(home) / "dagster"
    fresh = link.with_name(uuid4().hex)
    fresh.symlink_to(home.dagster.absolute())
    return fresh.replace(link)


def build_folder(home: Home) -> Path:
    """DuckDB cannot write below a `?`, and it sees through links."""
    return (_outside(home) if "?" in str(home.derived.resolve()) else home.derived) / "build"


def _outside(home: Home) -> Path:
    """A folder for this home that has a plain path, and that no other user can write to."""
    name = hashlib.sha256(os.fsencode(home.root.absolute())).hexdigest()[:16]
    for base in (user_cache_path("xgbet"), Path(tempfile.gettempdir(), f"xgbet-{os.getuid()}")):
        if not MISREAD.search(f"{base}{base.resolve()}"):
            with suppress(OSError):
                base.mkdir(mode=0o700, parents=True, exist_ok=True)
                if base.lstat().st_uid == os.getuid():
                    (base / name).mkdir(exist_ok=True)
                    return base / name
    raise XgbetError(
        f"{home.root} has one of ? * [ % in its path, so it needs a cache folder with none. "
        "Set XDG_CACHE_HOME to one."
    )
