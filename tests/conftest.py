import gc
import os
import shutil
import socket
from datetime import datetime
from pathlib import Path

import pytest
from filelock import FileLock

from pipeline.cli import jobs
from pipeline.core import clock
from pipeline.core.home import Home
from pipeline.defs import graph, prices, refresh
from pipeline.defs.run import Options
from pipeline.storage import build
from pipeline.storage.warehouse import Warehouse
from tests.servers import OddsServer, Webhook
from tests.support import User, finished, in_a_process, run_without_dagster

REAL_DATA = os.environ.get("XGBET_REAL_DATA", "")
PRICED = {"division_steps", "player_ratings"}
for table in graph.TABLES:
    if PRICED.intersection(graph.parents(table)) and table.name != "problems":
        PRICED.add(table.name)


def pytest_configure():
    # As the command does, since collecting often takes a tenth of every build.
    gc.set_threshold(200_000, 20, 50)
    if "PYTEST_XDIST_WORKER" in os.environ:
        # Every core has a worker already, so more threads would only get in each other's way.
        connect = build._connect
        build._connect = lambda folder: connect(folder).execute("set threads = 1")


def pytest_collection_modifyitems(items):
    """The real files take a while to build, so one worker does that first and no other waits."""
    items.sort(key=lambda item: "real_home" not in item.fixturenames)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test can reach the developer's own home, or any host but this one."""
    monkeypatch.setenv("XGBET_HOME", str(tmp_path / "home"))
    for variable in ("XGBET_OFFLINE", "XGBET_ODDS_API_KEY", "XGBET_ALERT_URLS"):
        monkeypatch.delenv(variable, raising=False)
    resolve = socket.getaddrinfo

    def loopback_only(host, *rest, **named):
        assert host in ("127.0.0.1", "localhost"), f"a test tried to reach {host}"
        return resolve(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture
def at(monkeypatch):
    """Stop the clock at a time."""
    return lambda text: monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat(text))


@pytest.fixture
def dagster_user(tmp_path):
    return User(Home(tmp_path / "home"))


@pytest.fixture(scope="session")
def empty_build(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("empty"))
    refresh.download_and_build(home, Options(offline=True), sources=(), seasons=())
    return home.derived


@pytest.fixture
def user(dagster_user, empty_build, monkeypatch):
    """A first build starts from empty tables, which spares it the assets that have no input."""

    def run(home, *job, **options):
        if not (home.derived / "build.checksums").exists():
            shutil.copytree(empty_build / "build", home.derived / "build", dirs_exist_ok=True)
            shutil.copy(empty_build / "build.checksums", home.derived)
        return run_without_dagster(home, *job, **options)

    monkeypatch.setattr(jobs, "_run", run)
    return dagster_user


def leave_out(monkeypatch, names):
    """These assets stay empty in builds without Dagster."""
    bring_up_to_date = refresh.bring_up_to_date

    def unless_left_out(build, one):
        if one.name not in names:
            return bring_up_to_date(build, one)
        build.current.add(one.name)
        return graph.Outcome("", False, [])

    monkeypatch.setattr(refresh, "bring_up_to_date", unless_left_out)
    monkeypatch.setattr(User, "unbuilt", User.unbuilt | names)


@pytest.fixture
def unpriced(user, monkeypatch):
    """For tests of what is read and linked: builds leave out ratings, prices and bets."""
    leave_out(monkeypatch, PRICED | {"season_odds"})
    return user


@pytest.fixture
def only_bets(monkeypatch):
    """For tests of betting: builds leave out the models and tables that no strategy uses."""
    reprice = prices._reprice

    def if_used(build, models):
        used = {strategy.model for strategy in build.settings.strategies.values()}
        reprice(build, {n: m for n, m in models.items() if n in {*used, "informed", "confirmed"}})

    monkeypatch.setattr(prices, "_reprice", if_used)
    leave_out(monkeypatch, {"season_odds", "model_scores", "team_ratings", "player_xg"})


@pytest.fixture
def odds_server():
    with OddsServer() as server:
        yield server


@pytest.fixture
def webhook():
    with Webhook() as server:
        yield server


@pytest.fixture(scope="session")
def real_data():
    if not (REAL_DATA and Path(REAL_DATA).is_dir()):
        pytest.skip("XGBET_REAL_DATA does not name a folder of the publishers' real files")
    return Path(REAL_DATA).resolve()


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One folder for all workers, so that a slow home is built once."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def real_home(real_data, shared_folder):
    home = Home(shared_folder / "real")
    folders = [real_data / name for name in ("football-data", "espn-archive", "bbc/matches")]
    with FileLock(shared_folder / "real.lock"):
        if not home.warehouse.exists():
            finished(in_a_process(home, "import", *folders))
    return home


@pytest.fixture(scope="session")
def real_warehouse(real_home):
    return Warehouse.open(real_home)


@pytest.fixture(scope="session")
def demo_home(shared_folder):
    home = Home(shared_folder / "user" / "demo")
    with FileLock(shared_folder / "demo.lock"):
        if not home.warehouse.exists():
            finished(in_a_process(Home(home.root.parent), "demo"))
    return home
