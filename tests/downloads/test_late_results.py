import dagster as dg
import pytest

from pipeline.definitions import defs
from pipeline.defs.instance import open_instance
from pipeline.defs.triggers import fixtures_changed
from pipeline.ingest.downloads.football_data import fetch_results
from pipeline.ingest.downloads.session import Session
from pipeline.settings import Settings
from tests.support import fixture, fixtures, result, results, season

pytestmark = pytest.mark.builds("selections")


def test_the_sensor_runs_when_a_late_result_frees_a_selection(user, site, set_clock):
    this_season = season(days_apart=3)[:10]
    site.files["2425/E0.csv"] = results(*this_season)
    site.files["fixtures.csv"] = fixtures(
        fixture("2024-09-17", "Westmere", "Eastwick"), fixture("2024-09-21", "Westmere", "Southam")
    )
    user.set("xgbet.toml", site.settings())
    set_clock("2024-09-20 17:00")
    user.archives(results(*season("2023-08-19")))
    with Session.open(user.home, Settings.load(user.home), "results") as session:
        fetch_results(session, ["2024-25"])
    with open_instance(user.home) as instance:
        context = dg.build_sensor_context(instance=instance, definitions=defs)

        def jobs_started(now):
            set_clock(now)
            site.requests.clear()
            return [run.job_name for run in fixtures_changed.evaluate_tick(context).run_requests]

        assert jobs_started("2024-09-20 18:00") == ["weekly"]
        assert "result of 2024-09-17 is missing" in user.runs().stderr
        assert jobs_started("2024-09-20 20:00") == []

        site.files["2425/E0.csv"] = results(
            *this_season, result("2024-09-17", "Westmere", "Eastwick")
        )
        assert jobs_started("2024-09-20 22:00") == ["weekly"]
        user.runs()
        assert [bet["away_team"] for bet in user.sees("ledger", "--book", "paper")] == ["Southam"]
        assert jobs_started("2024-09-21 00:00") == []
        assert not site.asked("E0.csv"), "nothing is waiting, so results are left alone"
