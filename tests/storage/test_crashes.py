"""A short form of benchmarks/endurance.py."""

import time
from datetime import timedelta

import dagster as dg
import pytest

from pipeline.core import clock
from pipeline.defs.instance import open_instance
from pipeline.storage import build
from pipeline.storage.warehouse import Warehouse
from tests.support import finished, fixture, fixtures, in_a_process, results, season

pytestmark = pytest.mark.builds("ledger")


def test_a_kill_then_two_runs_at_once_with_a_notebook_open(user):
    today = clock.now().date()
    clubs = [f"Club{n}" for n in range(6)]
    played = season(str(today - timedelta(29)), clubs, days_apart=1)[:-1]
    iso = [row.replace(row[3:13], "-".join(row[3:13].split("/")[::-1])) for row in played]
    user.imports(
        results(*iso),
        fixtures(fixture(str(today + timedelta(1)), "Club5", "Club4", odds=(12, 4, 1.3))),
    )
    notebook = Warehouse.open(user.home)
    killed = in_a_process(user.home, "run", "--offline")
    with open_instance(user.home) as instance:
        while killed.poll() is None and not instance.get_latest_materialization_event(
            dg.AssetKey("matches")
        ):
            time.sleep(0.05)
        killed.kill()
        killed.communicate()
        for process in [in_a_process(user.home, "run", "--offline") for _ in range(2)]:
            finished(process)
        assert sorted(run.status.value for run in instance.get_runs()) == [
            "FAILURE",
            "SUCCESS",
            "SUCCESS",
        ]
    assert user.rows(
        "select count(*) from ledger where book = 'paper' and strategy = 'published'"
    ) == [(1,)]
    assert notebook.column("select count(*) from ledger where book = 'paper'") == [0]
    assert len(list((user.home.derived / "snapshots").iterdir())) == 1


@pytest.mark.builds("matches")
def test_a_failed_copy_leaves_the_old_warehouse(user, monkeypatch):
    user.imports(results(*season()))

    def fill_the_disk(source, target):
        target.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(build.shutil, "copyfile", fill_the_disk)
        user.imports(results(*season("2025-08-16")))
    assert user.rows("select count(*) from matches") == [(12,)]
    user.runs()
    assert user.rows("select count(*) from matches") == [(24,)]
    [built] = user.home.derived.glob("build/*/public.duckdb")
    assert built.samefile(user.home.warehouse), "the disk holds the tables once"
