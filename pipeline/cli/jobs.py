"""The commands that build: `import`, `run`, `backfill`, `demo` and `ui`."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline import clock
from pipeline.progress import say
from pipeline.storage.home import Home


def import_files(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zips.", readable=False)],
    as_of: Annotated[
        str | None, typer.Option(help="When their fixtures and odds became known.")
    ] = None,
    build: Annotated[bool, typer.Option(help="Rebuild the warehouse afterwards.")] = True,
) -> None:
    """Archive files, recognised by their content, and rebuild."""
    from pipeline.importing import import_paths
    from pipeline.storage.archive import Archive

    home = Home.find()
    home.require_real()
    result = import_paths(
        paths, Archive(home.raw), clock.parse_time(as_of) if as_of else clock.now()
    )
    say(f"Archived {result.new} new files")
    from pipeline.orchestration.launch import run_job

    run_job(home, "weekly", ("2025-26", "2026-27"), offline=True)
