import os
from pathlib import Path

import dagster as dg

from pipeline.defs import history
from pipeline.defs.assets import SEASONS
from pipeline.defs.instance import open_instance
from pipeline.ingest.downloads.terms import FOOTBALL_DATA, TERMS
from tests.support import launch, results, season

RESULTS = dg.AssetSelection.assets("raw_results")


def test_old_runs_go_with_their_files_unless_a_season_rests_on_them(user, monkeypatch):
    monkeypatch.setenv("XGBET_OFFLINE", "1")
    monkeypatch.setattr(history, "NEWEST_RUNS", 1)
    monkeypatch.setattr(history, "NEWEST_OF_EACH_JOB", 1)
    user.archives(results(*season("2023-08-19")), results(*season()))
    seasons = ["2023-24", "2024-25", "2024-25", "2024-25"]
    ids = [launch(user, RESULTS, (one, one)).run_id for one in seasons]
    kept = {ids[0], *ids[-2:]}
    with open_instance(user.home) as instance:
        assert {run.run_id for run in instance.get_runs()} == kept
        statuses = instance.get_status_by_partition(dg.AssetKey("raw_results"), seasons, SEASONS)
    assert [status.value for status in statuses.values()] == ["MATERIALIZED"] * 2
    assert {path.name[:36] for path in user.home.dagster.rglob("*-*-*-*-*")} == kept

    monkeypatch.setattr(history, "MOST_BYTES", 1)
    monkeypatch.setattr(os, "execve", lambda *_: None)
    monkeypatch.chdir(user.home.root)
    user.types("ui")
    with open_instance(user.home) as instance:
        assert not instance.get_runs()


def test_the_ui_tells_the_terms_and_gives_dagster_a_plain_path(user, monkeypatch, tmp_path):
    user.home = type(user.home)(tmp_path / "[x]?")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    started = []
    monkeypatch.setattr(os, "execve", lambda *given: started.append(given[2]))
    told = [
        TERMS[FOOTBALL_DATA] in user.types("ui", *options).stderr
        for options in (["--offline"], [], [])
    ]
    assert told == [False, True, False]
    folder = Path(started[0]["DAGSTER_HOME"])
    assert folder.resolve() == user.home.dagster
    assert not dg.DagsterInstance.from_config(str(folder)).telemetry_enabled
