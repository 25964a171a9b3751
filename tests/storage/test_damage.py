"""Whatever happens to derived files, the next build puts right."""

import sqlite3
from contextlib import closing

import pytest

from pipeline.core.home import Home
from pipeline.defs.instance import open_instance
from pipeline.ingest.downloads.logbook import Logbook
from pipeline.storage import damage
from tests.support import COMPUTED, User, results, season

REBUILDING = "Some derived files were damaged or left unfinished, so they are being rebuilt."
ADVICE = "`xgbet run --offline`"
MATCHES = "select match_id, home_goals, away_goals from matches order by 1"
HEADERS = 3 * 4096


def overwrite(path, start, content):
    path.chmod(0o644)
    with path.open("r+b") as file:
        file.seek(start)
        file.write(content)


def spoil_table(user, path, table):
    """Only the block with a table's rows, which opening the file does not read."""
    [(block,)] = user.rows(f"select max(block_id) from pragma_storage_info('{table}')")
    overwrite(path, HEADERS + block * 2**18 + 100, b"rubbish")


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


def test_any_change_to_the_build_files_starts_them_again(user):
    user.imports(results(*season()))
    before = user.rows(MATCHES)
    [folder] = (user.home.derived / "build").iterdir()
    public = folder / "public.duckdb"
    for spoil in (lambda: spoil_table(user, public, "xpts_bands"), public.unlink):
        spoil()
        assert user.runs().stderr.count(REBUILDING) == 1
        assert user.rows(MATCHES) == before
        assert user.rows("from xpts_bands")
    assert REBUILDING not in user.runs().stderr
    assert "matches" not in COMPUTED


def test_readers_name_the_cure_and_a_run_clears_misplaced_files(user):
    user.imports(results(*season()))
    home, snapshot = user.home, user.home.warehouse.resolve()

    def is_advised(*words):
        message = user.is_refused(*words)
        return ADVICE in message and "\n" not in message

    home.report.parent.mkdir()
    home.report.write_text("<html>cut sho")
    user.types("report", "--no-browser")
    assert home.report.read_text().endswith("</html>")
    spoil_table(user, snapshot, "matches")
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
    assert user.runs().stderr.count(REBUILDING) == 1
    assert len(user.rows(MATCHES)) == 12
    Logbook(home).mark("final", "2024-25", "E0")
    assert Logbook(home).has("final", "2024-25", "E0")


@pytest.fixture
def awkward_user(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return User(Home(tmp_path / "why? [x] #1 %41 'a' \"b\""))


def test_dagster_works_and_recovers_in_a_home_with_an_awkward_path(awkward_user, tmp_path):
    user, home = awkward_user, awkward_user.home
    user.imports(results(*season()))
    before = user.rows(MATCHES), irreplaceable(home)
    for path in [*home.derived.rglob("*"), *tmp_path.glob("cache/*/*/build/*/*"), home.report]:
        if path.is_file():
            overwrite(path, path.stat().st_size // 2, b"\xff" * 9000)
    said = user.runs().stderr.splitlines()
    assert [said[0], said[1][:16]] == [REBUILDING, "Built 12 matches"]
    assert (user.rows(MATCHES), irreplaceable(home)) == before
    assert "disabled by configuration" in user.is_refused("query", f"from read_text('{__file__}')")

    # SQLite's own check cannot see damage inside a value.
    with closing(sqlite3.connect(home.dagster / "history" / "runs.db")) as runs, runs:
        runs.execute("update runs set run_body = 'rubbish'")
    assert user.runs().stderr.count(REBUILDING) == 1
    with open_instance(home) as instance:
        assert not instance.telemetry_enabled
        assert [run.status.value for run in instance.get_runs()] == ["SUCCESS"]
    assert {path.name for path in tmp_path.iterdir()} == {home.root.name, "cache", "files"}


def test_damage_that_only_a_query_finds_is_mended_in_the_same_command(dagster_user, monkeypatch):
    user = dagster_user
    monkeypatch.setattr(damage, "checksums", lambda folder: b"blind")
    user.imports(results(*season()))
    [public] = user.home.derived.glob("build/*/public.duckdb")
    spoil_table(user, public, "matches")
    assert user.runs().stderr.count(REBUILDING) == 1
    assert len(user.rows("from matches")) == 12
