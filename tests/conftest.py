import os
import socket
from pathlib import Path

import pytest
from filelock import FileLock

from pipeline.cli import jobs
from pipeline.storage.home import Home
from pipeline.storage.warehouse import Warehouse
from tests.support import User, finished, in_a_process, run_without_dagster

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test can reach the developer's own home, or any host but this one."""
    monkeypatch.setenv("XGBET_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XGBET_OFFLINE", raising=False)
    resolve = socket.getaddrinfo

    def loopback_only(host, *rest, **named):
        assert host in ("127.0.0.1", "localhost"), f"a test tried to reach {host}"
        return resolve(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture
def dagster_user(tmp_path):
    return User(Home(tmp_path / "home"))


@pytest.fixture
def user(dagster_user, monkeypatch):
    monkeypatch.setattr(jobs, "_run", run_without_dagster)
    return dagster_user


@pytest.fixture(scope="session")
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("the publishers' real files are not beside this checkout")
    return REAL_DATA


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
