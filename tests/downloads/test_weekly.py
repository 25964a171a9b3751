"""The commands, through Dagster, against a server on loopback."""

import json
import shutil

import dagster as dg
import pytest

from pipeline.definitions import defs
from pipeline.defs.instance import open_instance
from pipeline.defs.triggers import fixtures_changed, friday_evening
from tests.replies import Event
from tests.support import fixture, fixtures, match_lines, results, season

COMMENTARY = "/stream|/summary|/commentary"


def stock(site):
    for year in (2022, 2023, 2024):
        for code in ("E0", "E1", "E2", "E3", "EC"):
            clubs = [
                f"{name}{code}".removesuffix("E0")
                for name in ("Northby", "Southam", "Eastwick", "Westmere")
            ]
            site.files[f"{year % 100}{year % 100 + 1}/{code}.csv"] = results(
                *season(f"{year}-08-17", clubs, code, 3)[:11]
            )
    site.files["2425/E0.csv"] = site.files["2425/E0.csv"].replace(
        "Southam,0,0,9,7", "Southam,1,0,12,9"
    )
    site.files["fixtures.csv"] = fixtures(fixture("2024-09-28", "Westmere", "Eastwick"))
    last_season = match_lines(score=(0, 0), shots=(9, 7))
    site.events = [
        Event(),
        Event("100", "2023-08-17T14:00:00Z", score=(0, 0), lines=last_season),
        Event("102", "2024-09-28T14:00:00Z", "Westmere", "Eastwick", state="scheduled"),
    ]


# What follows the download is the same for every publisher, so one goes the whole way.
@pytest.mark.builds("match_xg")
@pytest.mark.parametrize("publisher", ["bbc", "espn", "sportinglife"])
def test_an_empty_home_through_backfill_and_run(request, site, set_clock, publisher):
    is_whole = publisher == "bbc"
    user = request.getfixturevalue("dagster_user" if is_whole else "user")
    # Sporting Life lists one day at a time, so its backfill comes while the season is young.
    set_clock("2023-09-20 18:00" if publisher == "sportinglife" else "2024-09-27 18:00")
    stock(site)
    user.set("xgbet.toml", site.settings())
    told = user.types("backfill", "2023-24", "--commentary", publisher).stderr
    set_clock("2024-09-27 19:00")
    site.requests.clear()
    told += user.types("run", "--commentary", publisher).stderr
    assert told.count("restrict automated collection") == 1
    assert ("Recorded 1 new bet in the paper book" in told) == is_whole
    assert user.rows("select match_id from match_xg where xg_source = 'commentary' order by 1") == [
        ("E0_2023-24_northby_v_southam",),
        ("E0_2024-25_northby_v_southam",),
    ]
    assert user.rows("select count(*) from match_xg") == [(3 * 5 * 11,)]
    assert site.requests.index("/fixtures.csv") < site.requests.index(site.asked(COMMENTARY)[0])
    site.requests.clear()
    request.getfixturevalue("user")
    assert "Recorded 0 new bets" in user.types("run", "--commentary", publisher).stderr
    assert not site.asked(f"{COMMENTARY}|2223/")


@pytest.mark.builds("ledger", "problems")
def test_one_publishers_failure_costs_only_its_own_data(user, site, set_clock):
    set_clock("2024-09-27 18:00")
    stock(site)
    site.faults["wc-data"] = lambda handler: handler.reply("", 403)
    user.set("xgbet.toml", site.settings("commentary = ['bbc']"))
    assert "stale, because downloads failed: bbc" in user.is_refused("run")
    assert len(site.asked("wc-data")) == 1
    assert user.sees("ledger", "--book", "paper")
    assert user.rows("select source from source_freshness where is_stale") == [("bbc",)]


@pytest.mark.builds("attempts")
def test_real_replies(user, site, set_clock, real_data):
    """Real files and streams. Only the wrapper around each month's listing is constructed."""
    set_clock("2024-07-05 12:00")
    site.files = {
        f"2324/{path.name}": path.read_bytes()
        for path in real_data.glob("football-data/2324/E*.csv")
    }
    site.files["fixtures.csv"] = fixtures()
    months = {}
    for folder in sorted(real_data.glob("bbc/matches/202[34]*")):
        group = json.loads((folder / "event_group.json").read_text())
        [event] = group["secondaryGroups"][0]["events"]
        months.setdefault((folder.name[:7], event["tournament"]["urn"].split(":")[-1]), []).append(
            group
        )
        for number, page in enumerate(json.loads((folder / "stream_pages.json").read_text()), 1):
            site.files[f"Id={event['id']}&pageNumber={number}&"] = json.dumps(page)
    site.files |= {
        f"StartDate={month}.*%3A{slug}&": json.dumps({"eventGroups": groups})
        for (month, slug), groups in months.items()
    }
    user.set("xgbet.toml", site.settings())
    user.types("backfill", "2023-24", "--commentary", "bbc")
    [(fetched, used)] = user.rows(
        "select count(*), count(*) filter (is_used) from commentary_quality"
    )
    assert fetched == 50
    assert used >= 45
    # Even with everything derived gone, no finished match is asked for twice.
    shutil.rmtree(user.home.derived)
    site.requests.clear()
    user.types("backfill", "2023-24", "--commentary", "bbc")
    assert not site.asked("/stream")


def test_the_sensor_runs_when_the_fixtures_change_and_the_schedule_adds_the_new_season(
    user, site, set_clock
):
    set_clock("2025-07-04 18:00")
    site.files["fixtures.csv"] = fixtures(fixture("2025-07-26", "Northby", "Southam"))
    user.set("xgbet.toml", site.settings())
    with open_instance(user.home) as instance:
        context = dg.build_sensor_context(instance=instance, definitions=defs)

        def jobs_started():
            return [
                request.job_name for request in fixtures_changed.evaluate_tick(context).run_requests
            ]

        assert [jobs_started(), jobs_started()] == [["weekly"], []]
        site.files["fixtures.csv"] += fixture("2025-07-29", "Eastwick", "Westmere")
        assert jobs_started() == ["weekly"]
        user.set(
            "xgbet.toml",
            site.settings("commentary = ['bbc']").replace("commentary_seasons = 1", ""),
        )
        assert jobs_started() == ["backfill"]

        set_clock("2026-07-03 18:00")
        [request] = friday_evening.evaluate_tick(
            dg.build_schedule_context(instance, repository_def=defs.get_repository_def())
        ).run_requests
        assert request.tags["dagster/asset_partition_range_end"] == "2026-27"
        assert instance.get_dynamic_partitions("seasons")[-2:] == ["2025-26", "2026-27"]


def test_a_first_run_that_reaches_nobody(dagster_user, site):
    dagster_user.set("xgbet.toml", site.settings())
    site.faults["/"] = lambda handler: handler.reply("", 503)
    assert "downloads failed: fixtures, results" in dagster_user.is_refused("run")
    assert "No results yet" in dagster_user.types("status").output
    assert "Stale: fixtures, results" in dagster_user.types("bets").stderr
    assert dagster_user.sees("bets") == dagster_user.sees("table") == []
