"""The report."""

from pipeline.assets.step import Build, step


@step(group="published", reads=("warehouse",))
def report(build: Build) -> None:
    """The static HTML report. `xgbet report` opens it."""
    from pipeline.report.site import write_report

    write_report(build.db, build.home.report)
