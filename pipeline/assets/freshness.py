"""How fresh each source is."""

import polars as pl

from pipeline.assets.step import Build, step
from pipeline.ingest.downloads.logbook import Logbook

ATTEMPTS = {"source": pl.String, "checked_at": pl.Datetime, "error": pl.String}


@step(group="status", reads=("raw_results", "raw_fixtures", "raw_commentary"), key=("source",))
def download_attempts(build: Build) -> None:
    """When each source was last asked, and what went wrong if anything did."""
    attempts = Logbook(build.home).attempts().items()
    rows = [(source, at, "; ".join(errors[:3]) or None) for source, (at, errors) in attempts]
    build.db.write("download_attempts", pl.DataFrame(rows, schema=ATTEMPTS, orient="row"))


STEPS = [download_attempts]
