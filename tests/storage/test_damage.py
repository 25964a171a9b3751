"""Whatever happens to derived files, the next build puts right."""

import signal
import sqlite3
from contextlib import closing

import dagster as dg
import duckdb
import pytest

from pipeline.cli import jobs
from pipeline.core.errors import XgbetError
from pipeline.core.home import Home
from pipeline.definitions import defs
from pipeline.defs import raw
from pipeline.defs.instance import open_instance
from pipeline.ingest.downloads.logbook import Logbook
from pipeline.storage import damage
from pipeline.storage.build import BuildDatabase
from tests.support import User, launch, results, season

pytestmark = pytest.mark.builds("matches")
REBUILDING = "Some derived files were damaged or left unfinished, so they are being rebuilt."
ADVICE = "`xgbet run --offline`"
MATCHES = "select match_id, home_goals, away_goals from matches order by 1"
HEADERS = 3 * 4096


def overwrite(path, start, content):
    path.chmod(0o644)
    with path.open("r+b") as file:
        file.seek(start)
        file.write(content)


def place_of(user, table):
    """In the block with a table's rows, which opening the file does not read."""
    [(block,)] = user.rows(f"select max(block_id) from pragma_storage_info('{table}')")
    return HEADERS + block * 2**18 + 100


def swap(path):
    """A file for a folder, or a folder for a file."""
    was_folder = path.is_dir()
    damage.remove(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("rubbish") if was_folder or not path.suffix else (path / "a").mkdir(
        parents=True
    )


def irreplaceable(home):
    return {path: path.read_bytes() for path in home.raw.rglob("*.zip")}


@pytest.mark.builds("selections", "league_tables", "ledger_splits", "strategy_records", "problems")
def test_readers_name_the_cure_and_it_works(user):
    user.imports(results(*season()))
    home, snapshot = user.home, user.home.warehouse.resolve()

    def is_advised(*words):
        message = user.is_refused(*words)
        return ADVICE in message and "\n" not in message

    home.report.parent.mkdir()
    home.report.write_text("<html>cut sho")
    user.types("report", "--no-browser")
    assert home.report.read_text().endswith("</html>")
    unread = place_of(user, "published_division_factors")
    overwrite(snapshot, place_of(user, "matches"), b"rubbish")
    assert is_advised("query", "from matches")
    overwrite(snapshot, HEADERS, bytes(snapshot.stat().st_size - HEADERS))
    assert is_advised("table", "E0")
    snapshot.write_bytes(b"")
    assert is_advised("bets")
    home.warehouse.unlink()
    home.warehouse.symlink_to(home.warehouse.name)
    assert is_advised("status")

    for name in ("snapshots", "build.lock", "downloads/final/2024-25", "../warehouse.duckdb"):
        swap(home.derived / name)
    (home.derived / "downloads" / "latest" / "results").mkdir(parents=True)
    assert is_advised("status")
    # No step of a run would read this table again.
    [public] = home.derived.glob("build/*/public.duckdb")
    overwrite(public, unread, b"rubbish")
    assert user.runs().stderr.count(REBUILDING) == 1
    assert len(user.rows(MATCHES)) == 12
    assert user.rows("from published_division_factors")
    Logbook(home).mark("final", "2024-25", "E0")
    assert Logbook(home).has("final", "2024-25", "E0")


@pytest.fixture
def awkward_user(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XGBET_OFFLINE", "1")
    user = User(Home(tmp_path / "why? [x] #1 %41 'a' \"b\""))
    monkeypatch.setenv("XGBET_HOME", str(user.home.root))
    return user


@pytest.fixture
def short_job(dagster_user, monkeypatch):
    """A user whose every job only reads the archive, which is quick."""
    job = defs.resolve_job_def("backfill").get_subset(asset_selection={dg.AssetKey("raw_results")})
    monkeypatch.setattr(type(defs), "resolve_job_def", lambda *_: job)
    monkeypatch.setattr(jobs.summary, "built", lambda home: None)
    monkeypatch.setenv("XGBET_OFFLINE", "1")
    dagster_user.archives(results(*season()))
    return dagster_user


def test_a_home_with_an_awkward_path_recovers_from_damage_everywhere(awkward_user, tmp_path):
    user, home = awkward_user, awkward_user.home
    user.archives(results(*season()))
    assert launch(user, dg.AssetSelection.assets("raw_results")).success
    before = irreplaceable(home)
    for path in [*home.derived.rglob("*"), *tmp_path.glob("cache/*/*/build/*/*")]:
        if path.is_file():
            overwrite(path, path.stat().st_size // 2, b"\xff" * 9000)
    said = user.runs().stderr.splitlines()
    assert [said[0], said[1][:16]] == [REBUILDING, "Built 12 matches"]
    assert irreplaceable(home) == before
    assert "disabled by configuration" in user.is_refused("query", f"from read_text('{__file__}')")
    with open_instance(home) as instance:
        assert not instance.telemetry_enabled
        assert [run.status.value for run in instance.get_runs()] == ["SUCCESS"]
    assert {path.name for path in tmp_path.iterdir()} == {home.root.name, "cache", "files"}


def test_damage_that_shows_only_when_it_is_read_is_mended_in_the_same_command(short_job):
    user = short_job
    user.types("backfill", "2024-25")
    with closing(sqlite3.connect(user.home.dagster / "history" / "runs.db")) as runs, runs:
        runs.execute("update runs set run_body = 'rubbish'")
    assert user.types("backfill", "2024-25").stderr.count(REBUILDING) == 1

    damage.announce.cache_clear()
    [private] = user.home.derived.glob("build/*/private.duckdb")
    with BuildDatabase.open(user.home) as db:
        [block] = db.column("select max(block_id) from pragma_storage_info('private.documents')")
    overwrite(private, HEADERS + block * 2**18 + 100, b"rubbish")
    # As if it had happened while a run was going on.
    (user.home.derived / "build.checksums").write_bytes(damage.checksums(private.parent))
    assert user.types("backfill", "2024-25").stderr.count(REBUILDING) == 1
    assert user.private_rows("select count(*) from source_sightings") == [(12,)]


@pytest.mark.parametrize(
    ("error", "raised", "words"),
    [
        (ZeroDivisionError("a bug"), RuntimeError, "a bug"),
        (duckdb.TransactionException("No space left on device"), XgbetError, "is full"),
        (None, KeyboardInterrupt, None),
    ],
)
def test_a_bug_a_full_disk_or_ctrl_c_is_not_damage(short_job, monkeypatch, error, raised, words):
    tries = []

    def fail(*_):
        tries.append(error)
        if error:
            raise error
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(raw, "download", fail)
    with pytest.raises(raised, match=words):
        jobs._run(short_job.home, "backfill", ("2024-25", "2024-25"))
    assert len(tries) == 1
