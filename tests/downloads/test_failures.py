"""What Dagster and the command show when a publisher fails."""

import time

import dagster as dg
import pytest

from pipeline.definitions import defs
from pipeline.defs.instance import open_instance
from pipeline.defs.triggers import fixtures_changed, run_config
from tests.downloads.test_weekly import stock
from tests.support import failures, launch

pytestmark = pytest.mark.builds("selections")
SEASONS = ("2022-23", "2024-25")


@pytest.fixture
def subscriber(dagster_user, site, set_clock):
    set_clock("2024-09-27 18:00")
    stock(site)
    dagster_user.set("xgbet.toml", site.settings())
    return dagster_user


def fail(handler):
    handler.reply("", 500)


def materialized(user, name):
    with open_instance(user.home) as instance:
        return instance.get_materialized_partitions(dg.AssetKey(name))


def test_a_backfill_fails_just_the_seasons_that_it_could_not_fetch(subscriber, site):
    site.faults["2324/E1"] = fail
    run = launch(subscriber, dg.AssetSelection.groups("raw"), SEASONS)
    assert "2324/E1.csv: the server answered 500" in failures(run)["ingest"]
    assert materialized(subscriber, "raw_results") == {"2022-23", "2024-25"}
    assert materialized(subscriber, "raw_commentary") == set()
    site.faults.clear()
    assert launch(subscriber, dg.AssetSelection.groups("raw"), ("2023-24", "2023-24")).success
    assert len(materialized(subscriber, "raw_results")) == 3


def test_a_weekly_run_builds_from_what_it_has_and_then_fails(subscriber, site):
    subscriber.archives(*(body for name, body in site.files.items() if "E0" in name))
    site.faults["mmz4281"] = fail
    run = launch(subscriber, "weekly", SEASONS, run_config=run_config("weekly"))
    [(step, said)] = failures(run).items()
    assert step == "check_downloads"
    assert "downloads failed: results" in said and "Start a new run" in said
    assert materialized(subscriber, "raw_results") == set()
    assert subscriber.sees("ledger", "--book", "paper")
    assert subscriber.home.report.exists()
    [check] = [c for c in run.get_asset_check_evaluations() if c.asset_key.path == ["raw_results"]]
    assert not check.passed and "answered 500" in check.description


@pytest.mark.builds("problems")
@pytest.mark.usefixtures("user")
def test_a_commentary_backlog_does_not_hide_a_failed_results_download(subscriber, site):
    site.faults["2223/E1"] = fail
    assert "downloads failed: results" in subscriber.is_refused("run", "--commentary", "bbc")
    assert site.asked("StartDate=2024-07"), "it worked back through the commentary"
    assert subscriber.rows("select source from source_freshness where is_stale") == [("results",)]


def test_the_sensor_tries_a_failed_run_again_less_and_less_often(subscriber, monkeypatch):
    with open_instance(subscriber.home) as instance:
        context = dg.build_sensor_context(instance=instance, definitions=defs)

        def tick():
            return fixtures_changed.evaluate_tick(context)

        def run(request):
            return launch(subscriber, request.job_name, SEASONS, run_config=request.run_config)

        subscriber.set("aliases.csv", "country,alias,club\nNarnia,A,B\n")
        for _ in range(2):
            [request] = tick().run_requests
            assert not run(request).success
        assert "The last 2 weekly runs failed" in tick().skip_message
        subscriber.home.aliases.unlink()
        real_time = time.time
        monkeypatch.setattr(time, "time", lambda: real_time() + 2 * 3600)
        [request] = tick().run_requests
        assert run(request).success
        assert subscriber.sees("ledger", "--book", "paper")
        assert tick().skip_message == "The fixtures have not changed."
