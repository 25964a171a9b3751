import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from pipeline.storage.home import Home
from pipeline.storage.warehouse import Warehouse

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("the publishers' real files are not beside this checkout")
    return REAL_DATA


@pytest.fixture(scope="session")
def real_home(real_data, tmp_path_factory):
    """A home with all the real results and commentary, built once however many workers ask."""
    base = tmp_path_factory.getbasetemp()
    home = Home((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "real")
    with FileLock(f"{home.root}.lock"):
        if not home.warehouse.exists():
            folders = [
                real_data / name for name in ("football-data", "espn-archive", "bbc/matches")
            ]
            environment = os.environ | {"XGBET_HOME": str(home.root)}
            subprocess.run(
                [sys.executable, "-m", "pipeline", "import", *folders], env=environment, check=True
            )
    return home


@pytest.fixture(scope="session")
def real_warehouse(real_home):
    return Warehouse.open(real_home)


@pytest.fixture(scope="session")
def demo_home(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    home = Home((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "user" / "demo")
    with FileLock(f"{home.root.parent}.lock"):
        if not home.warehouse.exists():
            environment = os.environ | {"XGBET_HOME": str(home.root.parent)}
            subprocess.run([sys.executable, "-m", "pipeline", "demo"], env=environment, check=True)
    return home
