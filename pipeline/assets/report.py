"""The report."""

from pipeline.assets.step import Build, step
from pipeline.report.site import write_report


@step(group="published", reads=("warehouse",))
def report(build: Build) -> None:
    """The static HTML report. `xgbet report` opens it."""
    write_report(build.db, build.home.report)
