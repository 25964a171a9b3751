import gc
import os
import shutil
import socket
from collections import deque
from datetime import datetime
from functools import partial
from pathlib import Path

import pytest
from filelock import FileLock

from pipeline.cli import jobs
from pipeline.core import clock, cores
from pipeline.core.home import Home
from pipeline.defs import refresh
from pipeline.defs.run import Options
from pipeline.storage import build
from pipeline.storage.warehouse import Warehouse
from tests.builds import build_from, build_only
from tests.servers import OddsServer, Webhook
from tests.support import User, finished, in_a_process, run_without_dagster

REAL_DATA = os.environ.get("XGBET_REAL_DATA", "")


def pytest_configure():
    # As the command does, since collecting often takes a tenth of every build.
    gc.set_threshold(200_000, 20, 50)
    if "PYTEST_XDIST_WORKER" in os.environ:
        # Every core has a worker already, so more threads would only get in each other's way.
        connect = build._connect
        build._connect = lambda folder: connect(folder).execute("set threads = 1")
        cores.MOST_WORKERS = 1


def pytest_collection_finish():
    # Modules and tests last for the whole run, so no collection needs to look at them.
    gc.freeze()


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


@pytest.fixture(autouse=True)
def warehouse_stays_open(monkeypatch):
    """DuckDB takes 30 ms to open a file, but none to connect again to one that is still open."""
    latest, connect = deque(maxlen=1), Warehouse.__init__

    def connect_and_keep(warehouse, path):
        connect(warehouse, path)
        latest.append(warehouse)

    monkeypatch.setattr(Warehouse, "__init__", connect_and_keep)


@pytest.fixture(scope="session")
def empty_build(shared_folder):
    home = Home(shared_folder / "empty")
    with FileLock(shared_folder / "empty.lock"):
        if not home.warehouse.exists():
            refresh.download_and_build(home, Options(offline=True), sources=(), seasons=())
    return home.derived


@pytest.fixture(autouse=True)
def built_assets(request, monkeypatch):
    """Those that the test's `builds` mark names."""
    if not (mark := request.node.get_closest_marker("builds")):
        return ()
    build_only(monkeypatch, mark.args)
    return mark.args


@pytest.fixture
def user(dagster_user, empty_build, monkeypatch):
    """Their builds go without Dagster."""
    monkeypatch.setattr(jobs, "_run", run_without_dagster)
    monkeypatch.setattr(refresh, "download_and_build", partial(build_from, empty_build))
    return dagster_user


@pytest.fixture
def once(user, built_assets, shared_folder):
    """Take the user through steps that start from no home. Later tests get a copy of the result."""

    def take(steps):
        saved = shared_folder / "-".join((steps.__module__, steps.__qualname__, *built_assets))
        with FileLock(f"{saved}.lock"):
            if saved.exists():
                shutil.copytree(saved, user.home.root, symlinks=True)
            else:
                steps(user)
                shutil.copytree(user.home.root, saved, symlinks=True)
        return user

    return take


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
